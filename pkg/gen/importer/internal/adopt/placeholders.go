package adopt

import (
	"bytes"
	"path"
	"regexp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Kubernetes's own references are written $(NAME), and are not placeholders.
var (
	placeholder      = regexp.MustCompile(`\$\{[A-Za-z_][^}\n]*\}`)
	imagePlaceholder = regexp.MustCompile(`\$\{[^}]*\}|\$\(?\w+\)?|\{\{.*\}\}|<[^>]*>`)
)

// checkPlaceholders finds text that a deploy script fills in. What runs then differs from the file, so importing
// the file would replace it.
func (s *Source) checkPlaceholders(o *manifest.Object) {
	if s.live[o] {
		return
	}
	known := isWorkload(o) || is(o, kindAutoscaler, kindHPA, kindService)
	o.Node.Walk(func(n *tree.Node) bool {
		if n.Kind != tree.String || n.Key != "image" && !strings.Contains(n.Text, "${") {
			return true
		}
		path, pattern := n.Path(), placeholder
		under := func(keys ...string) bool {
			return slices.ContainsFunc(path, func(key string) bool { return slices.Contains(keys, key) })
		}
		image := n.Key == "image" && under("containers", "initContainers")
		if image {
			pattern = imagePlaceholder
		}
		found, free := pattern.FindString(n.Text), under("env", "args", "command", "annotations")
		switch {
		case found == "" && image && hasUpperCasePath(n.Text):
			s.report(maybePlaceholder, o, path,
				"no registry has an image with upper case in its name, so %s looks like a placeholder", n.Text)
		case found == "", !known && !image && (free || !under("metadata")), isShellScript(n):
		case free:
			s.report(maybePlaceholder, o, path, "%s looks like a placeholder, and is imported as it is", found)
		default:
			s.report(rulePlaceholder, o, path, "%s is a placeholder that was never filled in", found)
		}
		return true
	})
}

var maybePlaceholder = diag.Rule{
	ID: rulePlaceholder.ID, Severity: diag.Warning,
	Remedy: "if your deploy fills it in, this import would replace what runs: undo it, and import the rendered file",
}

// hasUpperCasePath looks at an image less its registry and its tag, which may have upper case.
func hasUpperCasePath(image string) bool {
	name, _, _ := strings.Cut(image[strings.IndexByte(image, '/')+1:], ":")
	return name != strings.ToLower(name)
}

// isShellScript reports whether a string is an argument of a shell, which expands it itself.
func isShellScript(n *tree.Node) bool {
	list := n.Parent
	if list == nil || list.Key != "command" && list.Key != "args" {
		return false
	}
	words := slices.Concat(list.Parent.Get("command").Children(), list.Parent.Get("args").Children())
	return slices.ContainsFunc(words, func(word *tree.Node) bool {
		return slices.Contains([]string{"sh", "ash", "bash", "dash", "zsh", "pwsh", "powershell"}, path.Base(word.Text))
	})
}

// checkRendering warns of signs that a chart or a kustomization was not rendered as Argo CD renders it.
func (s *Source) checkRendering() {
	i := slices.IndexFunc(s.Objects, func(o *manifest.Object) bool { return isWorkload(o) && !s.live[o] })
	if i < 0 {
		return
	}
	warn := func(o *manifest.Object, path tree.Path, message string) {
		s.report(maybePlaceholder, o, path, "%s", message).Remedy = "unless the source was rendered that way, " +
			"undo this import, and import what `argocd app manifests` prints"
	}
	if o := s.Objects[i]; bytes.Contains(bytes.ToLower(o.Node.JSON()), []byte("release-name")) {
		warn(o, tree.Path{"metadata", "name"},
			"release-name is what helm template writes when it is not given the release's real name")
	}
	if s.Application == nil || s.ChartRendered {
		return
	}
	spec := s.Application.Node.Get("spec")
	for _, source := range append(slices.Clip(spec.Get("sources").Children()), spec.Get("source")) {
		for _, setting := range slices.Concat(source.Get("helm").Children(), source.Get("kustomize").Children()) {
			if !slices.Contains([]string{"valueFiles", "releaseName", "version"}, setting.Key) {
				name := setting.Parent.Key + "." + setting.Key
				warn(s.Application, setting.Path(), "the Application changes its manifests with "+name)
			}
		}
	}
}

// Unrendered reports whether the source may hold a placeholder, in which case it is not quite what runs.
func (s *Source) Unrendered() bool {
	return slices.ContainsFunc(s.Findings, func(f diag.Finding) bool { return f.Rule == rulePlaceholder.ID })
}
