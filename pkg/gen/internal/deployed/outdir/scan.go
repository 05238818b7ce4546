// Package outdir compares generated files with out/, and is the only writer of out/.
package outdir

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

// Snapshot is out/ as it was found.
type Snapshot struct {
	dir   string
	index *index
	// files holds every entry that is not a folder, by its path inside out/.
	files map[string]entry
}

// entry is what is kept of a file. The text of a large project's out/ would be much of the memory of a run.
type entry struct {
	sum       [sha256.Size]byte
	hasHeader bool
	// index is the text of a file of the index.
	index []byte
	// opaque is true for a link, a device or a file too large to be generated. It is not read.
	opaque bool
}

// newEntry describes a file as it would be with LF line ends, even in a checkout with CRLF.
func newEntry(name string, data []byte) entry {
	text := data
	if !bytes.HasPrefix(data, []byte(manifest.Header)) || bytes.ContainsRune(data, '\r') {
		text = tree.Text(data) // this copies, which a file that is as fleetgen wrote it can do without
	}
	e := entry{sum: sha256.Sum256(text), hasHeader: hasHeader(text)}
	if isIndex(name) {
		e.index = bytes.Clone(text)
	}
	return e
}

// conflictMarker starts the first line of a conflict that git has written into a file.
const conflictMarker = "<<<<<<<"

// hasHeader reports whether a file starts as a generated one does. A conflict may have begun above the header.
func hasHeader(text []byte) bool {
	if bytes.HasPrefix(text, []byte(conflictMarker)) {
		_, text, _ = bytes.Cut(text, []byte("\n"))
	}
	return bytes.HasPrefix(text, []byte(manifest.Header))
}

// No generated file comes near this, so larger ones are the user's and need not be read.
const largestFile = 256 << 20

// Scan reads the project's out/, which need not exist. It follows no link.
func Scan(root string) (*Snapshot, error) {
	s := &Snapshot{dir: filepath.Join(root, layout.Out), files: map[string]entry{}}
	switch info, err := os.Lstat(s.dir); {
	case errors.Is(err, fs.ErrNotExist):
		return s.withIndex()
	case err != nil:
		return nil, err
	case !info.IsDir():
		return nil, fmt.Errorf("%s is a link or a file; fleetgen writes only to a real folder of that name", s.dir)
	}
	var mu sync.Mutex
	for level := []string{""}; len(level) > 0; {
		below, errs := make([][]string, len(level)), make([]error, len(level))
		parallel.Each(len(level), func(i int) {
			below[i], errs[i] = s.scanDir(level[i], func(path string, e entry) {
				mu.Lock()
				defer mu.Unlock()
				s.files[path] = e
			})
		})
		if err := errors.Join(errs...); err != nil {
			return nil, err
		}
		level = slices.Concat(below...)
	}
	return s.withIndex()
}

func (s *Snapshot) scanDir(dir string, add func(string, entry)) (subdirs []string, err error) {
	entries, err := os.ReadDir(filepath.Join(s.dir, dir))
	for _, e := range entries {
		name := path.Join(dir, e.Name())
		switch {
		case e.IsDir() && strings.HasPrefix(e.Name(), ".") && name != regionIndexDir:
		case e.IsDir():
			subdirs = append(subdirs, name)
		case !e.Type().IsRegular():
			add(name, entry{opaque: true})
		default:
			file, err := s.read(name)
			if err != nil {
				return nil, err
			}
			add(name, file)
		}
	}
	return subdirs, err
}

// buffers are reused, since only the digest of a file is kept.
var buffers = sync.Pool{New: func() any { return new([]byte) }}

func (s *Snapshot) read(name string) (entry, error) {
	// The flag changes nothing for a regular file. Without it, Go spends four system calls on setting and clearing it.
	file, err := os.OpenFile(filepath.Join(s.dir, name), os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return entry{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || info.Size() > largestFile {
		return entry{opaque: true}, err
	}
	buffer := buffers.Get().(*[]byte)
	defer buffers.Put(buffer)
	*buffer = slices.Grow(*buffer, int(info.Size()))
	data := (*buffer)[:info.Size()]
	if _, err := io.ReadFull(file, data); err != nil {
		return entry{}, fmt.Errorf("read %s: %w", file.Name(), err)
	}
	return newEntry(name, data), nil
}

// FromFiles makes a snapshot of files that were read from git, keyed by their path from the project's root.
// An update to it cannot be applied.
func FromFiles(files map[string][]byte) (*Snapshot, error) {
	s := &Snapshot{files: make(map[string]entry, len(files))}
	for name, data := range files {
		name = strings.TrimPrefix(name, layout.Out+"/")
		s.files[name] = newEntry(name, data)
	}
	return s.withIndex()
}

func (s *Snapshot) withIndex() (*Snapshot, error) {
	var err error
	s.index, err = readIndex(s.files)
	return s, err
}
