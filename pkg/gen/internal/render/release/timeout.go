package release

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/tree"
)

var ruleSyncTimeout = diag.Rule{
	ID: "sync-timeout", Severity: diag.Error,
	Purpose: "The sync timeout outlasts a sync's deadlines and pauses. " +
		"Argo CD does not retry a sync that it has timed out.",
	Remedy: "raise it, or remove it: each step that fleetgen adds has a deadline of its own",
}

// waits holds the longest deadline or pause at each step of one sync, in seconds.
type waits map[syncStep]int64

func (w waits) add(step syncStep, seconds int64) { w[step] = max(w[step], seconds) }

func (w waits) total() (seconds int64) {
	for _, longest := range w {
		seconds += longest
	}
	return seconds
}

func waitsOf(o *Order) waits {
	w, project, c := waits{}, o.folder.Project, o.folder.Cluster
	if len(o.onTrial) > 0 {
		w.add(o.trialStep(), wholeSeconds(trialTime(o.onTrial)+hookSlack))
	}
	for _, f := range c.Fleets {
		if project.Drains(f) {
			w.add(drainStep(f), wholeSeconds(f.Drain.GracePeriod()+hookSlack))
		}
		if project.Verifies(f) {
			w.add(checkStep(), wholeSeconds(f.VerifyDeadline()+hookSlack))
		}
	}
	for _, s := range c.Services {
		if s.Rollout != nil {
			w.add(syncStep{syncPhase, s.SyncWave}, rolloutWait(s.Rollout))
		} else {
			w.add(syncStep{syncPhase, s.SyncWave}, orZero(s.Deployment.ProgressDeadlineSeconds))
		}
	}
	for _, o := range c.Objects {
		annotations := o.Source.Get("metadata", "annotations")
		step := syncStep{cmp.Or(annotations.Str(argocd.HookAnnotation), syncPhase), c.SyncWaves.Services}
		if wave, err := strconv.Atoi(annotations.Str(argocd.WaveAnnotation)); err == nil {
			step.wave = wave
		}
		w.add(step, objectWait(o.Source))
	}
	return w
}

// objectWait reads the deadline of a Job or a Deployment, or the pauses of a Rollout.
// Validation reports what does not decode.
func objectWait(object *tree.Node) int64 {
	if object.Str("kind") == "Rollout" && object.Has("spec") {
		var spec rollouts.RolloutSpec
		tree.Decode(object.Get("spec"), &spec)
		return rolloutWait(&spec)
	}
	deadline := cmp.Or(object.Str("spec", "activeDeadlineSeconds"), object.Str("spec", "progressDeadlineSeconds"))
	seconds, _ := strconv.ParseInt(deadline, 10, 32)
	return seconds
}

// rolloutWait leaves out a pause that waits for a person, which no timeout can allow for.
func rolloutWait(spec *rollouts.RolloutSpec) int64 {
	seconds := orZero(spec.ProgressDeadlineSeconds)
	if blueGreen := spec.Strategy.BlueGreen; blueGreen != nil {
		seconds += int64(blueGreen.AutoPromotionSeconds)
	}
	if canary := spec.Strategy.Canary; canary != nil {
		for _, step := range canary.Steps {
			if step.Pause != nil && step.Pause.Duration != nil {
				seconds += pauseSeconds(step.Pause.Duration.String())
			}
			if step.Experiment != nil {
				seconds += pauseSeconds(step.Experiment.Duration)
			}
		}
	}
	return seconds
}

// pauseSeconds reads a duration, in which a bare number counts seconds.
func pauseSeconds(text string) int64 {
	if seconds, err := strconv.ParseInt(text, 10, 32); err == nil {
		return max(seconds, 0)
	}
	d, _ := time.ParseDuration(text)
	return max(wholeSeconds(d), 0)
}

func orZero(seconds *int32) int64 {
	if seconds == nil {
		return 0
	}
	return int64(*seconds)
}

func (c *cluster) checkSyncTimeout() {
	chosen := c.Project.ArgoCD.SyncTimeout
	if chosen == nil {
		return
	}
	if total := waitsOf(c.Order).total(); wholeSeconds(chosen.Duration) <= total {
		c.Report(ruleSyncTimeout, c.Project.Input.Get("project", "argocd", "syncTimeout"),
			fmt.Sprintf("a sync's deadlines and pauses alone take up to %s", time.Duration(total)*time.Second))
	}
}
