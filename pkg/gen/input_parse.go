package gen

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/validate"
	"fleetgen/pkg/gen/manifest"
	"fleetgen/pkg/gen/tree"
)

func tooLarge(name string, limit int64) diag.Finding {
	return (&LimitError{File: name, What: fmt.Sprintf("the file is larger than %g MiB", float64(limit)/(1<<20)), Flag: "--max-input"}).Finding()
}

// parseManifests reads YAML documents or JSON values, and unpacks Lists.
func parseManifests(name string, data []byte) ([]*manifest.Object, diag.Findings) {
	if text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data); err == nil {
		// Files that were joined with cat keep their marks.
		data = bytes.ReplaceAll(text, []byte("\n\ufeff"), []byte("\n"))
	}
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

func syntaxFinding(syntax *tree.SyntaxError, data []byte) diag.Finding {
	finding := validate.Syntax.At(syntax.Pos, "", syntax.Message)
	for i, line := range bytes.Split(data, []byte("\n")) {
		// Quoted braces are plain text, and a template need not break the YAML on its own line.
		before, _, templated := bytes.Cut(line, []byte("{{"))
		if before = bytes.TrimSpace(before); templated && (len(before) == 0 || bytes.ContainsAny(before[len(before)-1:], ":-")) {
			finding = validate.Syntax.At(diag.Pos{File: syntax.Pos.File, Line: i + 1, Column: bytes.Index(line, []byte("{{")) + 1},
				"", "the file holds an unrendered {{ template }}").WithRemedy("render it first, as in: helm template CHART | fleetgen validate -")
		}
		if i+1 >= syntax.Pos.Line && finding.Message != syntax.Message || i > syntax.Pos.Line {
			break
		}
	}
	if bytes.IndexByte(data, 0) >= 0 {
		finding.Message, finding.Remedy = "the file is not text, or is UTF-16 without a byte order mark", "save it as UTF-8"
	}
	return finding
}

func appendObjects(objects []*manifest.Object, doc *tree.Node) []*manifest.Object {
	items := doc.Get("items")
	kind, isList := strings.CutSuffix(doc.Str("kind"), "List")
	again := func(kid *tree.Node) bool { return kid.Key == "items" && kid != items }
	if !isList || items == nil || items.Kind != tree.List && items.Kind != tree.Null || slices.ContainsFunc(doc.Kids, again) {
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
