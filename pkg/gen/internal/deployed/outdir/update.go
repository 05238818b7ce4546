package outdir

import (
	"cmp"
	"crypto/sha256"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

var ruleForeign = diag.Rule{
	ID: "foreign-file", Severity: diag.Error,
	Purpose: "fleetgen overwrites no file in out/ that it did not write, and writes through no link.",
	Remedy:  "move it out of the way; an object of your own belongs under objects",
}

// Rules lists what this stage reports.
func Rules() []diag.Rule { return []diag.Rule{ruleForeign} }

// Status is how a file in out/ differs from what the input generates.
type Status string

// Stale files were generated and are no longer wanted. Stray files were never generated, and are left alone.
const (
	Changed Status = "changed"
	Missing Status = "missing"
	Stale   Status = "stale"
	Stray   Status = "stray"
)

// Drift is one file that differs.
type Drift struct {
	// Path is from the project's root.
	Path   string `json:"path"`
	Status Status `json:"status"`
	// Edited is true for a changed file that is not as fleetgen last wrote it.
	Edited bool `json:"edited,omitempty"`
	// Old reads a changed file from disk, and New is what it should hold.
	Old func() []byte `json:"-"`
	New []byte        `json:"-"`
}

// Update is the writes and removals that turn a Snapshot into the generated files.
type Update struct {
	// Drift is sorted by path. It lists the index only if no other file needs a change.
	Drift []Drift
	// Findings name the user's files that are in the way. An update that has any must not be applied.
	Findings diag.Findings

	snapshot *Snapshot
	// files and index are the changes to the generated files, and to the index.
	files, index changes
	// leftovers are the temporary files of a run that was killed.
	leftovers []string
}

type changes struct {
	writes   []manifest.File
	removals []string
	drift    []Drift
}

// Compare works out the update to these files, whose paths are inside out/.
func (s *Snapshot) Compare(files []manifest.File, inventories []manifest.Inventory) *Update {
	u := &Update{snapshot: s}
	wanted := make(map[string]bool, len(files))
	summed := withSums(files)
	for _, file := range slices.Concat(summed, withSums(indexFiles(summed, inventories))) {
		wanted[file.Path] = true
		u.compare(file)
	}
	for name, found := range s.files {
		switch {
		case wanted[name]:
		case isTemporary(name):
			u.leftovers = append(u.leftovers, name)
		case (isIndex(name) || s.indexed(name)) && found.hasHeader:
			c := u.changesTo(name)
			c.removals = append(c.removals, name)
			c.drift = append(c.drift, Drift{Path: layout.FromRoot(name), Status: Stale})
		case !strings.HasPrefix(path.Base(name), "."):
			u.Drift = append(u.Drift, Drift{Path: layout.FromRoot(name), Status: Stray})
		}
	}
	u.Drift = append(u.Drift, u.files.drift...)
	if len(u.files.drift) == 0 {
		u.Drift = append(u.Drift, u.index.drift...)
	}
	slices.SortFunc(u.Drift, func(a, b Drift) int { return cmp.Compare(a.Path, b.Path) })
	return u
}

// summedFile is a file with the checksum of its data.
type summedFile struct {
	manifest.File
	sum [sha256.Size]byte
}

func withSums(files []manifest.File) []summedFile {
	summed := make([]summedFile, len(files))
	parallel.Each(len(files), func(i int) { summed[i] = summedFile{files[i], sha256.Sum256(files[i].Data)} })
	return summed
}

func (u *Update) changesTo(name string) *changes {
	if isIndex(name) {
		return &u.index
	}
	return &u.files
}

func (u *Update) compare(file summedFile) {
	s := u.snapshot
	found, exists := s.files[file.Path]
	if exists && found.sum == file.sum {
		return
	}
	if exists && (found.opaque || !isIndex(file.Path) && !s.indexed(file.Path) && !found.hasHeader) {
		u.refuse(file.Path)
	}
	for dir := path.Dir(file.Path); !exists && dir != "."; dir = path.Dir(dir) {
		if _, blocked := s.files[dir]; blocked {
			u.refuse(dir)
		}
	}
	drift := Drift{Path: layout.FromRoot(file.Path), Status: Missing, New: file.Data}
	if exists {
		digests := s.index.files[file.Path]
		drift.Status, drift.Old = Changed, func() []byte {
			data, _ := os.ReadFile(filepath.Join(s.dir, file.Path)) // A file that has gone since is shown as empty.
			return tree.Text(data)
		}
		drift.Edited = len(digests) > 0 && !slices.Contains(digests, shortDigest(found.sum))
	}
	c := u.changesTo(file.Path)
	c.writes, c.drift = append(c.writes, file.File), append(c.drift, drift)
}

func (u *Update) refuse(name string) {
	at := diag.Pos{File: layout.FromRoot(name)}
	u.Findings = append(u.Findings, ruleForeign.At(at, "", "fleetgen did not write this, and needs its place"))
}

func (s *Snapshot) indexed(name string) bool {
	_, listed := s.index.files[name]
	return listed
}
