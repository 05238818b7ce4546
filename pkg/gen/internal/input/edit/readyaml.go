package edit

import (
	"errors"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	yaml "go.yaml.in/yaml/v3"
)

func (d *document) readYAML() error {
	r := yamlReader{document: d, lines: []int{0}}
	for offset := 0; offset < len(d.text); offset = d.nextLine(offset) {
		r.lines = append(r.lines, d.nextLine(offset))
	}
	for decoder := yaml.NewDecoder(strings.NewReader(d.text)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return err
		}
		if n := doc.Content[0]; n.Kind == yaml.MappingNode {
			root, _ := r.collection(n, nil)
			d.roots = append(d.roots, root)
		}
	}
	if len(d.roots) == 0 {
		d.roots = []*object{{open: -1, close: -1}}
	}
	return nil
}

// yamlReader works out where values end. The library says only where they start.
type yamlReader struct {
	*document
	lines []int
}

func (r yamlReader) start(n *yaml.Node) int {
	offset := r.lines[min(n.Line, len(r.lines))-1]
	for range n.Column - 1 {
		_, size := utf8.DecodeRuneInString(r.text[offset:])
		offset += size
	}
	return offset
}

// content returns the offset after a node's anchor and tag.
func (r yamlReader) content(n *yaml.Node) int {
	offset := r.start(n)
	for offset < len(r.text) && strings.IndexByte("&!", r.text[offset]) >= 0 {
		offset = r.skipSpace(offset + strings.IndexAny(r.text[offset:]+"\n", " \t\r\n"))
	}
	return offset
}

// next returns the offset of the first of chars, from offset on, that is not in a comment.
func (r yamlReader) next(offset int, chars string) int {
	for ; offset < len(r.text)-1 && strings.IndexByte(chars, r.text[offset]) < 0; offset++ {
		if r.text[offset] == '#' {
			offset = r.lineEnd(offset) - 1
		}
	}
	return min(offset, len(r.text)-1)
}

func (r yamlReader) collection(n *yaml.Node, owner *field) (o *object, end int) {
	o = &object{open: -1, close: -1, list: n.Kind == yaml.SequenceNode, owner: owner}
	end = r.start(n)
	if n.Style&yaml.FlowStyle != 0 {
		o.open = r.next(end, "[{")
		end = o.open + 1
	}
	for i := 0; i < len(n.Content); i++ {
		f := &field{key: strconv.Itoa(i), start: r.start(n.Content[i]), in: o}
		if !o.list {
			f.key = n.Content[i].Value
			end = r.next(r.scalarEnd(n.Content[i], f), ":,}") + 1
			i++
		} else if !o.bracketed() {
			f.start = r.next(end, "-")
			end = f.start + 1
		}
		r.value(n.Content[i], f, end)
		o.fields, end = append(o.fields, f), f.end
	}
	if o.bracketed() {
		o.close = r.next(end, "]}")
		end = o.close + 1
	}
	return o, end
}

// value reads the value of a field whose colon or dash ends at mark.
func (r yamlReader) value(n *yaml.Node, f *field, mark int) {
	f.null = n.Kind == yaml.ScalarNode && n.Tag == "!!null"
	switch {
	case f.null && n.Value == "":
		f.value, f.valueEnd = mark, mark
	case n.Kind == yaml.AliasNode:
		f.value = r.start(n)
		f.valueEnd = f.value + len("*"+n.Value)
	case n.Kind == yaml.ScalarNode:
		f.value, f.valueEnd = r.content(n), r.scalarEnd(n, f)
	default:
		o, end := r.collection(n, f)
		f.objects, f.value, f.valueEnd = []*object{o}, r.start(n), end
	}
	f.end = f.valueEnd
}

func (r yamlReader) scalarEnd(n *yaml.Node, f *field) int {
	start := r.content(n)
	switch {
	case n.Style&(yaml.DoubleQuotedStyle|yaml.SingleQuotedStyle) != 0:
		quote := r.text[start]
		for i := start + 1; i < len(r.text); i++ {
			if quote == '"' && r.text[i] == '\\' || quote == '\'' && strings.HasPrefix(r.text[i:], "''") {
				i++
			} else if r.text[i] == quote {
				return i + 1
			}
		}
	case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 && strings.HasPrefix(r.text[start:], n.Value):
		return start + len(n.Value)
	}
	// Text of several lines goes on while they are indented beyond its key.
	end := r.lineEnd(start)
	for line := r.nextLine(end); line < len(r.text); line = r.nextLine(line) {
		if first := r.skipSpace(line); first == r.lineEnd(line) {
			continue
		} else if first-line <= f.start-r.lineStart(f.start) {
			break
		}
		end = r.lineEnd(line)
	}
	return end
}
