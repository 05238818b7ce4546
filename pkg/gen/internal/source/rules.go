package source

import (
	"path/filepath"

	"fleetgen/pkg/gen/diag"
)

var (
	// Syntax is the rule for a file that cannot be parsed.
	Syntax = diag.Rule{
		ID: "syntax", Severity: diag.Error,
		Purpose: "Every file can be read.",
		Remedy:  "correct the syntax at this line, or just above it",
	}
	ruleKustomization = diag.Rule{
		ID: "kustomization", Severity: diag.Error,
		Purpose: "Every kustomization builds.",
		Remedy:  "correct it, so that kustomize build works",
	}
	ruleChart = diag.Rule{
		ID: "chart", Severity: diag.Error,
		Purpose: "Every local Helm chart renders with its Application's values.",
		Remedy:  "correct the chart or its values, so that helm template works",
	}
	// NotChecked is the rule for manifests that cannot be checked.
	NotChecked = diag.Rule{
		ID: "not-checked", Severity: diag.Warning,
		Purpose: "No manifest in a folder, and nothing that its Applications sync, is passed over in silence. " +
			"It is an error if there is nothing to check, or if a chart needs helm and there is none.",
		Remedy: "render it with its own tool, and pipe the result into fleetgen",
	}
	// MissingPath is the rule for an Application whose folder is not there.
	MissingPath = diag.Rule{
		ID: "application-path", Severity: diag.Error,
		Purpose: "Every folder and file of values that an Application syncs from the same repository exists. " +
			"It is a warning where no git remote confirms the repository, or for a pinned revision.",
		Remedy: "write the path from the repository's root",
	}
	// SharedObject is the rule for an object that two Applications sync.
	SharedObject = diag.Rule{
		ID: "shared-object", Severity: diag.Warning,
		Purpose: "No object is synced by two Applications. Each would take it from the other, and neither stay Synced.",
		Remedy:  "leave it to one of them; keep an Application's own file out of the folder that it syncs",
	}
	// Unlisted is the rule for an Application that no parent creates.
	Unlisted = diag.Rule{
		ID: "unlisted-application", Severity: diag.Warning,
		Purpose: "An Application that lies among listed ones is listed too. Otherwise it is never deployed.",
		Remedy:  "list it in the kustomization, or have the parent Application read its folder; or else remove it",
	}
)

// Rules lists what reading manifests can report.
func Rules() []diag.Rule {
	return []diag.Rule{Syntax, ruleKustomization, ruleChart, NotChecked, MissingPath, SharedObject, Unlisted}
}

func startOf(path string) diag.Pos { return diag.Pos{File: filepath.ToSlash(path), Line: 1, Column: 1} }

// UnusedFile is the finding for a file that lies below a kustomization, and that nothing uses.
func UnusedFile(path string) diag.Finding {
	return NotChecked.At(startOf(path), "", "no kustomization uses this file").
		WithRemedy("list it in the kustomization, or remove it")
}

// Nothing is the error for input that holds no object, as when the tool before a pipe has failed.
func Nothing(where string) diag.Finding {
	finding := NotChecked.At(diag.Pos{}, "", "there are no objects in "+where)
	finding.Severity = diag.Error
	return finding.WithRemedy("name files or folders that hold manifests; if a tool prints them, see why it failed")
}

// unbuilt is the finding for a part that cannot be built here. Findings with one cause are reported as one.
// It is an error for a reader that needs all of its input.
func (o Options) unbuilt(at diag.Pos, cause, message string) diag.Finding {
	finding := NotChecked.At(at, "", message)
	finding.Cause = cause
	if !o.Everything {
		finding.Severity = diag.Error
	}
	return finding
}
