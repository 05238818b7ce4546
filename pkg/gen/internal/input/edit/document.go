package edit

import (
	"bytes"
	"path"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

type language int

const (
	cueLanguage language = iota
	jsonLanguage
	yamlLanguage
)

// document is a file's text, and where its fields are in it. Offsets are into text, which is UTF-8.
type document struct {
	name     string
	language language
	text     string
	encoding encoding.Encoding
	roots    []*object
	// byPosition has every field of a CUE file, even those in helpers and comprehensions.
	byPosition map[diag.Pos]*field
}

// object is a struct or a list that is written out.
type object struct {
	// open and close are the offsets of its brackets, or -1.
	open, close int
	list        bool
	fields      []*field
	// owner is the field that has this object as its value, or nil at the top of a file.
	owner *field
}

func (o *object) bracketed() bool { return o.open >= 0 }

// field is a field or a list item. What has no plain name, such as a comprehension, has an empty key.
type field struct {
	key        string
	start, end int
	// The value is text[value:valueEnd]. A YAML value that is left out is empty, and just after its colon.
	value, valueEnd int
	null            bool
	in              *object
	// objects are the literals in the value: several where CUE unifies them.
	objects []*object
}

// parse returns nil for a file that is not part of the package, or cannot be read.
func parse(source manifest.File) *document {
	d := &document{name: source.Path, text: string(tree.UTF8(source.Data)), encoding: encodingOf(source.Data)}
	read := d.readCUE
	switch strings.ToLower(path.Ext(d.name)) {
	case ".yaml", ".yml":
		d.language, read = yamlLanguage, d.readYAML
	case ".json":
		d.language = jsonLanguage
	}
	excluded := strings.HasSuffix(d.name, "_tool.cue") || strings.HasSuffix(d.name, "_test.cue")
	if strings.Count(d.name, "/") != 1 && !isPinFile(d.name) || excluded || read() != nil {
		return nil
	}
	return d
}

func encodingOf(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return encoding.Nop
}

// splice replaces text[from:to]. Its lines end in \n, and are converted if the file uses \r\n.
type splice struct {
	from, to int
	text     string
}

// with returns the file after splices, which are in order and do not overlap.
func (d *document) with(splices ...splice) manifest.File {
	var b strings.Builder
	crlf, copied := strings.Contains(d.text, "\r\n"), 0
	for _, s := range splices {
		if crlf {
			s.text = strings.ReplaceAll(s.text, "\n", "\r\n")
		}
		b.WriteString(d.text[copied:s.from] + s.text)
		copied = s.to
	}
	text := b.String() + d.text[copied:]
	data, _ := d.encoding.NewEncoder().String(text) // the text was decoded from this encoding
	return manifest.File{Path: d.name, Data: append([]byte{}, data...)}
}

// place is where the first depth keys of a path lead: a field, or an object to which the other keys could be added.
type place struct {
	document *document
	depth    int
	field    *field
	object   *object
	// after is the field of object that goes furthest along the path, if any.
	after *field
}

// find lists every place along a path, in the order of the text.
func (d *document) find(p tree.Path) []place {
	var places []place
	var visit func(o *object, depth int) (reach int)
	visit = func(o *object, depth int) (reach int) {
		var last *field
		for _, f := range o.fields {
			if f.key != p[depth] {
				continue
			}
			reached := depth + 1
			if reached == len(p) || f.null {
				places = append(places, place{document: d, depth: reached, field: f})
			} else {
				for _, inner := range f.objects {
					reached = max(reached, visit(inner, depth+1))
				}
			}
			if reached >= reach {
				last, reach = f, reached
			}
		}
		// Only CUE lets a field be declared twice. Its shorthand a: b: c has no braces to add a field in.
		if !o.list && !d.shorthand(o) && (last == nil || d.language == cueLanguage) {
			places = append(places, place{document: d, depth: depth, object: o, after: last})
		}
		return reach
	}
	for _, root := range d.roots {
		visit(root, 0)
	}
	return places
}

func (d *document) shorthand(o *object) bool {
	return d.language == cueLanguage && o.owner != nil && !o.bracketed()
}

func (d *document) lineStart(offset int) int { return strings.LastIndexByte(d.text[:offset], '\n') + 1 }

// lineEnd returns the offset of the line break at or after offset, or the end of the text.
func (d *document) lineEnd(offset int) int {
	if i := strings.IndexAny(d.text[offset:], "\r\n"); i >= 0 {
		return offset + i
	}
	return len(d.text)
}

func (d *document) nextLine(offset int) int {
	if i := strings.IndexByte(d.text[offset:], '\n'); i >= 0 {
		return offset + i + 1
	}
	return len(d.text)
}

// skipSpace returns the offset after any spaces and tabs.
func (d *document) skipSpace(offset int) int {
	return len(d.text) - len(strings.TrimLeft(d.text[offset:], " \t"))
}

func (d *document) startsLine(offset int) bool { return d.skipSpace(d.lineStart(offset)) == offset }

// indentOf is the white space that starts the line around offset.
func (d *document) indentOf(offset int) string {
	return d.text[d.lineStart(offset):d.skipSpace(d.lineStart(offset))]
}

// endsLine reports whether nothing but a comment follows offset on its line.
func (d *document) endsLine(offset int) bool {
	rest := strings.TrimSpace(d.text[offset:d.lineEnd(offset)])
	return rest == "" || strings.HasPrefix(rest, "//") || d.language == yamlLanguage && rest[0] == '#'
}

// comma returns the offset after the comma that follows offset on its line, or else offset.
func (d *document) comma(offset int) int {
	if i := d.skipSpace(offset); strings.HasPrefix(d.text[i:], ",") {
		return i + 1
	}
	return offset
}
