package source

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

const stdinName = "<stdin>"

// These are the reasons for which a file is passed over. Each completes the words "files that".
const (
	NotManifests = "are not manifests"
	Encrypted    = "SOPS has encrypted"
	GitIgnored   = "git ignores"
)

func (o Options) read(file listed) (Source, error) {
	source := Source{Path: file.path, File: o.Abs(file.path), Within: file.within, Unused: file.below != ""}
	name := filepath.ToSlash(file.path)
	switch {
	case file.path == Stdin:
		name = stdinName
	case isJsonnet(name):
		finding := o.unbuilt(startOf(name), "Jsonnet", "this is Jsonnet, which fleetgen does not render")
		source.Findings = diag.Findings{finding.WithRemedy("pipe what jsonnet prints into fleetgen")}
		return source, nil
	case source.Unused && !o.Everything:
		source.Findings = diag.Findings{UnusedFile(file.path)}
		return source, nil
	}
	data, err := o.content(file.path)
	switch {
	case err != nil:
		return source, err
	case !file.named && (!mayHoldManifests(data) || bytes.Contains(data, []byte("+argocd:skip-file-rendering"))):
		source.PassedOver = NotManifests
		return source, nil
	case int64(len(data)) > o.MaxBytes:
		source.Findings = diag.Findings{tooLarge(name, o.MaxBytes)}
		return source, nil
	}
	source.Objects, source.Findings = Parse(name, data)
	o.sift(&source, file, data)
	return source, nil
}

// sift takes out of a parsed file what is meant for some other tool. A file that was named must be a manifest.
func (o Options) sift(source *Source, file listed, data []byte) {
	counts := func(object *manifest.Object) bool {
		// Argo CD applies whatever has a type.
		return isManifest(object) || file.synced && object.APIVersion != "" && object.Kind != ""
	}
	broken := len(source.Findings) > 0
	switch {
	case file.path == Stdin && o.Everything && !broken && len(source.Objects) == 0:
		source.Findings = diag.Findings{Nothing("standard input")}
	case file.named:
	case broken && !typeFields.Match(bytes.ReplaceAll(data, []byte{0}, nil)),
		!broken && !slices.ContainsFunc(source.Objects, counts):
		source.Objects, source.Findings, source.PassedOver = nil, nil, NotManifests
	case broken && !file.synced && templateAction.Match(data):
		finding := o.unbuilt(source.Findings[0].Pos, "template", "the file holds an unrendered {{ template }}")
		source.Objects, source.Findings = nil, diag.Findings{finding.WithRemedy("pipe the rendered file into fleetgen")}
	}
	if o.Everything && slices.ContainsFunc(source.Objects, isEncrypted) {
		if source.Objects = slices.DeleteFunc(source.Objects, isEncrypted); len(source.Objects) == 0 {
			source.PassedOver = Encrypted
		}
	}
}

var (
	typeFields     = regexp.MustCompile(`(?ms)^\W*apiVersion\W.*^\W*kind\W|^\W*kind\W.*^\W*apiVersion\W|"apiVersion"`)
	templateAction = regexp.MustCompile(`(?m)(^|: |- )\s*\{[{%]`)
)

// mayHoldManifests spares most of a game's data the parser. Text in UTF-16 has a zero byte between its letters.
func mayHoldManifests(data []byte) bool {
	return bytes.Contains(data, []byte("apiVersion")) || bytes.Contains(data, []byte("metadata")) ||
		bytes.IndexByte(data, 0) >= 0
}

// isManifest tells a Kubernetes object, even one with a mistake in its type, from other data and other tools' settings.
func isManifest(o *manifest.Object) bool {
	group, known := o.GroupKind().Group, kubeschema.KnownNames()
	switch hasMetadata := o.Node.Has("metadata"); {
	case toolGroup.MatchString(group):
		return false
	case o.APIVersion == "" || o.Kind == "":
		return hasMetadata && (known[o.Kind] || known[o.APIVersion] || o.Node.Has("spec") && o.Node.Has("metadata", "name"))
	default:
		// The group of a custom resource always has a dot.
		return known[o.Kind] || hasMetadata && (known[o.APIVersion] || known[group] || strings.Contains(group, "."))
	}
}

// toolGroup matches the API groups of settings that look like objects, and that no cluster serves.
var toolGroup = regexp.MustCompile(`^((.*\.)?config\.k8s\.io|(audit|kubeadm)\.k8s\.io|(kind|kwok)\.x-k8s\.io|k3d\.io|` +
	`eksctl\.io|backstage\.io|kpt\.dev|ctlptl\.dev|kuttl\.dev|viaduct\.ai|(chainsaw|cli)\.kyverno\.io|score\.dev|` +
	`deploy\.cloud\.google\.com|kops\.k8s\.io|k0sctl\.k0sproject\.io|skaffold)$`)

func isEncrypted(o *manifest.Object) bool { return o.Node.Has("sops", "mac") }

// firstDocument returns nil for a file that cannot be read or parsed.
func (o Options) firstDocument(path string) *tree.Node {
	data, _ := o.content(path)
	if docs, _ := tree.ParseYAML(path, data); len(docs) > 0 {
		return docs[0]
	}
	return nil
}

// content reads at most one byte more than the limit.
func (o Options) content(path string) ([]byte, error) {
	from := o.Stdin
	if path != Stdin {
		opened, err := os.Open(o.Abs(path))
		if err != nil {
			return nil, pathError(path, err)
		}
		defer opened.Close()
		from = opened
	} else if from == nil {
		return nil, errors.New("standard input cannot be read here")
	}
	data, err := io.ReadAll(io.LimitReader(from, o.MaxBytes+1))
	return data, pathError(path, err)
}
