package load

import (
	"path/filepath"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/build"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/errors"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/cuemod"
)

// build evaluates the package. Mistakes in values stay in the result. Only those that stop evaluation are returned.
func (l loader) build(instance *build.Instance) (cue.Value, diag.Findings) {
	if instance.Err != nil {
		return cue.Value{}, l.compileFindings(instance.Err, instance.Files)
	}
	value := cuecontext.New().BuildInstance(instance)
	if _, err := value.Fields(); err != nil && value.IncompleteKind() == cue.BottomKind {
		return value, l.compileFindings(value.Err(), instance.Files)
	}
	return value, nil
}

func (l loader) compileFindings(err error, files []*ast.File) diag.Findings {
	var findings diag.Findings
	for _, e := range errors.Errors(err) {
		pos := diag.Pos{File: packageName}
		if positions := userPositions(e); len(positions) > 0 {
			pos = position(positions[0])
			pos.File = cuemod.Relative(l.Root, pos.File)
		}
		message := strings.ReplaceAll(describe(e), l.module.Root+string(filepath.Separator), "")
		finding := ruleEvaluation.At(pos, cuePath(e).String(), message)
		if strings.HasPrefix(message, "import failed") {
			finding.Path = "" // CUE gives the package's import path
		}
		format, args := e.Msg()
		remedy := otherLanguageRemedy(l.line(pos))
		switch {
		case remedy != "" && (strings.Contains(message, "alias") || strings.Contains(message, `reference "#`)):
			finding.Remedy = remedy
		case format == "reference %q not found":
			name, _ := args[0].(string)
			finding.Remedy = "define it, or put quotes around it if it is text"
			if hint := diag.DidYouMean(name, declaredNames(files)); hint != "" {
				finding.Remedy = hint + " If it is text, put quotes around it"
			}
		case strings.Contains(message, "@embed"):
			finding.Remedy = "name a file in the folder of this CUE file or below it, with its type, such as type=text"
		case strings.Contains(message, "imported and not used"):
			finding.Remedy = "remove the import"
		case strings.Contains(message, "import"):
			finding.Remedy = "import from the standard library or from the module of " +
				cuemod.Relative(l.Root, l.module.File()) +
				"; copy any other package into cue.mod/pkg, and take it out of deps"
		}
		findings = append(findings, finding)
	}
	return findings
}

// line returns the text of the line at pos, if that is in one of the input's files.
func (l loader) line(pos diag.Pos) string {
	for _, file := range l.Files {
		if file.Path == pos.File {
			return lineOf(file.Data, pos.Line)
		}
	}
	return ""
}

// declaredNames lists the identifiers that any file of the package can refer to.
func declaredNames(files []*ast.File) []string {
	var names []string
	for _, file := range files {
		for _, decl := range file.Decls {
			if field, ok := decl.(*ast.Field); ok {
				if ident, ok := field.Label.(*ast.Ident); ok {
					names = append(names, ident.Name)
				}
			}
		}
	}
	return names
}
