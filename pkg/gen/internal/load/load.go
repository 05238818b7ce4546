// Package load evaluates regions/ and checks it against the schema. It yields
// one tree in which every value knows its file and line, and in which every
// value that has been reported is marked Invalid.
package load

import (
	"fmt"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Input is a project's source files.
type Input struct {
	// Root is the project's folder, from which imported packages are found.
	Root string
	// Files have paths from Root, such as regions/eu-west.cue.
	Files []manifest.File
	// MaxDepth is how deeply values may nest.
	MaxDepth int
}

// Evaluate returns nil only when the findings leave nothing to go on with.
func Evaluate(in Input) (_ *tree.Node, findings diag.Findings) {
	defer survive(diag.Pos{File: packageName}, &findings)
	compiled := make(chan *checker, 1)
	go func() { compiled <- newChecker() }()

	files, findings := parse(in.Files)
	if findings.HasErrors() {
		return nil, findings
	}
	value, failures := build(in.Root, files)
	if len(failures) > 0 {
		return nil, append(findings, failures...)
	}
	root, mistakes := convert(value, files, in)
	findings = append(findings, mistakes...)
	if root.Kind != tree.Map {
		return nil, findings
	}
	findings = slices.Concat(findings, checkRegionFiles(root, files), checkHidden(files))
	return root, append(findings, (<-compiled).check(root)...)
}

// survive turns a panic, which the CUE libraries raise on some odd input, into a finding.
func survive(at diag.Pos, findings *diag.Findings) {
	if cause := recover(); cause != nil {
		finding := ruleEvaluation.At(at, "", fmt.Sprintf("CUE failed on this input: %v", cause))
		*findings = diag.Findings{finding.WithRemedy("undo the last edit, and write it another way")}
	}
}
