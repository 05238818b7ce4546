package outdir

import (
	"bytes"
	"cmp"
	"path"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
)

var ruleForeign = diag.Rule{
	ID: "foreign-file", Severity: diag.Error,
	Purpose: "fleetgen overwrites no file in out/ that it did not write, and writes through no link.",
	Remedy:  "move it out of the way; an object of your own belongs under objects",
}

// Rules lists what this stage reports.
func Rules() []diag.Rule { return []diag.Rule{ruleForeign} }

// Plan is what it takes to turn a Snapshot into the generated files.
type Plan struct {
	// Drift is sorted by path. It lists the index only when nothing else would mend it.
	Drift []manifest.Drift
	// Findings name the user's files that are in the way. A plan with any cannot be applied.
	Findings diag.Findings

	snapshot *Snapshot
	next     *index
	writes   []manifest.File
	removals []string
	// leftovers are the temporary files of a run that was killed.
	leftovers []string
	index     []byte
}

// Plan compares the snapshot with files, whose paths are inside out/.
func (s *Snapshot) Plan(files []manifest.File, workloads []manifest.Workload) *Plan {
	p := &Plan{snapshot: s, next: &index{files: make(map[string][]string, len(files)), workloads: workloads}}
	for _, file := range files {
		p.next.files[file.Path] = []string{digest(file.Data)}
		p.compare(file)
	}
	for name, found := range s.files {
		switch base := path.Base(name); {
		case p.next.files[name] != nil:
		case strings.HasPrefix(base, tempPrefix):
			p.leftovers = append(p.leftovers, name)
		case s.indexed(name) && (s.untouched(name) || generated(found)):
			p.removals = append(p.removals, name)
			p.drift(manifest.Drift{Path: name, Status: manifest.Stale, Old: found.data})
		case !strings.HasPrefix(base, "."):
			p.drift(manifest.Drift{Path: name, Status: manifest.Stray})
		}
	}
	p.index = p.next.encode()
	if len(p.writes)+len(p.removals) == 0 && !p.settled() {
		p.drift(s.difference(manifest.File{Path: indexName, Data: p.index}))
	}
	slices.SortFunc(p.Drift, func(a, b manifest.Drift) int { return cmp.Compare(a.Path, b.Path) })
	return p
}

// settled reports whether out/ and its index are already as they should be.
func (p *Plan) settled() bool {
	return len(p.writes)+len(p.removals) == 0 && bytes.Equal(p.index, p.snapshot.files[indexName].data)
}

func (p *Plan) compare(file manifest.File) {
	s := p.snapshot
	found, exists := s.files[file.Path]
	if exists && bytes.Equal(found.data, file.Data) {
		return
	}
	if exists && (found.opaque || !s.indexed(file.Path) && !generated(found)) {
		p.refuse(file.Path)
	}
	for dir := path.Dir(file.Path); !exists && dir != "."; dir = path.Dir(dir) {
		if _, blocked := s.files[dir]; blocked {
			p.refuse(dir)
		}
	}
	p.writes = append(p.writes, file)
	p.drift(s.difference(file))
}

func (s *Snapshot) difference(file manifest.File) manifest.Drift {
	found, exists := s.files[file.Path]
	if !exists {
		return manifest.Drift{Path: file.Path, Status: manifest.Missing, New: file.Data}
	}
	edited := s.indexed(file.Path) && !s.untouched(file.Path)
	return manifest.Drift{Path: file.Path, Status: manifest.Changed, Edited: edited, Old: found.data, New: file.Data}
}

func (p *Plan) drift(d manifest.Drift) {
	d.Path = Name + "/" + d.Path
	p.Drift = append(p.Drift, d)
}

func (p *Plan) refuse(name string) {
	p.Findings = append(p.Findings, ruleForeign.At(diag.Pos{File: Name + "/" + name}, "", "fleetgen did not write this, and needs its place"))
}

func (s *Snapshot) indexed(name string) bool { return s.index != nil && s.index.files[name] != nil }

func (s *Snapshot) untouched(name string) bool {
	return !s.files[name].opaque && slices.Contains(s.index.files[name], digest(s.files[name].data))
}

func generated(e entry) bool { return bytes.HasPrefix(e.data, []byte(manifest.Header)) }
