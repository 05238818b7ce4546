package source

import "fleetgen/pkg/gen/diag"

var (
	ruleSyntax = diag.Rule{
		ID: "syntax", Severity: diag.Error,
		Purpose: "Every file can be read.",
		Remedy:  "correct the syntax at this line, or just above it",
	}
	ruleKustomization = diag.Rule{
		ID: "kustomization", Severity: diag.Error,
		Purpose: "Every kustomization builds, with no network, plugin or Helm.",
		Remedy:  "correct it; if it needs the network, a plugin or Helm, use: kustomize build DIR | fleetgen validate -",
	}
	// NotChecked is the rule for a file that was found and holds nothing to check.
	NotChecked = diag.Rule{
		ID: "not-checked", Severity: diag.Warning,
		Purpose: "Nothing in a folder, and nothing that its Applications sync from git, is passed over in silence. " +
			"It is an error for a Helm chart or Jsonnet.",
		Remedy: "name only the files and folders that hold manifests, or leave this out with --exclude",
	}
	// MissingPath is the rule for an Application whose folder is not there.
	MissingPath = diag.Rule{
		ID: "application-path", Severity: diag.Error,
		Purpose: "Every folder that an Application syncs from the same repository exists. " +
			"It is a warning where no git remote confirms the repository, or for a pinned revision.",
		Remedy: "write the path from the repository's root",
	}
)

// Rules lists what reading manifests can report.
func Rules() []diag.Rule { return []diag.Rule{ruleSyntax, ruleKustomization, NotChecked, MissingPath} }
