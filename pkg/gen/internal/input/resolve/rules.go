package resolve

import "fleetgen/pkg/gen/diag"

var (
	ruleUnknownName = diag.Rule{
		ID: "unknown-name", Severity: diag.Error,
		Purpose: "Every override, removal, pin and hold names something that exists.",
		Remedy:  "correct the name, or remove it",
	}
	ruleIncomplete = diag.Rule{
		ID: diag.Incomplete, Severity: diag.Error,
		Purpose: "Once its layers are merged, every workload has what it cannot do without.",
		Remedy:  "set it in one of the layers",
	}
	ruleExtends = diag.Rule{
		ID: "extends-cycle", Severity: diag.Error,
		Purpose: "No fleet extends itself, directly or through other fleets.",
		Remedy:  "remove extends from the fleet that the others should start from",
	}
	ruleScheduleCeiling = diag.Rule{
		ID: "schedule-ceiling", Severity: diag.Error,
		Purpose: "Raising an autoscaler's ceiling leaves no inherited schedule that would lower it again.",
		Remedy:  "set the schedule's ceiling in the same layer, or set it to null so that it follows the autoscaler's",
	}
	ruleHiddenByScale = diag.Rule{
		ID: "hidden-by-scale", Severity: diag.Warning,
		Purpose: "Whoever edits a size is told when an earlier `fleetgen scale` overrides the edit.",
		Remedy:  "run `fleetgen scale` with --reset, or with the new number",
	}
	ruleNamespace = diag.Rule{
		ID: "namespace-name", Severity: diag.Error,
		Purpose: "A default namespace fits in 63 characters.",
		Remedy:  "set namespace in the region, or shorten its name",
	}
	rulePassThrough = diag.Rule{
		ID: "pass-through", Severity: diag.Error,
		Purpose: "Fields that pass through, such as pod, exist in Kubernetes or Agones and have the right type.",
		Remedy:  "remove the field, or correct it",
	}
)

// Rules lists what this stage reports.
func Rules() []diag.Rule {
	return []diag.Rule{
		ruleUnknownName, ruleIncomplete, ruleExtends, ruleScheduleCeiling, ruleFailover, ruleNamespace, rulePassThrough,
		ruleHiddenByScale,
	}
}
