package edit

import (
	"cmp"
	"maps"
	"slices"

	"fleetgen/pkg/gen/internal/manifest"
)

// Preferred makes each change in its preferred way, and returns the files that differ afterwards.
//
// It works in rounds, so that a file is parsed a few times and not once for each change. A round makes all
// the changes that do not get in each other's way, and leaves the others to the next.
func Preferred(sources []manifest.File, changes []Change) []manifest.File {
	edited := map[string]manifest.File{}
	for len(changes) > 0 {
		r := round{
			files: newFileSet(sources), splices: map[*document][]splice{},
			added: map[addition]bool{}, removed: map[*object]int{},
		}
		changes = slices.DeleteFunc(slices.Clone(changes), r.try)
		for d, splices := range r.splices {
			slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.from, b.from) })
			edited[d.name] = deletedIfEmpty(d.with(splices...))
		}
		for _, name := range r.deleted {
			edited[name] = manifest.File{Path: name}
		}
		sources = Replace(sources, slices.Collect(maps.Values(edited)))
		sources = slices.DeleteFunc(sources, func(f manifest.File) bool { return f.Data == nil })
	}
	return Replace(nil, slices.Collect(maps.Values(edited)))
}

// Replace returns files with others in the place of those that have the same path, sorted by path.
func Replace(files, others []manifest.File) []manifest.File {
	all := slices.Concat(others, files)
	slices.SortStableFunc(all, func(a, b manifest.File) int { return cmp.Compare(a.Path, b.Path) })
	return slices.CompactFunc(all, func(a, b manifest.File) bool { return a.Path == b.Path })
}

type round struct {
	files   *fileSet
	splices map[*document][]splice
	deleted []string
	// added holds the fields that this round creates, and removed counts those that it takes from each object.
	added   map[addition]bool
	removed map[*object]int
}

type addition struct {
	in *object
	// under is the null field that becomes an object, where there is no object yet.
	under *field
	key   string
}

// try adds a change to the round if it can, and reports whether the change is then complete.
func (r *round) try(c Change) (done bool) {
	if c.Delete {
		return r.delete(c)
	}
	existing, places := placesFor(r.files.mentioning(c), c)
	if len(existing) > 0 || len(places) == 0 {
		done = true
		for _, s := range existing {
			done = r.take(s.document, s.document.replace(s.field, c.Value)) && done
		}
		return done
	}
	s := places[0]
	field := addition{s.object, s.field, c.Path[s.depth]}
	// The first field of an object has other punctuation than the next, so it gets a round of its own.
	if s.object == nil || len(s.object.fields) == 0 {
		field.key = ""
	}
	if r.added[field] || !r.take(s.document, s.insert(c.Path, c.Value)...) {
		return false
	}
	r.added[field] = true
	return true
}

func (r *round) delete(c Change) (done bool) {
	done = true
	for _, d := range r.files.mentioning(c) {
		if d.name == c.Home {
			r.deleted = append(r.deleted, d.name)
			continue
		}
		for _, s := range d.find(c.Path) {
			if s.field == nil || s.depth < len(c.Path) {
				continue
			}
			// Taking an item renumbers a list, and taking the last field may leave a block null.
			in := s.field.in
			waits := r.removed[in] > 0 && (in.list || r.removed[in] == len(in.fields)-1)
			if waits || !r.take(d, d.remove(s.field)...) {
				done = false
			} else {
				r.removed[in]++
			}
		}
	}
	return done
}

// take adds splices, unless one touches text that the round replaces already. Insertions may share a place.
func (r *round) take(d *document, splices ...splice) bool {
	for _, a := range splices {
		for _, b := range r.splices[d] {
			if a.from <= b.to && b.from <= a.to && (a.from < a.to || b.from < b.to) {
				return false
			}
		}
	}
	r.splices[d] = append(r.splices[d], splices...)
	return true
}
