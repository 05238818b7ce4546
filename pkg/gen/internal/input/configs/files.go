package configs

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/checkout"
	"fleetgen/pkg/gen/layout"
)

// files reads the project's folder. Many clusters name the same files, so it remembers what it has found.
type files struct {
	// root refuses to follow a link out of the project.
	root     fs.FS
	checkout *checkout.Checkout
	// byPattern holds the results of readPattern.
	byPattern map[string]map[string]string
}

func newFiles(root *os.Root) *files {
	return &files{root: root.FS(), checkout: checkout.New(root.Name()), byPattern: map[string]map[string]string{}}
}

// problem is a finding that has yet to be placed at a pattern's line.
type problem struct {
	rule            diag.Rule
	message, remedy string
}

// readPattern returns the content of each file that a pattern names, by the file's path.
func (f *files) readPattern(pattern string) (map[string]string, *problem) {
	if known := f.byPattern[pattern]; known != nil {
		return known, nil
	}
	names, failure := f.match(pattern)
	if failure != nil {
		return nil, failure
	}
	contents, total := map[string]string{}, 0
	for _, name := range names {
		if contents[name], failure = f.read(name); failure != nil {
			return nil, failure
		}
		// Later layers may still remove files, so the exact limit is checked afterwards.
		if total += len(contents[name]); total > 16*maxBytes {
			return nil, &problem{ruleSize, "these files hold far more than 1 MiB", ""}
		}
	}
	f.byPattern[pattern] = contents
	return contents, nil
}

// match lists the files that a pattern names, in order. As in a shell, a wildcard skips names that start with a dot.
// It also skips the files that git ignores.
// Names are compared with their case, even where the file system ignores it, so that every checkout agrees.
func (f *files) match(pattern string) ([]string, *problem) {
	if _, err := path.Match(pattern, ""); err != nil {
		return nil, &problem{ruleFile, fmt.Sprintf("%q is not a valid pattern", pattern), "close each [ with a ]"}
	}
	if strings.Contains(pattern, "**") {
		return nil, &problem{ruleFile, "** does not search subfolders", "give one pattern for each folder"}
	}
	found := []string{"."}
	for part := range strings.SplitSeq(path.Clean(pattern), "/") {
		var inside []string
		for _, dir := range found {
			names, failure := f.matchIn(dir, part)
			if failure != nil {
				return nil, failure
			}
			inside = append(inside, names...)
		}
		found = inside
	}
	var kept []string
	ignored := ""
	for _, name := range found {
		info, err := fs.Stat(f.root, name)
		refusal := f.checkout.Check(name)
		switch {
		case refusal != nil && refusal.Ignored && strings.ContainsAny(pattern, "*?["):
			ignored = " other than those that git ignores"
		case err != nil:
			return nil, unreadable(name, err)
		case strings.HasPrefix(name, layout.Out+"/"):
			return nil, &problem{ruleFile, name + " is one of fleetgen's own output files", "keep config files elsewhere"}
		case refusal != nil:
			return nil, &problem{ruleFile, refusal.Message, refusal.Remedy}
		case info.Mode().IsRegular():
			kept = append(kept, name)
		case len(found) == 1 && info.IsDir():
			return nil, &problem{ruleFile, name + " is a folder", fmt.Sprintf("write %q for the files in it", name+"/*")}
		}
	}
	if kept == nil {
		return nil, &problem{ruleFile, fmt.Sprintf("%q matches no file", pattern) + ignored, ""}
	}
	return kept, nil
}

// matchIn lists the entries of one folder that match one part of a pattern.
func (f *files) matchIn(dir, part string) (names []string, _ *problem) {
	info, err := fs.Stat(f.root, dir)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	if !info.IsDir() {
		return nil, nil
	}
	entries, err := fs.ReadDir(f.root, dir)
	if err != nil {
		return nil, unreadable(dir, err)
	}
	for _, entry := range entries {
		hidden := strings.HasPrefix(entry.Name(), ".") && !strings.HasPrefix(part, ".")
		if matches, _ := path.Match(part, entry.Name()); matches && !hidden {
			names = append(names, path.Join(dir, entry.Name()))
		}
	}
	return names, nil
}

func unreadable(name string, err error) *problem {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		err = failure.Err
	}
	return &problem{
		ruleFile, fmt.Sprintf("%s cannot be read: %v", name, err),
		"keep the file itself in the project; a link must be relative, and lead to a file inside the project",
	}
}

// read returns a file's content. Text gets LF line ends, so that a Windows checkout gives the same bytes.
func (f *files) read(name string) (string, *problem) {
	// Line ends can at most double a file's size.
	if info, err := fs.Stat(f.root, name); err == nil && info.Size() > 2*maxBytes {
		return "", &problem{ruleSize, fmt.Sprintf("%s has %d bytes, and a ConfigMap may hold 1 MiB", name, info.Size()), ""}
	}
	data, err := fs.ReadFile(f.root, name)
	if err != nil {
		return "", unreadable(name, err)
	}
	if text := bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")); isTextToGit(text) {
		data = text
	}
	return string(data), nil
}

// isTextToGit reports whether git would change a file's line ends on checkout. Git takes a file for binary if it has
// a NUL, a CR that ends no line, or more than one control character for every 128 others.
func isTextToGit(data []byte) bool {
	control := 0
	for _, b := range data {
		switch {
		case b == 0 || b == '\r':
			return false
		case b == 0x7f || b < ' ' && strings.IndexByte("\n\t\b\f\x1b", b) < 0:
			control++
		}
	}
	return control <= (len(data)-control)/128
}
