package overlay

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// These are the causes for which a part of a kustomization cannot be built here, though it may be right.
const (
	causeRemote  = "remote"
	causeHelm    = "helmCharts"
	causePlugin  = "plugin"
	causeIgnored = "ignored file"
)

func remoteError(pos diag.Pos, reference string) *Error {
	return &Error{pos, fmt.Sprintf("%q is remote, and fleetgen does not use the network", reference), causeRemote}
}

// omit takes out of a kustomization the parts that cannot be built here, and reports whether it changed anything.
func (f *files) omit(dir string, kustomization *tree.Node) (changed bool) {
	for _, field := range kustomization.Kids {
		before := len(field.Kids)
		field.Kids = slices.DeleteFunc(field.Kids, func(entry *tree.Node) bool {
			failure := f.cannotBuild(dir, field.Key, entry)
			if failure != nil {
				f.omitted = append(f.omitted, failure)
				f.lacksPatch = f.lacksPatch || slices.Contains([]string{"patches", "components", "transformers"}, field.Key)
			}
			return failure != nil
		})
		changed = changed || len(field.Kids) < before
	}
	if f.loose {
		f.loosen(dir, kustomization)
	}
	if changed = changed || f.loose; changed {
		kustomization.Default("partial", "metadata", "name") // Kustomize refuses a kustomization with nothing left in it.
	}
	return changed
}

func (f *files) cannotBuild(dir, field string, entry *tree.Node) *Error {
	references := []*tree.Node{entry}
	switch field {
	case "helmCharts", "helmChartInflationGenerator":
		return &Error{entry.Pos, "fleetgen does not inflate the charts that a kustomization lists", causeHelm}
	case "generators", "transformers", "validators":
		if slices.ContainsFunc(f.documentsOf(dir, entry), needsPlugin) {
			return &Error{entry.Pos, "this needs a Kustomize plugin, and fleetgen runs none", causePlugin}
		}
	case "configMapGenerator", "secretGenerator":
		references = slices.Concat(entry.Get("files").Children(), entry.Get("envs").Children())
	case "patches", "patchesJson6902":
		references = []*tree.Node{entry.Get("path")}
	case "resources", "bases", "components", "crds", "configurations":
	default:
		return nil
	}
	for _, n := range references {
		reference := withoutKey(n.Str())
		if remote(reference) {
			return remoteError(n.Pos, reference)
		}
		if name := path.Join(dir, reference); !f.Exists(name) && f.Ignored != nil && f.Ignored(name) {
			return &Error{n.Pos, fmt.Sprintf("git ignores %q, so some other step must make it", reference), causeIgnored}
		}
	}
	return nil
}

func needsPlugin(config *tree.Node) bool {
	return config.Has("kind") &&
		(config.Str("apiVersion") != "builtin" || config.Str("kind") == "HelmChartInflationGenerator")
}

// documentsOf parses an entry that is either a file's name or YAML. The build itself reports what does not parse.
func (f *files) documentsOf(dir string, entry *tree.Node) []*tree.Node {
	data, err := fs.ReadFile(f.fsys, relative(path.Join(dir, entry.Str())))
	if err != nil {
		data = []byte(entry.Str())
	}
	docs, _ := tree.ParseYAML("", data)
	return docs
}

// loosen rewrites whatever would fail for want of an omitted object. A patch that names its object gets a target,
// since a target may match nothing. The other settings that name an object are dropped. So are JSON patches, if the
// fields that they change may come from an omitted patch.
func (f *files) loosen(dir string, kustomization *tree.Node) {
	patches := &tree.Node{Kind: tree.List, Key: "patches"}
	for _, old := range kustomization.Get("patchesStrategicMerge").Children() {
		entry := &tree.Node{Kind: tree.Map, Pos: old.Pos}
		if f.Exists(path.Join(dir, old.Text)) {
			entry.Default(old.Text, "path")
		} else {
			entry.Default(old.Text, "patch")
		}
		patches.Add(entry)
	}
	patches.Kids = append(patches.Kids, kustomization.Get("patches").Children()...)
	patches.Kids = slices.DeleteFunc(patches.Kids, func(entry *tree.Node) bool {
		docs := slices.Concat(f.documentsOf(dir, entry.Get("path")), f.documentsOf(dir, entry.Get("patch")))
		if len(docs) != 1 {
			return len(docs) > 1 && !entry.Has("target") // A patch of several objects cannot be given a target.
		}
		if !entry.Has("target") && docs[0].Has("kind") {
			entry.Default(docs[0].Str("kind"), "target", "kind")
			entry.Default(regexp.QuoteMeta(docs[0].Str("metadata", "name")), "target", "name")
		}
		return f.lacksPatch && docs[0].Kind == tree.List
	})
	kustomization.Kids = slices.DeleteFunc(kustomization.Kids, func(field *tree.Node) bool {
		if field.Key == "configMapGenerator" || field.Key == "secretGenerator" {
			field.Kids = slices.DeleteFunc(field.Kids, func(entry *tree.Node) bool {
				return entry.Str("behavior") == "merge" || entry.Str("behavior") == "replace"
			})
		}
		return f.lacksPatch && field.Key == "patchesJson6902" ||
			slices.Contains([]string{"patches", "patchesStrategicMerge", "replacements", "vars", "replicas"}, field.Key)
	})
	kustomization.Add(patches)
}
