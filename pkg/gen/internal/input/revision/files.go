package revision

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
)

// Dir has a file for each revision. Below it are a record for each region, and each content of a config.
const (
	Dir         = "regions/revisions"
	recordsDir  = Dir + "/regions"
	contentsDir = Dir + "/configs"
	// version is that of the format of revisions and records.
	version = 1
	header  = "# Written by fleetgen promote and rollback. Commit this file, and do not edit it.\n"
)

var storedName = regexp.MustCompile(fmt.Sprintf(`^(%s/[0-9a-f]{%d}\.yaml|%s/[^./][^/]*\.yaml|%s/[0-9a-f]{%d})$`,
	Dir, nameLength, recordsDir, contentsDir, digestLength))

var ruleDamaged = diag.Rule{
	ID: "damaged-revision", Severity: diag.Error,
	Purpose: "The files in regions/revisions are as fleetgen wrote them.",
	Remedy:  "restore the file from git; after a merge conflict, keep one side and run the other side's command again",
}

// Rules lists what reading the store reports.
func Rules() []diag.Rule { return []diag.Rule{ruleDamaged} }

// IsStored reports whether a path from the project's root is a file of the store, and so is not input for CUE.
func IsStored(name string) bool { return strings.HasPrefix(name, Dir) && storedName.MatchString(name) }

// File returns the path of a revision's file.
func File(name string) string { return Dir + "/" + name + ".yaml" }

// NameOf returns the revision or the region that a file of the store is named after.
func NameOf(file string) string { return strings.TrimSuffix(path.Base(file), ".yaml") }

// RecordFile returns the path of a region's record.
func RecordFile(region string) string { return recordsDir + "/" + region + ".yaml" }

// disk reads each file once, and only if it is needed.
type disk struct {
	files     map[string]func() ([]byte, error)
	revisions map[string]func() (*Revision, diag.Findings)
}

// Open reads the records of the project in root, and the revisions that the input's regions run. The edits stand in
// for files on disk. The store is nil if there are findings.
func Open(root string, edits []manifest.File, input *tree.Node) (*Store, diag.Findings, error) {
	d, err := list(root, edits)
	if err != nil {
		return nil, nil, err
	}
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(d.files)), func(n string) bool { return path.Dir(n) != recordsDir })
	records, failures := make([]Record, len(names)), make([]diag.Findings, len(names))
	parallel.Each(len(names), func(i int) { failures[i] = d.decode(names[i], &records[i]) })
	findings := slices.Concat(failures...)
	if findings != nil {
		return nil, findings, nil
	}
	s := &Store{Records: map[string]Record{}, disk: d, added: map[string]*Revision{}, marks: map[string]Mark{}}
	for i, record := range records {
		s.Records[NameOf(names[i])] = record
		for _, mark := range record.Marks {
			s.count(mark)
		}
	}
	s.fit(input)
	for _, region := range slices.Sorted(maps.Keys(s.Records)) {
		if entries := s.Records[region].Entries; len(entries) > 0 {
			for _, name := range append(slices.Sorted(maps.Values(entries[0].Draining)), entries[0].Revision) {
				_, failure := d.revision(name)
				findings = append(findings, slices.Clone(failure).InRegion(region)...)
			}
		}
	}
	if findings != nil {
		return nil, findings, nil
	}
	return s, nil, nil
}

func list(root string, edits []manifest.File) (*disk, error) {
	d := &disk{files: map[string]func() ([]byte, error){}, revisions: map[string]func() (*Revision, diag.Findings){}}
	err := fs.WalkDir(os.DirFS(root), Dir, func(name string, _ fs.DirEntry, err error) error {
		if IsStored(name) {
			d.files[name] = sync.OnceValues(func() ([]byte, error) { return os.ReadFile(filepath.Join(root, name)) })
		}
		return err
	})
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for _, edit := range edits {
		delete(d.files, edit.Path)
		if edit.Data != nil && IsStored(edit.Path) {
			d.files[edit.Path] = func() ([]byte, error) { return edit.Data, nil } //nolint:unparam // as for the disk
		}
	}
	for file := range d.files {
		if name := NameOf(file); path.Dir(file) == Dir {
			d.revisions[name] = sync.OnceValues(func() (*Revision, diag.Findings) { return d.readRevision(name) })
		}
	}
	return d, nil
}

func damaged(file, message string) diag.Findings {
	return diag.Findings{ruleDamaged.At(diag.Pos{File: file}, "", message)}
}

func (d *disk) read(file string) ([]byte, diag.Findings) {
	if d.files[file] == nil {
		return nil, damaged(file, "this file is missing; was it added to git?")
	}
	data, err := d.files[file]()
	if err != nil {
		return nil, damaged(file, err.Error())
	}
	return data, nil
}

func (d *disk) decode(file string, into any) diag.Findings {
	data, failure := d.read(file)
	if failure != nil {
		return failure
	}
	return Decode(file, data, into)
}

// Decode reads the text of a Record or a Revision.
func Decode(file string, data []byte, into any) diag.Findings {
	docs, err := tree.ParseYAML(file, tree.Text(data))
	if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok {
		return diag.Findings{ruleDamaged.At(syntax.Pos, "", syntax.Message)}
	}
	if len(docs) != 1 || !docs[0].Has("version") {
		return damaged(file, "this file has no version")
	}
	if n := docs[0].Get("version"); n.Text != strconv.Itoa(version) {
		message := fmt.Sprintf("this file has format version %s, and this fleetgen reads version %d", n.Text, version)
		return diag.Findings{n.Finding(ruleDamaged, message).WithRemedy("upgrade fleetgen")}
	}
	if repeated := docs[0].RepeatedKeys(); repeated != nil {
		return diag.Findings{repeated[0].Finding(ruleDamaged, "this field is in the file twice")}
	}
	if problems := tree.Decode(docs[0], into); problems != nil {
		return diag.Findings{problems[0].Node.Finding(ruleDamaged, problems[0].Message)}
	}
	return nil
}

func (d *disk) revision(name string) (*Revision, diag.Findings) {
	if read := d.revisions[name]; read != nil {
		return read()
	}
	_, failure := d.read(File(name))
	return nil, failure
}

func (d *disk) readRevision(name string) (*Revision, diag.Findings) {
	r := &Revision{Name: name, contents: map[string]string{}}
	if failure := d.decode(File(name), r); failure != nil {
		return nil, failure
	}
	if r.digest() != name {
		return nil, damaged(File(name), "this revision was edited: its content no longer gives its name")
	}
	r.Layers.Parent = nil // so that its fields have the paths that they have in the input
	for _, digest := range r.digests() {
		file := contentsDir + "/" + digest
		data, failure := d.read(file)
		if failure != nil {
			return nil, failure
		}
		if digestOf(data) != digest { // git may have changed the line ends on checkout
			data = bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n"))
		}
		if digestOf(data) != digest {
			return nil, damaged(file, "this copy of a config was edited: its content no longer gives its name")
		}
		r.contents[digest] = string(data)
	}
	return r, nil
}

// Changes returns the files to write, and those to delete because no record needs them. Records come after the files
// that they name, and deletions come last, so that a write that is cut short leaves a store that opens.
func (s *Store) Changes() []manifest.File {
	wanted, allRead := map[string][]byte{}, true
	encode := func(value any) []byte { return tree.Encode(value).AppendYAML([]byte(header)) }
	for name := range s.inUse() {
		r := s.Get(name)
		wanted[File(name)], allRead = nil, allRead && r != nil
		if s.added[name] != nil {
			wanted[File(name)] = encode(r)
		}
		for _, digest := range cmp.Or(r, &Revision{}).digests() {
			if file := contentsDir + "/" + digest; s.disk.files[file] == nil {
				wanted[file] = append([]byte{}, r.contents[digest]...)
			} else {
				wanted[file] = nil
			}
		}
	}
	for region, record := range s.Records {
		if record.Version = version; record.Hold != nil || len(record.Entries)+len(record.Marks) > 0 {
			wanted[RecordFile(region)] = encode(record)
		}
	}
	var changes []manifest.File
	for _, file := range slices.Sorted(maps.Keys(wanted)) {
		if wanted[file] == nil {
			continue
		}
		if old, failure := s.disk.read(file); failure != nil || !bytes.Equal(tree.Text(old), wanted[file]) {
			changes = append(changes, manifest.File{Path: file, Data: wanted[file]})
		}
	}
	for _, file := range slices.Sorted(maps.Keys(s.disk.files)) {
		if _, needed := wanted[file]; !needed && (allRead || path.Dir(file) != contentsDir) {
			changes = append(changes, manifest.File{Path: file})
		}
	}
	return changes
}

// Forget returns the changes that take a region out of the store. Its marks stay, since they count for all regions.
func (s *Store) Forget(region string) []manifest.File {
	rest := s.Clone()
	rest.Records[region] = Record{Marks: s.Records[region].Marks}
	return rest.Changes()
}
