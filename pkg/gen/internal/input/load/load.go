// Package load evaluates regions/ and checks it against the schema. The result is one tree in which every value
// knows its file and line, and in which every value that has been reported is marked Invalid.
package load

import (
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue/build"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/cuemod"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/schema"
)

// packageName is the name of the input's CUE package, and of its folder.
const packageName = "regions"

// Input is a project's source files.
type Input struct {
	// Root is the project's folder, as an absolute path. Imported packages and embedded files are read from disk.
	Root string
	// Files are all the sources in regions/, with paths from Root, such as regions/eu-west.cue.
	Files []manifest.File
	// MaxDepth is how deeply values may nest.
	MaxDepth int
}

// Package is the evaluated input.
type Package struct {
	// Tree is nil only if the findings leave nothing to go on with.
	Tree *tree.Node
	// Policies is nil if the input has none.
	Policies model.Policies
}

// Evaluate evaluates the input.
func Evaluate(in Input) (_ Package, findings diag.Findings) {
	defer recoverAsFinding(diag.Pos{File: packageName}, &findings)
	module, err := cuemod.Read(in.Root)
	if err != nil {
		finding := syntaxFinding(manifest.File{Path: cuemod.Relative(in.Root, module.File())}, err)
		return Package{}, diag.Findings{finding.WithRemedy(fmt.Sprintf(
			`it needs two lines, such as module: "studio.example" and language: version: %q`, schema.LanguageVersion))}
	}
	l := loader{Input: in, module: module}
	pkg, findings, failedWithSchema := l.evaluate()
	if failedWithSchema {
		// Where the user's CUE applies one of the schema's structs, CUE reports a mistake once for each branch of each
		// "| null" around it. With those structs open, the mistake reaches the checker, which names it exactly.
		l.openStructs = true
		if open, exact, _ := l.evaluate(); exact.HasErrors() {
			return open, exact
		}
	}
	return pkg, findings
}

// evaluate also reports whether the user's CUE has a mistake and imports the schema.
func (l loader) evaluate() (pkg Package, findings diag.Findings, failedWithSchema bool) {
	prepared := make(chan *checker, 1)
	go func() { prepared <- newChecker() }()

	cueFiles, dataFiles, findings := parse(l.Files, l.module.Language)
	if findings.HasErrors() {
		return pkg, findings, false
	}
	instance := l.instance(cueFiles, dataFiles)
	importsSchema := slices.ContainsFunc(instance.Dependencies(), isSchema)
	if refusals := l.checkEmbeds(instance); len(refusals) > 0 {
		return pkg, refusals, false
	}
	value, failures := l.build(instance)
	if len(failures) > 0 {
		return pkg, failures, importsSchema
	}
	root, mistakes := convert(value, instance.Files, l.MaxDepth)
	failedWithSchema = importsSchema && len(mistakes) > 0
	if root.Kind != tree.Map {
		return pkg, mistakes, failedWithSchema
	}
	findings = slices.Concat(mistakes, checkRegionFiles(root, instance.Files), checkHidden(instance.Files))
	checker := <-prepared
	findings = append(findings, checker.check(root)...)
	if hasPatterns(instance) {
		findings = append(findings, checkPatterns(value, root, checker.workloads)...)
	}
	policies, faults := readPolicies(value, root)
	return Package{root, policies}, append(findings, faults...), failedWithSchema
}

func isSchema(instance *build.Instance) bool {
	return len(instance.Files) > 0 && strings.HasPrefix(instance.Files[0].Filename, schemaPrefix)
}

// recoverAsFinding turns a panic, which the CUE libraries raise on some odd input, into a finding.
func recoverAsFinding(at diag.Pos, findings *diag.Findings) {
	if cause := recover(); cause != nil {
		finding := ruleEvaluation.At(at, "", fmt.Sprintf("CUE failed on this input: %v", cause))
		*findings = diag.Findings{finding.WithRemedy("undo the last edit, and write it another way")}
	}
}
