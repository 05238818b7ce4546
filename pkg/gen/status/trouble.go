package status

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
)

// crashWindow is how far back a fleet's crashes are counted.
const crashWindow = 5 * time.Minute

// notFound matches what a kubelet says of a config or a secret that a pod lacks.
var notFound = regexp.MustCompile(
	`(secret|configmap) "[^"]+" not found|couldn't find key \S+ in (Secret|ConfigMap) \S+`)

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

// troubled notes the workload's first trouble. An empty cause means that the workload does not have this trouble.
func (w *Workload) troubled(trouble, cause string) {
	if cause != "" && w.Trouble == "" {
		w.Trouble, w.Cause = trouble, cause
		if w.State == Current {
			w.State, w.Reason = Degraded, trouble+": "+cause
		}
	}
}

// findFleetTrouble looks at the template that the Fleet has now, which is not the wanted one if the Fleet is behind.
func (c *causes) findFleetTrouble(w *Workload, t tally, needs []manifest.Resource) {
	if t.size == 0 {
		return
	}
	running := c.snapshot.count(w.Name, c.snapshot.fleets[w.Name].Spec.Template)
	details := append(running.stalls(), live.Warnings(c.warnings(), w.Name, running.sets)...)
	if running.digest == t.digest {
		w.troubled(MissingConfig, c.missing(needs))
	}
	if w.State != Current { // events outlive their cause by an hour
		w.troubled(MissingConfig, notFound.FindString(strings.Join(details, " ")))
	}
	crashes := live.Crashes(c.warnings(), running.sets, time.Now().Add(-crashWindow))
	if looping(crashes, t.size-t.busy+running.states[live.Allocated]) {
		w.troubled(CrashLoop, fmt.Sprintf("%d servers have failed in %.0f minutes", len(crashes), crashWindow.Minutes()))
	}
	switch full := fmt.Sprintf("all %d servers are in use", t.busy); {
	case w.Ready > 0:
	case t.busy < t.size:
		w.troubled(NoReadyServer, fmt.Sprintf("its size is %d, with %d in use; %s",
			t.size, t.busy, cmp.Or(cmp.Or(details...), "Agones has started no other")))
	case w.AtCeiling:
		w.troubled(NoReadyServer, full+", and the autoscaler is at its ceiling")
		w.Command = cmp.Or(w.Command, "fleetgen scale "+w.Name+" --region "+c.cluster.Region+" --max N")
	case !t.byCapacity:
		w.troubled(NoReadyServer, full+", and the Fleet's size allows no more")
	}
	if w.Trouble != "" && w.Details == nil {
		w.Details = details
	}
}

// looping reports whether a template with places for so many servers keeps losing them. The crashes are in order.
// A lost node ends its servers all at once, so failures that all came together are no loop.
func looping(crashes []time.Time, places int) bool {
	together := 0
	for i, first := 0, 0; i < len(crashes); i++ {
		for crashes[i].Sub(crashes[first]) > nodeLossWithin {
			first++
		}
		together = max(together, i-first+1)
	}
	return len(crashes) > places && len(crashes)-together >= fewestFailures
}

func (c *causes) findServiceTrouble(w *Workload, want wantedService) {
	have := c.snapshot.services[want.kind+"/"+want.Name]
	if have == nil || have.size() == 0 {
		return
	}
	if w.State != Behind {
		w.troubled(MissingConfig, c.missing(want.needs))
	}
	if w.State == Current {
		return
	}
	pods := kube.Core("pods", c.cluster.Namespace)
	pods.Labels = metav1.FormatLabelSelector(have.Spec.Selector)
	_ = kube.Each(c.ctx, c.cluster.client, pods, func(pod corev1.Pod) {
		for _, s := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
			waiting := cmp.Or(s.State.Waiting, &corev1.ContainerStateWaiting{})
			w.troubled(MissingConfig, notFound.FindString(waiting.Message))
			// A kubelet shows a container as terminated for part of each back-off, and a sidecar for all of it.
			end := s.State.Terminated
			failedAgain := end != nil && end.ExitCode != 0 && s.RestartCount > 1 && pod.DeletionTimestamp == nil &&
				pod.Status.Phase != corev1.PodFailed
			if (waiting.Reason == "CrashLoopBackOff" || failedAgain) && w.Trouble == "" {
				w.troubled(CrashLoop, fmt.Sprintf("%s of the pod %s has restarted %d times", s.Name, pod.Name, s.RestartCount))
				w.Command = c.kubectl("logs", pod.Name, "-c", s.Name, "--previous")
				if failedAgain { // the run that failed is still the current one
					w.Command = c.kubectl("logs", pod.Name, "-c", s.Name)
				}
			}
		}
		for _, e := range c.warnings() {
			if e.InvolvedObject.Name == pod.Name && pod.Status.Phase == corev1.PodPending {
				w.troubled(MissingConfig, notFound.FindString(e.Message))
			}
		}
	})
}

// missing says which of some configs and secrets the cluster lacks, or returns "". It reads only their names.
// Few accounts may list Secrets, and for the others a missing one shows once a pod fails to start.
func (c *causes) missing(needs []manifest.Resource) string {
	for _, need := range needs {
		names, read := c.names[need.Kind]
		if !read {
			resource := kube.Core(strings.ToLower(need.Kind)+"s", c.cluster.Namespace)
			resource.MetadataOnly, names = true, map[string]bool{}
			err := kube.Each(c.ctx, c.cluster.client, resource, func(o metav1.PartialObjectMetadata) { names[o.Name] = true })
			if err != nil {
				names = nil
			}
			c.names[need.Kind] = names
		}
		if names != nil && !names[need.Name] {
			return fmt.Sprintf("the cluster has no %s, so no new pod can start", need)
		}
	}
	return ""
}
