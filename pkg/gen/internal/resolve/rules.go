package resolve

import "fleetgen/pkg/gen/diag"

var (
	ruleUnknownName = diag.Rule{
		ID: "unknown-name", Severity: diag.Error,
		Purpose: "Every override, removal, pin and hold names something that exists.",
		Remedy:  "correct the name, or remove it",
	}
	ruleIncomplete = diag.Rule{
		ID: "incomplete", Severity: diag.Error,
		Purpose: "Once its layers are merged, every workload has what it cannot do without.",
		Remedy:  "set it in one of the layers",
	}
	ruleNamespace = diag.Rule{
		ID: "namespace-name", Severity: diag.Error,
		Purpose: "A default namespace fits in 63 characters.",
		Remedy:  "set namespace in the region, or shorten its name",
	}
	rulePassThrough = diag.Rule{
		ID: "pass-through", Severity: diag.Error,
		Purpose: "Fields that pass through, such as pod, are ones that Kubernetes or Agones has, with values of the right type.",
		Remedy:  "remove the field, or correct it",
	}
)

// Rules lists what this stage reports.
func Rules() []diag.Rule {
	return []diag.Rule{ruleUnknownName, ruleIncomplete, ruleNamespace, rulePassThrough}
}
