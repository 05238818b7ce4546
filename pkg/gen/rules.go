package gen

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/adopt"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/load"
	"fleetgen/pkg/gen/internal/outdir"
	"fleetgen/pkg/gen/internal/policy"
	"fleetgen/pkg/gen/internal/render"
	"fleetgen/pkg/gen/internal/resolve"
)

// RuleGroup is the rules of one part of fleetgen.
type RuleGroup struct {
	Title string
	Rules []diag.Rule
}

// RuleGroups lists every rule, in the order in which they run.
func RuleGroups() []RuleGroup {
	return []RuleGroup{
		{"Input", slices.Concat([]diag.Rule{ruleLimit}, load.Rules(), resolve.Rules())},
		{"Project", slices.Concat(policy.Rules(), render.Rules(), []diag.Rule{ruleCRDFolder, ruleGitPath, ruleSchemaCopy})},
		{"Objects", check.Rules()},
		{"Changes to out/", slices.Concat([]diag.Rule{ruleDropsFleet, ruleDropsReplicas}, outdir.Rules())},
		{"Day two", OperationRules()},
		{"Import", adopt.Rules()},
	}
}

// Rules lists every rule.
func Rules() []diag.Rule {
	var all []diag.Rule
	for _, group := range RuleGroups() {
		all = append(all, group.Rules...)
	}
	return all
}
