package argorules

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// The phases of a sync, in order. afterSync also stands for hooks that run on failure or deletion, or never.
const (
	preSync = iota
	duringSync
	afterSync
)

// syncStep is when Argo CD first applies an object.
type syncStep struct{ phase, wave int }

func stepOf(o *manifest.Object) syncStep {
	wave, _ := strconv.Atoi(cmp.Or(o.Annotation(argocd.WaveAnnotation), o.Annotation("helm.sh/hook-weight")))
	if !isHook(o) {
		return syncStep{duringSync, wave}
	}
	hooks := argocd.Options(o.Annotation(hookAnnotation(o)))
	switch {
	case slices.Contains(hooks, "PreSync"), slices.Contains(hooks, "pre-install"), slices.Contains(hooks, "pre-upgrade"):
		return syncStep{preSync, wave}
	case slices.Contains(hooks, "Sync"):
		return syncStep{duringSync, wave}
	}
	return syncStep{afterSync, wave}
}

func (s syncStep) before(other syncStep) bool {
	return cmp.Or(s.phase-other.phase, cmp.Compare(s.wave, other.wave)) < 0
}

func (s syncStep) String() string {
	return fmt.Sprintf([...]string{"wave %d of PreSync", "wave %d", "wave %d after the sync"}[s.phase], s.wave)
}

// syncOrder reports each object that Argo CD would wait for, although it needs something that is applied later.
func syncOrder(c *check.Run, objects []*manifest.Object, use func(*manifest.Object)) {
	made := map[manifest.Resource]syncStep{}
	trials := map[string]syncStep{}
	steps := map[*manifest.Object]syncStep{}
	var waiting []*manifest.Object
	for _, o := range objects {
		steps[o] = stepOf(o)
		// Argo CD does not wait for the pods of a CronJob. A release's own Jobs follow the waves of their fleets.
		if o.Kind != "CronJob" && !o.Role.InRelease() {
			waiting = append(waiting, o)
		}
		if o.IsTrial() {
			trials[o.Fleet] = steps[o]
		}
		for _, resource := range manifest.Provides(o) {
			if earlier, ok := made[resource]; !ok || steps[o].before(earlier) {
				made[resource] = steps[o]
			}
		}
	}
	// All trials run together, ahead of the earliest fleet. So if that fleet is too early, it alone is to blame.
	var blamed *syncStep
	slices.SortStableFunc(waiting, func(a, b *manifest.Object) int { return cmp.Compare(steps[a].wave, steps[b].wave) })
	for _, o := range waiting {
		what, step := "this syncs", steps[o]
		if trial, onTrial := trials[o.Name]; onTrial && o.RunsServers() && (blamed == nil || *blamed == step) {
			what, step = "the fleet's trial runs", trial
		}
		for _, need := range manifest.Needs(o) {
			later, defined := made[need.Resource]
			if !defined || need.Optional || !step.before(later) {
				continue
			}
			at, remedy := tree.Path{"metadata", "annotations", argocd.WaveAnnotation}, ""
			if step.phase < later.phase && isHook(o) {
				at[2] = hookAnnotation(o)
				remedy = fmt.Sprintf("make this a Sync hook in a wave after %d, or make what it needs an earlier hook", later.wave)
			}
			if step != steps[o] {
				blamed = new(steps[o])
			}
			when := later.String()
			if step.phase == preSync && later.phase == duringSync {
				when += " of the sync itself"
			}
			use(o)
			c.Report(*c.Rule, at, need.Path).ErrorIf(c.Set.Generated).Fix(remedy).
				Say("%s in %s, but needs %s, which is made only in %s", what, step, need.Resource, when)
			break
		}
	}
}
