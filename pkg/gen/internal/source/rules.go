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
		Purpose: "No YAML or JSON file in a folder is passed over in silence.",
		Remedy:  "name only the files and folders that hold manifests",
	}
)

// Rules lists what reading manifests can report.
func Rules() []diag.Rule { return []diag.Rule{ruleSyntax, ruleKustomization, NotChecked} }
