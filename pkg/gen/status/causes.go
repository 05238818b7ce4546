package status

import (
	"context"
	"slices"
	"sync"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
)

// causes finds out why a fleet is not current. What it cannot read does not change the fleet's state.
type causes struct {
	ctx      context.Context
	cluster  *cluster
	snapshot *snapshot
	// warnings reads the namespace's warning events, once and only if some fleet needs them.
	warnings func() []live.Event
	// names holds the names of the ConfigMaps and of the Secrets, once they have been read.
	names map[string]map[string]bool
}

func newCauses(ctx context.Context, c *cluster, s *snapshot) *causes {
	return &causes{ctx, c, s, sync.OnceValue(func() []live.Event {
		resource := kube.Core("events", c.Namespace)
		resource.Fields = "type=Warning"
		events, _ := kube.List[live.Event](ctx, c.client, resource)
		return events
	}), map[string]map[string]bool{}}
}

// explain adds the causes that are found in a fleet's trial, in its servers and in the check after the sync.
func (c *causes) explain(w *Workload, t tally) {
	switch w.State {
	case Behind, Missing:
		c.explainTrial(w, t.digest)
	case Rolling:
		w.Details = append(t.stalls(), live.Warnings(c.warnings(), w.Name, t.sets)...)
		// The check has one name for every release, so a failure from before this build's set is an older build's.
		check := c.snapshot.jobs[manifest.Suffixed(w.Name, "-verify")]
		failure := condition(check, batchv1.JobFailed)
		if failure != nil && slices.ContainsFunc(c.snapshot.sets[w.Name], func(set *agones.GameServerSet) bool {
			return t.sets[set.Name] && !check.CreationTimestamp.Before(&set.CreationTimestamp)
		}) {
			w.Failed, w.Reason = true, "the check after the sync failed: "+w.Reason
			w.Command = c.kubectl("logs", "job/"+check.Name)
		}
	}
}

// condition returns a Job's condition of that type if it is true. The Job may be nil.
func condition(job *batchv1.Job, kind batchv1.JobConditionType) *batchv1.JobCondition {
	if job == nil {
		return nil
	}
	for _, c := range job.Status.Conditions {
		if c.Type == kind && c.Status == corev1.ConditionTrue {
			return &c
		}
	}
	return nil
}
