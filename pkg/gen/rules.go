package gen

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/check/rulebooks"
	"fleetgen/pkg/gen/internal/deployed/guard"
	"fleetgen/pkg/gen/internal/deployed/outdir"
	"fleetgen/pkg/gen/internal/input/configs"
	"fleetgen/pkg/gen/internal/input/load"
	"fleetgen/pkg/gen/internal/input/policy"
	"fleetgen/pkg/gen/internal/input/resolve"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/render"
	"fleetgen/pkg/gen/internal/source"
)

// RuleGroup is the rules of one part of fleetgen.
type RuleGroup struct {
	Title string
	Rules []diag.Rule
}

// RuleGroups lists the pipeline's rules, in the order in which they run.
func RuleGroups() []RuleGroup {
	return []RuleGroup{
		{"Input", slices.Concat([]diag.Rule{diag.LimitRule}, load.Rules(), resolve.Rules(), configs.Rules())},
		{"Revisions", append(revision.Rules(), ruleWaiting, ruleFirstRevision)},
		{"Project", slices.Concat(policy.Rules(), render.Rules(),
			[]diag.Rule{ruleCRDFolder, ruleGitPath, ruleGitURL, ruleSchemaCopy})},
		{"Objects", slices.Concat(source.Rules(), rulebooks.Rules())},
		{"Changes to out/", slices.Concat(guard.Rules(), []diag.Rule{ruleBreaksHold, ruleNoHistory}, outdir.Rules())},
	}
}

// Rules lists the pipeline's rules. A command's own rules are in its package.
func Rules() []diag.Rule {
	var all []diag.Rule
	for _, group := range RuleGroups() {
		all = append(all, group.Rules...)
	}
	return all
}

// buildRules lists the rules that a build runs: all but those about changes to out/, which are the last group.
func buildRules() []diag.Rule {
	groups, all := RuleGroups(), Rules()
	return all[:len(all)-len(groups[len(groups)-1].Rules)]
}

// CommandRules lists the rules that several commands share.
func CommandRules() []diag.Rule {
	return []diag.Rule{lookup.Rule, ruleEditByHand, ruleSyncWindow, ruleHiddenEdit}
}
