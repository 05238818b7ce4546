package adopt

import "fleetgen/pkg/gen/diag"

var (
	rulePlaceholder = diag.Rule{
		ID: "import-placeholder", Severity: diag.Error,
		Purpose: "Imported manifests are rendered. " +
			"It is a warning where the text may be meant, as in a variable, an argument or an annotation.",
		Remedy: "render the file as your deploy does, such as with envsubst, or import what `kubectl get -o yaml` prints",
	}
	ruleOldVersion = diag.Rule{
		ID: "import-api-version", Severity: diag.Error,
		Purpose: "Imported manifests use API versions that are still served.",
		Remedy:  "convert the manifest, or import what `kubectl get -o yaml` prints",
	}
	ruleRepeated = diag.Rule{
		ID: "import-repeated", Severity: diag.Error,
		Purpose: "The source says one thing about each object. " +
			"Within one file it is a warning, and the later wins, as with kubectl.",
		Remedy: "import one region's manifests at a time: name its overlay or its files, not the folder that holds them all",
	}
	ruleDestination = diag.Rule{
		ID: "import-destination", Severity: diag.Warning,
		Purpose: "The server and the namespace given to import are the ones that the source names.",
		Remedy:  "make sure that this is where the fleets run: anywhere else, the first sync starts a second copy",
	}
	ruleNothing = diag.Rule{
		ID: "import-empty", Severity: diag.Error,
		Purpose: "There is something to import.",
		Remedy:  "name manifests, a kustomization, a chart, or - for the output of `kubectl get -o yaml`",
	}
	ruleNotKept = diag.Rule{
		ID: "import-not-kept", Severity: diag.Error,
		Purpose: "What import writes generates the same templates, selectors and counts as the source, " +
			"and changes no other region.",
		Remedy: "if CUE in regions/ sets it for every region, exempt this one; " +
			"otherwise take the field out with your present tooling, let that rollout finish, and import again",
	}
	ruleSetting = diag.Rule{
		ID: "import-setting", Severity: diag.Error,
		Purpose: "The project's settings allow what is imported, or can be added to from a new file.",
		Remedy:  "import edits none of your files: make that change, and import again",
	}
)

// Rules lists what this stage reports.
func Rules() []diag.Rule {
	return []diag.Rule{
		rulePlaceholder, ruleOldVersion, ruleRepeated, ruleDestination, ruleNothing, ruleNotKept, ruleSetting,
	}
}
