// Package scaffold writes the files that start a project or a region. Paths are from the project's root.
package scaffold

import (
	"bytes"
	"embed"
	"path"
	"strconv"
	"strings"
	"text/template"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"
	"cuelang.org/go/cue/literal"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/schema"
)

//go:embed templates
var templates embed.FS

// Project is what a new project starts with.
type Project struct {
	Name, GitURL, Revision, GitPath string
	// HookImage is empty for a placeholder.
	HookImage string
	manifest.Versions
}

// Region is what a new region starts with. Only Name, Cluster and Server are needed.
type Region struct {
	Name, Cluster, Server string
	Environment, TimeZone string
	Wave                  *int
	Operators             []string
}

// PlaceholderHookImage is for the template.
func (Project) PlaceholderHookImage() string { return manifest.PlaceholderHookImage }

// File returns regions/project.cue.
func (p Project) File() manifest.File { return fill("regions/project.cue", "project.cue", p) }

// Samples returns a first fleet, and the file for its pins.
func (p Project) Samples() []manifest.File {
	return []manifest.File{fill("regions/fleets.cue", "fleets.cue", p), fill("regions/images.yaml", "images.yaml", nil)}
}

// File returns the region's own file.
func (r Region) File() manifest.File { return fill("regions/"+r.Name+".cue", "region.cue", r) }

// EditorSupport returns what, beside SchemaCopy, makes stock cue and editors apply the schema.
func EditorSupport(root string) []manifest.File {
	return []manifest.File{
		fill(InModule(root, "cue.mod/module.cue"), "module.cue", schema.LanguageVersion),
		fill("regions/schema.cue", "schema.cue", schema.ImportPath),
	}
}

// Workflows returns the check and release workflows. Their paths are from the project's root to the git root, and have
// the project's name in a monorepo, where there may be several.
func (p Project) Workflows() []manifest.File {
	title, dir := "fleetgen", "."
	if p.GitPath != "" {
		title, dir = "fleetgen-"+p.Name, p.GitPath
	}
	workflow := func(title, source string) manifest.File {
		return fill(path.Join(toGitRoot(p.GitPath), ".github/workflows", title+".yml"), source,
			struct{ Title, Dir, Branch string }{title, dir, p.Revision})
	}
	return []manifest.File{workflow(title, "check.yml"), workflow(title+"-release", "release.yml")}
}

func fill(name, source string, data any) manifest.File {
	t := template.Must(template.New("").Funcs(template.FuncMap{
		"quote": literal.String.Quote,
		"label": func(name string) string {
			if ast.StringLabelNeedsQuoting(name) {
				return literal.String.Quote(name)
			}
			return name
		},
		"workflowText": func(text string) string { return strconv.Quote(strings.ReplaceAll(text, "${{", "${{ '${{' }}")) },
		"branchPattern": func(name string) string {
			return strconv.Quote(strings.NewReplacer("+", `\+`, "!", `\!`, "]", `\]`).Replace(name))
		},
		"expression": func(text string) string { return "${{ " + text + " }}" },
	}).ParseFS(templates, "templates/"+source+".tmpl", "templates/setup.yml.tmpl"))
	var b bytes.Buffer
	err := t.ExecuteTemplate(&b, source+".tmpl", data)
	text := b.Bytes()
	if err == nil && path.Ext(source) == ".cue" {
		text, err = format.Source(text)
	}
	if err != nil {
		panic(err) // the templates are embedded, and every value in them is quoted
	}
	return manifest.File{Path: name, Data: text}
}
