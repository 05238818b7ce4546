package edit

import (
	"encoding/json"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"fleetgen/pkg/gen/internal/tree"
)

// replace gives a field another value, in the quotes that the old one had.
func (d *document) replace(f *field, value string) splice {
	text := d.scalar(value, f.in)
	switch old := d.text[f.value:f.valueEnd]; {
	case old == "":
		text = " " + text
	case old[0] == '"':
		text = quoted(value)
	case old[0] == '\'' && d.language == yamlLanguage && text == value:
		text = "'" + strings.ReplaceAll(value, "'", "''") + "'"
	}
	return splice{f.value, f.valueEnd, text}
}

// insert writes the rest of a path at the place.
func (s place) insert(p tree.Path, value string) []splice {
	d, o, rest := s.document, s.object, p[s.depth:]
	switch {
	case o == nil:
		return d.fill(s.field, rest, value)
	case len(o.fields) == 0 && o.owner != nil && d.isBlockYAML(o.owner.in):
		return d.fill(o.owner, rest, value)
	case len(o.fields) == 0 && o.bracketed():
		return []splice{{o.open + 1, o.open + 1, d.entry(rest, value, o, "")}}
	case len(o.fields) == 0:
		text := d.entry(rest, value, o, "") + "\n"
		if d.lineStart(len(d.text)) != len(d.text) {
			text = "\n" + text
		}
		return []splice{{len(d.text), len(d.text), text}}
	}
	last := s.after
	if last == nil {
		last = o.fields[len(o.fields)-1]
	}
	end, indent := d.comma(last.end), d.indentOf(last.start)
	entry := d.entry(rest, value, o, indent)
	if !d.endsLine(end) {
		return []splice{{last.end, last.end, ", " + entry}}
	}
	line := splice{d.lineEnd(end), d.lineEnd(end), "\n" + indent + entry}
	if d.language == cueLanguage && o.owner == nil && len(o.fields) == 1 {
		line.text = "\n" + line.text // cue fmt leaves a blank line after the package clause
	}
	if end > last.end {
		line.text += ","
	} else if o.bracketed() && d.language != cueLanguage {
		return []splice{{end, end, ","}, line}
	}
	return []splice{line}
}

// fill puts the rest of a path under a field that is null or empty.
func (d *document) fill(f *field, rest tree.Path, value string) []splice {
	if !d.isBlockYAML(f.in) {
		return []splice{{f.value, f.valueEnd, "{" + d.entry(rest, value, f.in, "") + "}"}}
	}
	indent := d.indentOf(f.start) + d.indentUnit()
	colon, end := len(strings.TrimRight(d.text[:f.value], " \t")), d.lineEnd(f.valueEnd)
	return []splice{{colon, f.valueEnd, ""}, {end, end, "\n" + indent + d.entry(rest, value, f.in, indent)}}
}

// isBlockYAML reports whether an object is YAML that is laid out by indentation.
func (d *document) isBlockYAML(o *object) bool { return d.language == yamlLanguage && !o.bracketed() }

// indentUnit is the YAML file's own unit of indentation.
func (d *document) indentUnit() string {
	for _, f := range d.roots[0].fields {
		if len(f.objects) > 0 && d.isBlockYAML(f.objects[0]) && !f.objects[0].list {
			return strings.TrimPrefix(d.indentOf(f.objects[0].fields[0].start), d.indentOf(f.start))
		}
	}
	return "  "
}

// entry writes a path and its value as a field of an object whose fields have that indent.
func (d *document) entry(p tree.Path, value string, in *object, indent string) string {
	key := d.scalar(p[0], in)
	if d.language == cueLanguage && isPlainLabel(p[0]) {
		key = p[0]
	}
	switch {
	case len(p) == 1:
		return key + ": " + d.scalar(value, in)
	case d.language == cueLanguage:
		return key + ": " + d.entry(p[1:], value, in, indent)
	case d.isBlockYAML(in):
		indent += d.indentUnit()
		return key + ":\n" + indent + d.entry(p[1:], value, in, indent)
	}
	return key + ": {" + d.entry(p[1:], value, in, indent) + "}"
}

func isPlainLabel(name string) bool {
	keywords := []string{"null", "true", "false", "for", "if", "let", "in", "import", "package"}
	return ast.IsValidIdent(name) && !slices.Contains(keywords, name)
}

// scalar writes a string, with quotes where YAML would read it as another type, as it does no and 012.
func (d *document) scalar(text string, in *object) string {
	if d.isBlockYAML(in) {
		needsNoQuotes := string((&tree.Node{Kind: tree.String, Text: text}).YAML()) == text+"\n"
		if needsNoQuotes && strings.Trim(text, "0123456789-_.eobx") != "" {
			return text
		}
	}
	return quoted(text)
}

// quoted writes a JSON string, which is also valid in CUE and YAML.
func quoted(text string) string {
	var b strings.Builder
	encoder := json.NewEncoder(&b)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // a string always encodes
	return strings.TrimSuffix(b.String(), "\n")
}
