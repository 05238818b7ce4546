package load

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// checkRegionFiles makes sure that a file that is named after a region sets only that region.
func checkRegionFiles(root *tree.Node, files []*ast.File) diag.Findings {
	regions := map[string]bool{}
	for _, region := range root.Get("regions").Children() {
		regions[region.Key] = true
	}
	declarations := map[string]int{}
	for _, file := range files {
		for _, name := range slices.Compact(slices.Sorted(slices.Values(declaredNames([]*ast.File{file})))) {
			declarations[name]++
		}
	}
	var findings diag.Findings
	for _, file := range files {
		region := strings.TrimSuffix(path.Base(file.Filename), path.Ext(file.Filename))
		if !regions[region] {
			continue
		}
		f := regionFile{region: region, declarations: declarations}
		f.decls(file.Decls, nil)
		if f.computed {
			f.values(root, file.Filename)
		}
		findings = append(findings, f.findings...)
	}
	return findings
}

// regionFile looks for what one region's file sets outside the region.
type regionFile struct {
	region string
	// declarations counts the files that declare each top-level name.
	declarations map[string]int
	// computed is set when the source alone does not show which fields it sets.
	computed bool
	findings diag.Findings
}

// byRegion reports whether a top-level field is keyed by region.
func byRegion(field string) bool { return field == "regions" || field == "images" || field == "holds" }

func (f *regionFile) decls(decls []ast.Decl, under tree.Path) {
	for _, decl := range decls {
		switch d := decl.(type) {
		case *ast.Field:
			f.field(d, under)
		case *ast.Comprehension:
			f.expr(d.Value, under)
		case *ast.EmbedDecl:
			f.expr(d.Expr, under)
		}
	}
}

func (f *regionFile) expr(expr ast.Expr, under tree.Path) {
	if literal, ok := expr.(*ast.StructLit); ok {
		f.decls(literal.Elts, under)
	} else {
		f.computed = true
	}
}

func (f *regionFile) field(field *ast.Field, under tree.Path) {
	name, isIdent, err := ast.LabelName(field.Label)
	_, isPattern := field.Label.(*ast.ListLit)
	switch {
	case isPattern:
		f.report(position(field.Pos()), under.To("*"))
	case err != nil:
		f.computed = true
	case isIdent && strings.ContainsAny(name[:1], "_#"):
		// The file may have helpers of its own. Adding to a shared helper would change every region that uses it.
		if under == nil && f.declarations[name] > 1 {
			f.report(position(field.Pos()), tree.Path{name})
		}
	case under == nil && byRegion(name):
		f.expr(field.Value, tree.Path{name})
	case under == nil || name != f.region:
		f.report(position(field.Pos()), under.To(name))
	}
}

// values finds what the file set outside its region by where the evaluated values were written.
func (f *regionFile) values(root *tree.Node, file string) {
	for _, top := range root.Kids {
		for _, entry := range top.Kids {
			if byRegion(top.Key) && entry.Key == f.region {
				continue
			}
			entry.Walk(func(n *tree.Node) bool {
				if n.Pos.File == file && len(f.findings) == 0 {
					f.report(n.Pos, n.Path())
				}
				return len(f.findings) == 0
			})
		}
	}
}

func (f *regionFile) report(pos diag.Pos, at tree.Path) {
	message := fmt.Sprintf("this file is named after region %s, but sets %s, which is outside it", f.region, at)
	f.findings = append(f.findings, ruleRegionFile.At(pos, at.String(), message))
}
