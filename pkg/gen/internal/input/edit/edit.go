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
	// Home is the file for a value that has no better place.
	// For a deletion, it is a file that holds nothing else and may be deleted.
	Home string
	// At is where the present value was written, if there is one.
	At diag.Pos
}

// Alternatives returns the ways to make a change if the Preferred way does not work, the best first.
// Each way is the files that it rewrites, with nil Data for a file that it removes.
func Alternatives(sources []manifest.File, c Change) (ways [][]manifest.File) {
	if c.Delete {
		c.Home = "" // the file holds more than this value, so only the value is cut out
		return [][]manifest.File{Preferred(sources, []Change{c})}
	}
	documents := newFileSet(sources).mentioning(c)
	_, places := placesFor(documents, c)
	for _, s := range places {
		ways = append(ways, []manifest.File{s.document.with(s.insert(c.Path, c.Value)...)})
	}
	// The present value may be in a helper, such as _eu: state: "active".
	for _, d := range documents {
		if f := d.byPosition[c.At]; f != nil && f.key == c.Path[len(c.Path)-1] {
			ways = append(ways, []manifest.File{d.with(d.replace(f, c.Value))})
		}
	}
	return ways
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

// mentioning returns the documents that a change may have to edit. Parsing is slow, so it skips the files whose text
// lacks the path's second key, such as the region's name.
func (s *fileSet) mentioning(c Change) (documents []*document) {
	key := c.Path[min(1, len(c.Path)-1)]
	for i, source := range s.sources {
		if source.Path != c.Home && source.Path != c.At.File && !strings.Contains(s.texts[i], key) {
			continue
		}
		if _, done := s.parsed[source.Path]; !done {
			s.parsed[source.Path] = parse(source)
		}
		if d := s.parsed[source.Path]; d != nil {
			documents = append(documents, d)
		}
	}
	return documents
}

func isPinFile(name string) bool { return path.Dir(name) == "regions/images" }

// placesFor returns the fields that hold the value already, and the places to add it at, the best first.
func placesFor(documents []*document, c Change) (existing, places []place) {
	for _, d := range documents {
		for _, s := range d.find(c.Path) {
			switch {
			case s.field != nil && s.depth == len(c.Path):
				existing = append(existing, s)
			case d.name == c.Home:
				places = append(places, s)
			case s.depth >= 2 && !strings.HasSuffix(d.name, ".state.cue"):
				// A file that matches only the first key may belong to another region, so nothing is added to it.
				// Nor is anything added to a file that is named after the one state in it.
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

// deletedIfEmpty deletes a CUE file that has only its package clause left, and a pin's file that has lost its pin.
func deletedIfEmpty(file manifest.File) manifest.File {
	words := strings.Fields(string(tree.Text(file.Data)))
	noValue := isPinFile(file.Path) && len(words) <= 3 && slices.Contains(words, "{}")
	if noValue || slices.Equal(words, []string{"package", "regions"}) {
		file.Data = nil
	}
	return file
}
