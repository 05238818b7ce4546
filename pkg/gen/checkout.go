package gen

import (
	"bytes"
	"fmt"
	"os"
	"path"
	"path/filepath"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/input/scaffold"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

var (
	ruleGitPath = diag.Rule{
		ID: "git-path", Severity: diag.Warning,
		Purpose: "project.git.path is where the project is in this repository, so that Argo CD finds out/.",
		Remedy:  "set project.git.path to the project's folder, from the git root",
	}
	ruleGitURL = diag.Rule{
		ID: "git-url", Severity: diag.Warning,
		Purpose: "project.git.url is no longer the placeholder that init writes.",
		Remedy:  "set project.git.url to this repository's URL",
	}
	ruleSchemaCopy = diag.Rule{
		ID: "schema-copy", Severity: diag.Warning,
		Purpose: "The copy of the schema that editors read is the one that fleetgen applies.",
		Remedy:  `run "fleetgen init --refresh"`,
	}
)

// checkCheckout checks the project's place in git, and its copy of the schema. It never changes what is generated.
func (p *Project) checkCheckout(m *model.Project) diag.Findings {
	var findings diag.Findings
	actual, inGit := gitref.PathFromRoot(p.Root)
	actual, written := path.Join(".", actual), path.Join(".", m.Git.Path)
	if inGit && m.Input.Get("project").Valid() && actual != written {
		n, _ := m.Input.Nearest(tree.Path{"project", "git", "path"})
		message := fmt.Sprintf("the project is in %q of this repository, but Argo CD is sent to %q", actual, written)
		findings = append(findings, ruleGitPath.At(n.Pos, "project.git.path", message))
	}
	if m.Git.URL == scaffold.PlaceholderGitURL {
		message := "this is a placeholder, from which Argo CD can sync nothing"
		findings = append(findings, m.Input.Get("project", "git", "url").Finding(ruleGitURL, message))
	}
	if _, err := os.Stat(filepath.Join(p.Root, scaffold.InModule(p.Root, scaffold.SchemaDir))); err != nil {
		return findings
	}
	for _, file := range scaffold.SchemaCopy(p.Root) {
		data, _ := os.ReadFile(filepath.Join(p.Root, file.Path)) // a missing file differs too
		if !bytes.Equal(tree.Text(data), file.Data) {
			return append(findings, ruleSchemaCopy.At(diag.Pos{File: file.Path}, "",
				"this copy of the schema is not this fleetgen's"))
		}
	}
	return findings
}
