package adopt

import (
	"bytes"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"
	"cuelang.org/go/cue/token"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// lineRoom is how long a struct or a list may be and still stand on one line.
const lineRoom = 72

// writer lays trees out as a person writes CUE. It chooses the line breaks, and CUE's formatter does the rest.
type writer struct {
	bytes.Buffer
	comments map[*tree.Node]string
	// apart holds the fields that get an empty line before them.
	apart map[*tree.Node]bool
}

func newWriter() *writer {
	w := &writer{apart: map[*tree.Node]bool{}}
	w.WriteString("package regions\n")
	return w
}

func (w *writer) formatted() []byte {
	data, err := format.Source(w.Bytes())
	if err != nil {
		return w.Bytes() // loading the draft reports it, and nothing is written
	}
	return data
}

func (w *writer) file(name string) manifest.File {
	return manifest.File{Path: filePath(name), Data: w.formatted()}
}

// declare writes a top-level field.
func (w *writer) declare(comment string, value *tree.Node, path ...string) {
	w.WriteString("\n")
	w.comment(comment)
	for _, key := range path {
		w.WriteString(label(key) + ": ")
	}
	w.block(value, 0)
	w.WriteString("\n")
}

// helper writes a list of the project's, and the hidden struct that it is made from.
func (w *writer) helper(comment, field, list string, entries *tree.Node) {
	w.WriteString("\n")
	w.comment(comment)
	w.WriteString("_" + field + ": ")
	w.block(entries, 0)
	w.WriteString("\nproject: " + field + ": " + list + "\n")
}

func (w *writer) comment(text string) {
	for line := range strings.Lines(text) {
		w.WriteString("// " + strings.TrimSpace(line) + "\n")
	}
}

// block writes a struct with one field to a line.
func (w *writer) block(n *tree.Node, depth int) {
	if !isMap(n) || len(n.Kids) == 0 {
		w.value(n, depth)
		return
	}
	w.WriteString("{\n")
	for _, kid := range n.Kids {
		if w.apart[kid] {
			w.WriteString("\n")
		}
		w.comment(w.comments[kid])
		w.field(kid, depth+1)
		w.WriteString("\n")
	}
	w.WriteString("}")
}

// field folds structs of one field into a path, as in ports: game: containerPort: 7777.
func (w *writer) field(n *tree.Node, depth int) {
	w.WriteString(label(n.Key) + ": ")
	if isMap(n) && len(n.Kids) == 1 && w.comments[n.Kids[0]] == "" {
		w.field(n.Kids[0], depth)
	} else {
		w.value(n, depth)
	}
}

func (w *writer) value(n *tree.Node, depth int) {
	if line, fits := oneLine(n); fits {
		w.WriteString(line)
		return
	}
	switch {
	case n.Kind == tree.String:
		w.WriteString(literal.String.WithOptionalTabIndent(depth + 1).Quote(n.Text))
	case n.Kind == tree.Map:
		w.block(n, depth)
	case slices.ContainsFunc(n.Kids, func(item *tree.Node) bool { _, fits := oneLine(item); return isMap(item) && !fits }):
		w.WriteString("[")
		for i, item := range n.Kids {
			if i > 0 {
				w.WriteString(", ")
			}
			w.block(item, depth)
		}
		w.WriteString("]")
	default:
		w.WriteString("[\n")
		for _, item := range n.Kids {
			w.value(item, depth+1)
			w.WriteString(",\n")
		}
		w.WriteString("]")
	}
}

// oneLine spells a value on one line, and reports whether it reads well that way.
func oneLine(n *tree.Node) (string, bool) {
	switch n.Kind {
	case tree.String:
		return literal.String.Quote(n.Text), !strings.Contains(n.Text, "\n")
	case tree.Map, tree.List:
	default:
		return string(n.JSON()), true
	}
	parts := make([]string, len(n.Kids))
	for i, kid := range n.Kids {
		// Variables change one at a time, so each gets a line.
		if isMap(n) && (isMap(kid) && len(kid.Kids) > 0 || n.Key == "env") {
			return "", false
		}
		var fits bool
		if parts[i], fits = oneLine(kid); !fits {
			return "", false
		}
		if isMap(n) {
			parts[i] = label(kid.Key) + ": " + parts[i]
		}
	}
	line := strings.Join(parts, ", ")
	if isMap(n) {
		return "{" + line + "}", len(line) <= lineRoom
	}
	return "[" + line + "]", len(line) <= lineRoom
}

func label(key string) string {
	if ast.StringLabelNeedsQuoting(key) || token.Lookup(key).IsKeyword() || key == "package" || key == "import" {
		return literal.String.Quote(key)
	}
	return key
}
