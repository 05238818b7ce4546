package load

import "fleetgen/pkg/gen/diag"

var (
	ruleSyntax = diag.Rule{
		ID: "input-syntax", Severity: diag.Error,
		Purpose: "Every file in regions/ is CUE of package regions, YAML or JSON.",
		Remedy:  "correct the syntax at this place",
	}
	ruleUnread = diag.Rule{
		ID: "input-unread", Severity: diag.Error,
		Purpose: "No input is left out because of its file's name or folder.",
		Remedy: "move the file into regions/ itself, under a name that does not start with _; " +
			"keep a config's files outside regions/",
	}
	ruleEvaluation = diag.Rule{
		ID: "input-evaluation", Severity: diag.Error,
		Purpose: "The project's own CUE, with its references and policies, evaluates to concrete values.",
		Remedy:  "correct the value, or the constraint that it breaks",
	}
	ruleEmbed = diag.Rule{
		ID: "embedded-file", Severity: diag.Error,
		Purpose: "A file that @embed names is inside the project, and is the same in every clone.",
		Remedy:  "keep the file itself in the project, and in git",
	}
	ruleDepth = diag.Rule{
		ID: "input-depth", Severity: diag.Error,
		Purpose: "Values nest no deeper than the limit.",
		Remedy:  "flatten the value, or raise --max-depth",
	}
	ruleUnknownField = diag.Rule{
		ID: "input-field", Severity: diag.Error,
		Purpose: "Every field of the input is in the schema.",
		Remedy:  "remove it; a helper of your own takes a name that starts with _",
	}
	ruleValue = diag.Rule{
		ID: diag.InputValue, Severity: diag.Error,
		Purpose: "Every value has the type and the bounds that the schema gives it.",
		Remedy:  "correct the value",
	}
	ruleRequired = diag.Rule{
		ID: "input-required", Severity: diag.Error,
		Purpose: "Every field that the schema requires is set.",
		Remedy:  "add the field",
	}
	rulePattern = diag.Rule{
		ID: "pattern-misses", Severity: diag.Error,
		Purpose: "A pattern that sets values, such as fleets: [string]: …, misses nothing that its layer inherits.",
		Remedy:  "write allFleets: … in place of fleets: [string]: …, or name the inherited fleets beside the pattern",
	}
	rulePolicy = diag.Rule{
		ID: "policy", Severity: diag.Error,
		Purpose: "Every entry of #Policies names fields and environments that exist. " +
			"A breach of the policy NAME has the rule policy/NAME, which a project may waive.",
		Remedy: "write it as #Policies: NAME: {environment?: …, fleet?: {…}, service?: {…}}",
	}
	ruleHidden = diag.Rule{
		ID: "hidden-field", Severity: diag.Warning,
		Purpose: "No setting is lost to a leading underscore, which hides a field from fleetgen.",
		Remedy:  "remove the underscore, or the field",
	}
	ruleRegionFile = diag.Rule{
		ID: "region-file", Severity: diag.Error,
		Purpose: "A file named after a region sets only that region, so that an edit to it reaches no other.",
		Remedy:  "move this into the region, or into a file that is not named after a region",
	}
)

// Rules lists what this stage reports.
func Rules() []diag.Rule {
	return []diag.Rule{
		ruleSyntax, ruleUnread, ruleEvaluation, ruleDepth, ruleUnknownField, ruleValue, ruleRequired,
		ruleEmbed, rulePattern, rulePolicy, ruleHidden, ruleRegionFile,
	}
}
