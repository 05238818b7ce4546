package tree

import (
	"bytes"
	"strings"
	"sync"

	"fleetgen/pkg/gen/diag"
)

// Reread reads documents that AppendYAML wrote, several times as fast as ParseYAML. It follows their indentation,
// and has the library read each distinct line once. It returns false unless writing the result gives the same text
// again, so what it does return is what ParseYAML would. A comment must have a line of its own.
func Reread(file, text string) ([]*Node, bool) {
	r := rereader{known: readings.Get().(map[string]*Node), rest: text, pos: diag.Pos{File: file, Line: 1}}
	defer readings.Put(r.known)
	r.skipComments()
	written := make([]byte, 0, len(text))
	r.taken = make([]byte, 0, len(text))
	var docs []*Node
	for {
		doc := r.collection(0)
		if doc == nil {
			return nil, false
		}
		docs, written = append(docs, doc), doc.AppendYAML(written)
		if r.line() != "---\n" {
			return docs, r.rest == "" && bytes.Equal(written, r.taken)
		}
		written = append(written, r.take(len("---\n"))...)
	}
}

// readings gives each goroutine a table of its own, from a line's text to the field or item that it holds.
var readings = sync.Pool{New: func() any { return map[string]*Node{} }}

// deepestColumn bounds the reader's recursion.
const deepestColumn = 200

type rereader struct {
	known map[string]*Node
	// rest is the text that is still to be read, and pos.Line is its first line.
	rest string
	pos  diag.Pos
	// taken is the text that has been read, less its comments.
	taken []byte
}

// line returns what is left of the current line, with its line break.
func (r *rereader) line() string {
	if end := strings.IndexByte(r.rest, '\n'); end >= 0 {
		return r.rest[:end+1]
	}
	return r.rest
}

func (r *rereader) take(length int) string {
	taken := r.rest[:length]
	r.rest, r.pos.Line = r.rest[length:], r.pos.Line+strings.Count(taken, "\n")
	r.taken = append(r.taken, taken...)
	return taken
}

func (r *rereader) skipComments() {
	for strings.HasPrefix(strings.TrimLeft(r.rest, " "), "#") {
		line := r.line()
		if strings.ContainsFunc(line, func(c rune) bool { return c != '\n' && (c < ' ' || c > '~') }) {
			return // YAML might see a line break there.
		}
		r.rest, r.pos.Line = r.rest[len(line):], r.pos.Line+1
	}
}

func indentOf(text string) int { return len(text) - len(strings.TrimLeft(text, " ")) }

// collection reads a list or a map whose first entry starts at once, in that column. It returns nil if it cannot.
func (r *rereader) collection(column int) *Node {
	n := &Node{Kind: Map, Pos: r.pos}
	n.Pos.Column = column + 1
	if strings.HasPrefix(r.rest, "- ") {
		n.Kind = List
	}
	for column < deepestColumn {
		kid := r.entry(n.Kind, column)
		if kid == nil {
			break
		}
		n.Add(kid)
		r.skipComments()
		next := r.line()
		if next == "" || next == "---\n" || indentOf(next) != column ||
			strings.HasPrefix(next[column:], "- ") != (n.Kind == List) {
			return n
		}
		r.take(column)
	}
	return nil
}

func (r *rereader) entry(parent Kind, column int) *Node {
	line, pos := r.line(), r.pos
	pos.Column = column + 1
	if parent == List {
		pos.Column += 2
		if word, _, _ := strings.Cut(line[2:], " "); word == "-" || strings.HasSuffix(strings.TrimSuffix(word, "\n"), ":") {
			r.take(2)
			return r.collection(column + 2)
		}
	}
	if strings.HasSuffix(line, ":\n") && parent == Map {
		field := r.scalar(r.take(len(line)), column)
		r.skipComments()
		n := r.collection(len(r.take(indentOf(r.rest))))
		if field == nil || n == nil {
			return nil
		}
		n.Key, n.Pos = field.Key, pos
		return n
	}
	// A long text goes on in lines that are indented further, or empty.
	length := len(line)
	for next := range strings.Lines(r.rest[length:]) {
		if next != "\n" && indentOf(next) <= column {
			break
		}
		length += len(next)
	}
	known := r.scalar(r.take(length), column)
	if known == nil {
		return nil
	}
	return &Node{Kind: known.Kind, Key: known.Key, Text: known.Text, Pos: pos}
}

// scalar has the library read one field or item, whose text starts in that column.
func (r *rereader) scalar(text string, column int) *Node {
	if strings.Count(text, "\n") > 1 {
		text = strings.Repeat(" ", column) + text
	}
	if n, known := r.known[text]; known {
		return n
	}
	docs, err := ParseYAML("", []byte(text))
	// YAML counts three more characters as line breaks, which would put every later position out.
	if err != nil || len(docs) != 1 || len(docs[0].Kids) != 1 || strings.ContainsAny(text, "\u0085\u2028\u2029") {
		return nil
	}
	r.known[strings.Clone(text)] = docs[0].Kids[0]
	return docs[0].Kids[0]
}
