package adopt

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Files returns the draft as CUE, the region's own file first. The others take names that no file and no region has.
func (d *Draft) Files() []manifest.File {
	free := func(name string) string {
		taken := func(name string) bool {
			if name == d.source.Region || d.input.Has("regions", name) {
				return true
			}
			return slices.ContainsFunc(d.project.Sources, func(f manifest.File) bool {
				return strings.EqualFold(path.Base(f.Path), name+".cue")
			})
		}
		if taken(name) {
			return unique(name+"-"+d.source.Region, taken)
		}
		return name
	}
	files := []manifest.File{d.regionFile()}
	for _, collection := range collections() {
		w, comment := newWriter(), "What every region runs. A region's own file can override any of it."
		for _, n := range d.shared.Get(collection).Children() {
			if collection != objects && n.Has("state") {
				comment = `Absent, but for the regions that say state: "active".`
			}
			w.declare(comment, n, collection, n.Key)
			comment = ""
		}
		if d.shared.Has(collection) {
			files = append(files, w.file(free(collection)))
		}
	}
	if namespace := d.source.ArgoNamespace; namespace != "" {
		w := newWriter()
		w.declare("Where the old Application is, so that it can be taken over.",
			text(namespace), "project", "argocd", "namespace")
		files = append(files, w.file(free("argocd")))
	}
	return append(files, d.allowancesFile(free("allowances"))...)
}

// NextSteps lists what only the user can do about the draft.
func (d *Draft) NextSteps() []string {
	var steps []string
	for _, name := range slices.Sorted(maps.Keys(d.guessedRanges())) {
		steps = append(steps, fmt.Sprintf("give the port range %q its real numbers in %s", name, filePath(d.source.Region)))
	}
	for _, secret := range d.source.Secrets {
		external := newMap()
		put(external, text("STORE"), "store")
		for _, key := range secret.Keys {
			put(external, text(secret.Name), "keys", key, "key")
			put(external, text(key), "keys", key, "property")
		}
		w := &writer{}
		w.declare("", external, "secrets", secret.Name, "external")
		steps = append(steps, fmt.Sprintf("Secret %q was not copied, and stays on the cluster while pruning is off. "+
			"Put its values in a secret store and declare it:\n"+
			"%s\nor seal it with kubeseal, and put the result in the region's file as secrets: %s: sealed: encryptedData: {…}",
			secret.Name, strings.TrimSpace(strings.ReplaceAll(string(w.formatted()), "\t", "  ")), label(secret.Name)))
	}
	return steps
}

func filePath(name string) string { return "regions/" + name + ".cue" }

func byKey(a, b *tree.Node) int { return strings.Compare(a.Key, b.Key) }
