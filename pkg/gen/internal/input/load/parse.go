package load

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/inject/embed"
	"cuelang.org/go/cue/parser"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
)

// Pins are kept in pinsFile, and in the data files of pinsDir.
const pinsFile, pinsDir = packageName + "/images.yaml", packageName + "/images"

// parse reads the sources on all cores. A data file that some CUE file embeds is not also input by itself.
func parse(sources []manifest.File, languageVersion string) (cueFiles, dataFiles []*ast.File, _ diag.Findings) {
	cueFiles, findings := parseEach(sources, func(source manifest.File) (*ast.File, diag.Findings) {
		if !isCUE(source.Path) || strings.HasSuffix(source.Path, "_tool.cue") ||
			strings.HasSuffix(source.Path, "_test.cue") {
			return nil, nil
		}
		return parseCUE(source, languageVersion)
	})
	var embeds []*embed.Embed
	for _, file := range cueFiles {
		if hasFileAttribute(file, "extern") {
			found, _ := embed.EmbeddedPaths(file.Filename, file) // evaluation reports a wrong attribute
			embeds = append(embeds, found...)
		}
	}
	complete := !findings.HasErrors()
	dataFiles, more := parseEach(sources, func(source manifest.File) (*ast.File, diag.Findings) {
		dir := path.Dir(source.Path)
		embedded := slices.ContainsFunc(embeds, func(e *embed.Embed) bool { return e.Matches(source.Path) })
		switch {
		case isCUE(source.Path), embedded && source.Path != pinsFile && dir != pinsDir:
			return nil, nil
		case dir != packageName && dir != pinsDir && complete:
			return nil, unread(source, "input in a subfolder of regions/ would not be read")
		}
		file, err := parseData(source.Path, tree.Text(source.Data))
		if err != nil {
			return nil, diag.Findings{syntaxFinding(source, err)}
		}
		return file, nil
	})
	return cueFiles, dataFiles, append(findings, more...)
}

type parseFunc func(manifest.File) (*ast.File, diag.Findings)

func parseEach(sources []manifest.File, parse parseFunc) ([]*ast.File, diag.Findings) {
	files, failures := make([]*ast.File, len(sources)), make([]diag.Findings, len(sources))
	parallel.Each(len(sources), func(i int) {
		defer recoverAsFinding(startOf(sources[i]), &failures[i])
		if len(bytes.TrimSpace(tree.UTF8(sources[i].Data))) > 0 {
			files[i], failures[i] = parse(sources[i])
		}
	})
	return slices.DeleteFunc(files, func(f *ast.File) bool { return f == nil }), slices.Concat(failures...)
}

// parseCUE also reports a file that stock cue would leave out without a word, unless it is marked @ignore.
func parseCUE(source manifest.File, languageVersion string) (*ast.File, diag.Findings) {
	file, err := parser.ParseFile(source.Path, tree.Text(source.Data), parser.Version(languageVersion))
	if err != nil {
		return nil, diag.Findings{syntaxFinding(source, err)}
	}
	inPackage, inSubfolder := file.PackageName() == packageName, path.Dir(source.Path) != packageName
	switch {
	case hasFileAttribute(file, "ignore"):
		return file, nil
	case !slices.ContainsFunc(file.Decls, isContent):
		return nil, nil
	case inSubfolder && inPackage:
		return nil, unread(source, "input in a subfolder of regions/ would not be read")
	case inSubfolder: // a package of its own, for regions/ to import
	case strings.HasPrefix(path.Base(source.Path), "_"):
		return nil, unread(source, "CUE skips a file whose name starts with _")
	case !inPackage:
		finding := ruleSyntax.At(startOf(source), "", "the file is not in package regions")
		return nil, diag.Findings{finding.WithRemedy(`start it with "package regions"`)}
	}
	dropInputDefinition(file)
	return file, checkIndentation(file)
}

func isCUE(name string) bool { return strings.EqualFold(path.Ext(name), ".cue") }

func isContent(d ast.Decl) bool {
	switch d.(type) {
	case *ast.CommentGroup, *ast.Package, *ast.ImportDecl, *ast.Attribute:
		return false
	}
	return true
}

func startOf(source manifest.File) diag.Pos { return diag.Pos{File: source.Path, Line: 1, Column: 1} }

func unread(source manifest.File, message string) diag.Findings {
	return diag.Findings{ruleUnread.At(startOf(source), "", message)}
}
