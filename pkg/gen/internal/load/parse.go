package load

import (
	"bytes"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/parser"
	"cuelang.org/go/cue/token"
	"cuelang.org/go/encoding/json"
	"cuelang.org/go/encoding/yaml"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
)

const packageName = "regions"

// parse reads every file that belongs to the package.
func parse(sources []manifest.File) ([]*ast.File, diag.Findings) {
	files, failures := make([]*ast.File, len(sources)), make([]diag.Findings, len(sources))
	parallel.Each(len(sources), func(i int) { files[i], failures[i] = parseFile(sources[i]) })
	return slices.DeleteFunc(files, func(f *ast.File) bool { return f == nil }), slices.Concat(failures...)
}

func parseFile(source manifest.File) (_ *ast.File, findings diag.Findings) {
	name, start := source.Path, diag.Pos{File: source.Path, Line: 1, Column: 1}
	defer survive(start, &findings)
	isCUE := strings.EqualFold(path.Ext(name), ".cue")
	text := tree.Text(source.Data)
	if len(bytes.TrimSpace(text)) == 0 || strings.HasSuffix(name, "_tool.cue") || strings.HasSuffix(name, "_test.cue") {
		return nil, nil
	}
	read := parseData
	if isCUE {
		read = parseCUE
	}
	file, err := read(name, text)
	switch {
	case err != nil:
		return nil, diag.Findings{syntaxFinding(start, text, err)}
	case isCUE && !slices.ContainsFunc(file.Decls, isContent):
		return nil, nil
	case path.Dir(name) != packageName:
		if isCUE && file.PackageName() != packageName {
			return nil, nil // a package of its own, for regions/ to import
		}
		return nil, diag.Findings{ruleUnread.At(start, "", "input in a subfolder of regions/ would not be read")}
	case isCUE && strings.HasPrefix(path.Base(name), "_"):
		return nil, diag.Findings{ruleUnread.At(start, "", "CUE passes over a file whose name starts with _")}
	case isCUE && file.PackageName() != packageName:
		return nil, diag.Findings{
			ruleSyntax.At(start, "", "the file is not in package regions").WithRemedy(`start it with "package regions"`),
		}
	}
	return file, nil
}

func isContent(d ast.Decl) bool {
	switch d.(type) {
	case *ast.CommentGroup, *ast.Package, *ast.ImportDecl, *ast.Attribute:
		return false
	}
	return true
}

func parseCUE(name string, text []byte) (*ast.File, error) { return parser.ParseFile(name, text) }

// parseData makes one file of all the documents of YAML or JSON, so that they unify.
func parseData(name string, text []byte) (*ast.File, error) {
	var documents []ast.Decl
	if strings.EqualFold(path.Ext(name), ".json") {
		expr, err := json.Extract(name, text)
		if err != nil {
			return nil, err
		}
		documents = []ast.Decl{&ast.EmbedDecl{Expr: expr}}
	} else {
		file, err := yaml.Extract(name, text)
		if err != nil {
			return nil, err
		}
		documents = file.Decls
	}
	fields, err := dataFields(documents)
	return &ast.File{Filename: name, Decls: fields}, err
}

// dataFields gathers the top-level fields of documents, less the empty ones.
func dataFields[N ast.Node](nodes []N) ([]ast.Decl, error) {
	var fields []ast.Decl
	for _, node := range nodes {
		var inner []ast.Decl
		var err error
		switch n := ast.Node(node).(type) {
		case *ast.Field:
			if !isNull(n.Value) {
				inner = []ast.Decl{n}
			}
		case *ast.EmbedDecl:
			inner, err = dataFields([]ast.Expr{n.Expr})
		case *ast.StructLit:
			inner, err = dataFields(n.Elts)
		case *ast.ListLit:
			inner, err = dataFields(n.Elts)
		case *ast.BasicLit:
			if !isNull(n) {
				err = errors.Newf(n.Pos(), "a data file holds fields such as images or regions, not a lone value")
			}
		}
		if err != nil {
			return nil, err
		}
		fields = append(fields, inner...)
	}
	return fields, nil
}

func isNull(expr ast.Expr) bool {
	lit, ok := expr.(*ast.BasicLit)
	return ok && lit.Kind == token.NULL
}

// syntaxFinding reports a file's first syntax error, of which the rest are mostly echoes.
func syntaxFinding(pos diag.Pos, text []byte, err error) diag.Finding {
	first := errors.Errors(err)[0]
	message := describe(first)
	if positions := errors.Positions(first); len(positions) > 0 {
		pos.Line, pos.Column = positions[0].Line(), positions[0].Column()
	} else if m := regexp.MustCompile(`(?s)^[^:]*:(\d+):(?:\d+:)? (.*)`).FindStringSubmatch(message); m != nil {
		pos.Line, _ = strconv.Atoi(m[1])
		message = m[2]
	}
	finding := ruleSyntax.At(pos, "", message)
	lines := strings.Split(string(text), "\n")
	near := strings.Join(lines[min(max(pos.Line-1, 0), len(lines)):min(pos.Line+1, len(lines))], "\n")
	switch {
	case strings.ContainsRune(near, '\u00a0'):
		return finding.WithRemedy("replace the no-break space, which copying from a web page can leave, with a plain one")
	case path.Ext(pos.File) != ".cue" && strings.ContainsRune(near, '\t'):
		return finding.WithRemedy("indent YAML with spaces, not tabs")
	case strings.Contains(message, "missing ','") || strings.Contains(message, "expected label or ':'"):
		return finding.WithRemedy(`look for an unclosed bracket, or for missing quotes: "eu-west" and "500m" need them`)
	case strings.Contains(message, "illegal character U+201"):
		return finding.WithRemedy(`replace the typographic quotes with plain ones: "`)
	}
	return finding
}

// describe is an error's own text, without its path.
func describe(err errors.Error) string {
	format, args := err.Msg()
	text := fmt.Sprintf(format, args...)
	if cause := errors.Unwrap(err); cause != nil {
		inner := cause.Error()
		if e, ok := cause.(errors.Error); ok { //nolint:errorlint // one level at a time
			inner = describe(e)
		}
		text = strings.TrimPrefix(text+": "+inner, ": ")
	}
	return text
}
