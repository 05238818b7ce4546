package source

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

func tooLarge(name string, limit int64) diag.Finding {
	what := fmt.Sprintf("the file is larger than %g MiB", float64(limit)/(1<<20))
	return (&diag.LimitError{File: name, What: what, Flag: "--max-input"}).Finding()
}

// Parse reads YAML documents or JSON values, and unpacks Lists.
func Parse(name string, data []byte) ([]*manifest.Object, diag.Findings) {
	// Files that were joined with cat keep their byte order marks.
	data = bytes.ReplaceAll(tree.Text(data), []byte("\n\ufeff"), []byte("\n"))
	docs, isJSON := tree.ParseJSON(name, data)
	var findings diag.Findings
	if !isJSON {
		var err error
		docs, err = tree.ParseYAML(name, data)
		if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok {
			findings = append(findings, syntaxFinding(syntax, data))
		}
	}
	var objects []*manifest.Object
	for _, doc := range docs {
		objects = appendObjects(objects, doc)
	}
	return objects, findings
}

// syntaxFinding names the cause where it is a common one. The parser's own line is often one or two off.
func syntaxFinding(syntax *tree.SyntaxError, data []byte) diag.Finding {
	finding := Syntax.At(syntax.Pos, "", syntax.Message)
	lines := strings.Split(string(data), "\n")
	for i := max(0, syntax.Pos.Line-3); i < min(syntax.Pos.Line+1, len(lines)); i++ {
		if message, remedy := commonCause(lines[i]); message != "" {
			finding.Line, finding.Column, finding.Message, finding.Remedy = i+1, 1, message, remedy
			break
		}
	}
	return finding
}

func commonCause(line string) (message, remedy string) {
	// Braces inside quotes are plain text.
	before, _, templated := strings.Cut(line, "{{")
	before = strings.TrimSpace(before)
	switch {
	case strings.Contains(line, "\x00"):
		return "the file is not text, or is UTF-16 without a byte order mark", "save it as UTF-8"
	case templated && (before == "" || strings.HasSuffix(before, ":") || before == "-"):
		return "the file holds an unrendered {{ template }}",
			"render it first, as in: helm template CHART | fleetgen validate -"
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		return "the line is indented with a tab", "indent with spaces"
	case strings.Contains(line, "\u00a0"):
		return "the line holds a no-break space, as text copied from a web page may", "replace it with a plain space"
	case strings.HasPrefix(line, "```"):
		return "the line is a Markdown code fence", "remove it"
	}
	return "", ""
}

func appendObjects(objects []*manifest.Object, doc *tree.Node) []*manifest.Object {
	items := doc.Get("items")
	kind, isList := strings.CutSuffix(doc.Str("kind"), "List")
	again := func(kid *tree.Node) bool { return kid.Key == "items" && kid != items }
	hasItems := items != nil && (items.Kind == tree.List || items.Kind == tree.Null)
	if !isList || !hasItems || slices.ContainsFunc(doc.Kids, again) {
		return append(objects, manifest.FromNode(doc))
	}
	for _, item := range items.Kids {
		item.Parent, item.Key = nil, ""
		// The API server leaves the type off the items of a typed list, such as a FleetList.
		if kind != "" && item.Kind == tree.Map && item.Get("kind") == nil && item.Get("apiVersion") == nil {
			item.Add(&tree.Node{Kind: tree.String, Key: "apiVersion", Text: doc.Str("apiVersion"), Pos: item.Pos})
			item.Add(&tree.Node{Kind: tree.String, Key: "kind", Text: kind, Pos: item.Pos})
		}
		objects = appendObjects(objects, item)
	}
	return objects
}
