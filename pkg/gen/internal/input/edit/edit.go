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
	documents := newFileSet(sources).mentioning(c)
	if c.Delete {
		return deleteProposals(documents, c)
	}
	return setProposals(documents, c)
}

// fileSet parses source files when they are first needed.
type fileSet struct {
	sources []manifest.File
	texts   []string
	parsed  map[string]*document
}

func newFileSet(sources []manifest.File) *fileSet {
	s := &fileSet{sources: sources, parsed: map[string]*document{}}
	for _, source := range sources {
		s.texts = append(s.texts, string(tree.Text(source.Data)))
	}
	return s
}

// mentioning returns the documents that a change may have to edit, and its home if that is a file to create.
func (s *fileSet) mentioning(c Change) []*document {
	var documents []*document
	add := func(source manifest.File) {
		if _, done := s.parsed[source.Path]; !done {
			s.parsed[source.Path] = parse(source)
		}
		if d := s.parsed[source.Path]; d != nil {
			documents = append(documents, d)
		}
	}
	homeIsNew := !c.Delete && isYAML(c.Home)
	for i, source := range s.sources {
		homeIsNew = homeIsNew && source.Path != c.Home
		// Parsing is slow, so skip the files that cannot hold the path.
		if source.Path == c.Home || source.Path == c.At.File || strings.Contains(s.texts[i], c.Path[min(1, len(c.Path)-1)]) {
			add(source)
		}
	}
	if homeIsNew {
		add(manifest.File{Path: c.Home})
	}
	return documents
}

func isYAML(name string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(path.Ext(name)))
}

func isPinFile(name string) bool { return path.Dir(name) == "regions/images" }

// holdsOneValue reports whether a file is named after the one pin, hold or state in it, so that nothing else fits.
func holdsOneValue(name string) bool { return isPinFile(name) || strings.HasSuffix(name, ".state.cue") }

// placesFor returns the fields that hold the value already, and the places to add it at, the best first.
func placesFor(documents []*document, c Change) (existing, places []place) {
	for _, d := range documents {
		for _, s := range d.find(c.Path) {
			switch {
			case s.field != nil && s.depth == len(c.Path):
				existing = append(existing, s)
			case d.name == c.Home:
				places = append(places, s)
			case s.depth >= 2 && !holdsOneValue(d.name):
				// A file that matches only the first key may belong to another region, so nothing is added to it.
				places = append(places, s)
			}
		}
	}
	homeFirst := func(s place) int {
		if s.document.name == c.Home {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Or(b.depth-a.depth, homeFirst(a)-homeFirst(b)) })
	return existing, places
}

func setProposals(documents []*document, c Change) [][]manifest.File {
	existing, places := placesFor(documents, c)
	var replaced, indirect []manifest.File
	for _, d := range documents {
		var splices []splice
		for _, s := range existing {
			if s.document == d {
				splices = append(splices, d.replace(s.field, c.Value))
			}
		}
		if len(splices) > 0 {
			replaced = append(replaced, d.with(splices...))
		}
		if f := d.fieldAt(c.At); f != nil && f.key == c.Path[len(c.Path)-1] {
			indirect = append(indirect, d.with(d.replace(f, c.Value)))
		}
	}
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

// without deletes every declaration of a path.
func (d *document) without(p tree.Path) (file manifest.File, changed bool) {
	for current := d; current != nil; current = parse(file) {
		places := current.find(p)
		i := slices.IndexFunc(places, func(s place) bool { return s.field != nil && s.depth == len(p) })
		if i < 0 {
			break
		}
		file, changed = current.with(current.remove(places[i].field)...), true
		if places[i].field.in.list {
			break // the index now names the next item
		}
	}
	return deletedIfEmpty(file), changed
}

// deletedIfEmpty deletes a CUE file that has only its package clause left, and a pin's file that has lost its pin.
func deletedIfEmpty(file manifest.File) manifest.File {
	words := strings.Fields(string(tree.Text(file.Data)))
	noValue := isPinFile(file.Path) && len(words) <= 3 && slices.Contains(words, "{}")
	if noValue || slices.Equal(words, []string{"package", "regions"}) {
		file.Data = nil
	}
	return file
}
