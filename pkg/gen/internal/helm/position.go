package helm

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// parse reads what Helm printed, and moves each position from that text to the template that it came from.
func (c Chart) parse(output []byte) ([]*tree.Node, error) {
	var all []*tree.Node
	for _, part := range strings.Split("\n"+string(tree.Text(output)), "\n---\n# Source: ")[1:] {
		name, text, _ := strings.Cut(part, "\n")
		file, lines := c.template(name)
		docs, err := tree.ParseYAML(file, []byte(text))
		if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok {
			return nil, &Error{Pos: diag.Pos{File: file, Line: 1, Column: 1}, Message: "once rendered: " + syntax.Message}
		}
		a := alignment{rendered: strings.Split(text, "\n"), template: lines}
		for _, doc := range docs {
			dropHarmlessRepeats(doc)
			from, to := a.document()
			a.place(doc, from, to)
			doc.Pos.Line = from + 1
		}
		all = append(all, docs...)
	}
	return all, nil
}

// template returns the path and the lines of a file that Helm calls CHART/templates/FILE.
// For a file that is not in the chart's folder, such as one of a packed subchart, the path is that of Chart.yaml.
func (c Chart) template(name string) (string, []string) {
	_, inChart, _ := strings.Cut(name, "/")
	file := filepath.Join(c.Dir, inChart)
	for _, dependency := range c.metadata(c.Dir, ChartFile).Get("dependencies").Children() {
		folder, local := strings.CutPrefix(dependency.Str("repository"), "file://")
		if rest, within := strings.CutPrefix(inChart, "charts/"+dependency.Str("name")+"/"); local && within {
			file = filepath.Join(c.Dir, folder, rest)
		}
	}
	data, err := c.read(file)
	if err != nil {
		return c.start().File, nil
	}
	return c.display(file), strings.Split(string(tree.Text(data)), "\n")
}

// dropHarmlessRepeats keeps the last of two values for one key, as Helm and Argo CD do. Charts rely on that when two
// helpers add the same label, or when extra values override a default. A repeat that loses a struct or a list stays,
// and so does one at the top, where a --- line is probably missing.
func dropHarmlessRepeats(doc *tree.Node) {
	for _, again := range doc.RepeatedKeys() {
		parent := again.Parent
		if first := parent.Get(again.Key); tree.Equal(first, again) || len(first.Kids) == 0 && parent != doc {
			parent.Kids = slices.DeleteFunc(parent.Kids, func(kid *tree.Node) bool { return kid == first })
		}
	}
}

// alignment matches rendered lines with the lines of their template. Indexes count from 0.
type alignment struct{ rendered, template []string }

// document returns the range of the template's document that shares most lines with the rendered text.
func (a alignment) document() (from, to int) {
	rendered := map[string]bool{}
	for _, line := range a.rendered {
		rendered[line] = true
	}
	start, shared, most := 0, 0, 0
	for i, line := range append(slices.Clip(a.template), "---") {
		if strings.HasPrefix(line, "---") {
			if shared > most {
				from, to, most = start, i, shared
			}
			start, shared = i+1, 0
		} else if line != "" && rendered[line] {
			shared++
		}
	}
	return from, to
}

// place gives the values below n their lines, which lie in a range of the template.
// What the template does not spell out, such as the result of toYaml, gets the first line of the range.
func (a alignment) place(n *tree.Node, from, to int) {
	next := from
	for _, kid := range n.Kids {
		line, indent := a.rendered[min(kid.Pos.Line, len(a.rendered))-1], kid.Pos.Column-1
		at := a.find(line, indent, next, to)
		if at < 0 {
			at = a.find(line, indent, from, next) // A range repeats its lines.
		}
		if at < 0 {
			kid.Walk(func(below *tree.Node) bool {
				below.Pos.Line = from + 1
				return true
			})
			continue
		}
		next = a.end(at, to, indent, n.Kind == tree.List)
		a.place(kid, at, next)
		kid.Pos.Line = at + 1
	}
}

// find returns the first line in a range that is the rendered line, or else the first that may have become it.
func (a alignment) find(line string, indent, from, to int) int {
	if i := slices.Index(a.template[from:to], line); i >= 0 {
		return from + i
	}
	start := line[:min(indent, len(line))]
	if key, _, isField := strings.Cut(line[len(start):], ":"); isField {
		start += key + ":"
	}
	i := slices.IndexFunc(a.template[from:to], func(written string) bool {
		return strings.HasPrefix(written, start) && strings.Contains(written, "{{")
	})
	if i < 0 {
		return -1
	}
	return from + i
}

// end returns the first line after a field or a list item. That starts at line at, after indent spaces.
func (a alignment) end(at, to, indent int, isItem bool) int {
	for at++; at < to; at++ {
		text := strings.TrimLeft(a.template[at], " ")
		depth := len(a.template[at]) - len(text)
		isContent := text != "" && text[0] != '#' && !strings.HasPrefix(text, "{{")
		if isContent && (depth < indent || depth == indent && !isItem && text[0] != '-') {
			break
		}
	}
	return at
}
