package check

import "fleetgen/pkg/gen/diag"

// These rules are about reading files, which happens before there is an object to check.
var (
	Syntax = diag.Rule{
		ID: "syntax", Severity: diag.Error,
		Purpose: "Every file can be read.",
		Remedy:  "correct the syntax at this line, or just above it",
	}
	BuildFailed = diag.Rule{
		ID: "kustomization", Severity: diag.Error,
		Purpose: "Every kustomization builds, with no network, plugin or Helm.",
		Remedy:  "correct it; if it needs the network, a plugin or Helm, use: kustomize build DIR | fleetgen validate -",
	}
	NotChecked = diag.Rule{
		ID: "not-checked", Severity: diag.Warning,
		Purpose: "No YAML or JSON file in a folder is passed over in silence.",
		Remedy:  "name only the files and folders that hold manifests",
	}
)
