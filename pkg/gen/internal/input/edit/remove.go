package edit

import (
	"slices"
	"strings"
)

// remove cuts out a field and the comment that ends the field's line. Comments above the field stay, because they may
// describe other fields too.
func (d *document) remove(f *field) []splice {
	for d.shorthand(f.in) {
		f = f.in.owner
	}
	o, end := f.in, d.comma(f.end)
	i := slices.Index(o.fields, f)
	// When the last field has no comma after it, the comma before it is removed.
	takesComma := i > 0 && i == len(o.fields)-1 && end == f.end && o.bracketed()
	if !d.startsLine(f.start) || !d.endsLine(end) {
		if takesComma && !d.startsLine(f.start) || takesComma && d.language != cueLanguage {
			return []splice{{o.fields[i-1].end, end, ""}}
		}
		return []splice{{f.start, d.skipSpace(end), ""}}
	}
	var splices []splice
	switch {
	case takesComma && d.language != cueLanguage:
		splices = []splice{{o.fields[i-1].end, d.comma(o.fields[i-1].end), ""}}
	case len(o.fields) == 1 && o.owner != nil && d.isBlockYAML(o):
		// An empty YAML block is null, and null in a layer removes everything inherited.
		colon, empty := o.owner.start+strings.IndexByte(d.text[o.owner.start:], ':')+1, " {}"
		if o.list {
			empty = " []"
		}
		splices = []splice{{colon, colon, empty}}
	}
	return append(splices, d.lines(f.start, end))
}

// lines cuts whole lines, and one of the two blank lines that would then meet.
func (d *document) lines(start, end int) splice {
	from, to := d.lineStart(start), d.nextLine(end)
	blank := func(line int) bool { return d.skipSpace(line) == d.lineEnd(line) }
	if from > 0 && blank(d.lineStart(from-1)) && (blank(to) || strings.IndexByte("]}", d.text[d.skipSpace(to)]) >= 0) {
		from = d.lineStart(from - 1)
	}
	return splice{from, to, ""}
}
