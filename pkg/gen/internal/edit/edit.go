// Package edit sets and deletes values in CUE, YAML and JSON source, and leaves every other byte as it is.
//
// Source alone does not show what an edit comes to, since CUE has references and
// YAML has anchors. So this package proposes edits, and its caller evaluates them.
package edit

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Change sets the value at a path of the input to a string, or deletes it.
type Change struct {
	Path   tree.Path
	Value  string
	Delete bool
	// Home is the file for a value that has no better place. It need not exist.
	// For a deletion, it is a file that holds nothing else and may be deleted.
	Home string
	// At is where the present value was written, if there is one.
	At diag.Pos
}

// Proposals returns the ways to make a change, the preferred one first. Each way is the
// files that it rewrites, with nil Data for one that it removes.
func Proposals(sources []manifest.File, c Change) [][]manifest.File {
	var documents []*document
	for _, source := range sources {
		// Parsing is slow, so skip the files that cannot hold the path.
		if source.Path == c.Home || source.Path == c.At.File || mentions(source, c.Path) {
			if d := parse(source); d != nil {
				documents = append(documents, d)
			}
		}
	}
	if c.Delete {
		return deleteProposals(documents, c)
	}
	if !slices.ContainsFunc(sources, func(f manifest.File) bool { return f.Path == c.Home }) && isYAML(c.Home) {
		documents = append(documents, parse(manifest.File{Path: c.Home}))
	}
	return setProposals(documents, c)
}

func mentions(source manifest.File, p tree.Path) bool {
	return strings.Contains(string(tree.Text(source.Data)), p[min(1, len(p)-1)])
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}

func setProposals(documents []*document, c Change) [][]manifest.File {
	var replaced, indirect []manifest.File
	var places []place
	for _, d := range documents {
		var splices []splice
		for _, s := range d.find(c.Path) {
			if s.field != nil && s.depth == len(c.Path) {
				splices = append(splices, d.replace(s.field, c.Value))
			} else if s.depth >= 2 || d.name == c.Home {
				// A file that matches only the first key may belong to another region, so nothing is added to it.
				places = append(places, s)
			}
		}
		if len(splices) > 0 {
			replaced = append(replaced, d.with(splices...))
		}
		if f := d.fieldAt(c.At); f != nil && f.key == c.Path[len(c.Path)-1] {
			indirect = append(indirect, d.with(d.replace(f, c.Value)))
		}
	}
	homeFirst := func(s place) int {
		if s.document.name == c.Home {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Or(b.depth-a.depth, homeFirst(a)-homeFirst(b)) })
	proposals := [][]manifest.File{replaced}
	for _, s := range places {
		proposals = append(proposals, []manifest.File{s.document.with(s.insert(c.Path, c.Value)...)})
	}
	return nonEmpty(append(proposals, indirect)...)
}

func deleteProposals(documents []*document, c Change) [][]manifest.File {
	var cut, whole []manifest.File
	for _, d := range documents {
		file, changed := d.without(c.Path)
		if changed {
			cut = append(cut, file)
		}
		if d.name == c.Home {
			whole = append(whole, manifest.File{Path: d.name})
		} else if changed {
			whole = append(whole, file)
		}
	}
	return nonEmpty(whole, cut)
}

func nonEmpty(proposals ...[]manifest.File) [][]manifest.File {
	return slices.DeleteFunc(proposals, func(files []manifest.File) bool { return len(files) == 0 })
}

// without deletes every declaration of a path. A CUE file is deleted if only its package clause is left.
func (d *document) without(p tree.Path) (file manifest.File, changed bool) {
	for d != nil {
		places := d.find(p)
		i := slices.IndexFunc(places, func(s place) bool { return s.field != nil && s.depth == len(p) })
		if i < 0 {
			break
		}
		file, changed = d.with(d.remove(places[i].field)...), true
		if places[i].field.in.list {
			break // the index now names the next item
		}
		d = parse(file)
	}
	if changed && slices.Equal(strings.Fields(string(tree.Text(file.Data))), []string{"package", "regions"}) {
		file.Data = nil
	}
	return file, changed
}
