// Package diagnose collects a failed cluster's state and names the likeliest cause.
package diagnose

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
)

const (
	partTimeout  = 15 * time.Second
	logLines     = "100"
	maxRecorded  = 8
	notCollected = "not collected: "
)

// part is a list, or why it could not be read.
type part[T any] struct {
	items []T
	err   error
}

func readPart[T any](ctx context.Context, client *kube.Client, r kube.Resource) part[T] {
	if client == nil {
		return part[T]{err: errors.New("there is no connection to a cluster")}
	}
	ctx, cancel := context.WithTimeout(ctx, partTimeout)
	defer cancel()
	items, err := kube.List[T](ctx, client, r)
	return part[T]{items, err}
}

// Evidence is a cluster's state at a failure.
type Evidence struct {
	nodes    part[corev1.Node]
	pods     part[corev1.Pod]
	events   part[corev1.Event]
	servers  part[agones.GameServer]
	unready  []*podEvidence
	verdicts []clue
}

// AddVerdict adds the reason why a server failed to stay up, in the words of package trial.
func (e *Evidence) AddVerdict(namespace, server, reason string) {
	e.verdicts = append(e.verdicts, clue{"GameServer", namespace, server, reasonVerdict, reason})
}

// podEvidence is one unready pod.
type podEvidence struct {
	corev1.Pod
	logs []Section
	// gone marks a pod that was seen during a wait and has been replaced since.
	gone bool
	// unbound marks a game server's pod whose account lacks the SDK's role.
	unbound bool
}

// CrashRecord keeps the pods that crash during a wait. Agones replaces a crashed
// server within seconds, and its logs would be lost by the time the wait runs out.
type CrashRecord struct{ crashed []*podEvidence }

// Look records the crashed pods of a namespace that it has not yet seen. It returns the name of a pod that keeps
// crashing. While another pod is still starting it returns "", because the crashing pod may need that other pod.
func (w *CrashRecord) Look(ctx context.Context, client *kube.Client, namespace string) (looping string) {
	pods, _ := kube.List[corev1.Pod](ctx, client, kube.Core("pods", namespace))
	starting := false
	for _, pod := range pods {
		_, _, crashed := lastCrash(&pod)
		starting = starting || !crashed && !ready(&pod)
		if crashed && !ready(&pod) && slices.ContainsFunc(statuses(&pod), keepsCrashing) {
			looping = pod.Name
		}
		seen := slices.ContainsFunc(w.crashed, func(p *podEvidence) bool { return p.UID == pod.UID })
		if crashed && !ready(&pod) && !seen && len(w.crashed) < maxRecorded {
			evidence := &podEvidence{Pod: pod, gone: true}
			evidence.read(ctx, client)
			w.crashed = append(w.crashed, evidence)
		}
	}
	if starting {
		return ""
	}
	return looping
}

// keepsCrashing reports whether a container has failed four times, which takes half a minute or more.
func keepsCrashing(status corev1.ContainerStatus) bool {
	return status.RestartCount >= 3 && status.State.Running == nil && !status.Ready &&
		(status.State.Terminated == nil || status.State.Terminated.ExitCode != 0)
}

// Collect reads every part on its own, so that one which fails hides no other.
// It goes on after ctx is cancelled. A nil client is a cluster that never came up.
func Collect(ctx context.Context, client *kube.Client, crashes *CrashRecord) *Evidence {
	ctx = context.WithoutCancel(ctx)
	e := &Evidence{}
	servers := kube.Resource{APIVersion: agones.Version, Plural: "gameservers"}
	var group sync.WaitGroup
	group.Go(func() { e.nodes = readPart[corev1.Node](ctx, client, kube.Core("nodes", "")) })
	group.Go(func() { e.pods = readPart[corev1.Pod](ctx, client, kube.Core("pods", "")) })
	group.Go(func() { e.events = readPart[corev1.Event](ctx, client, kube.Core("events", "")) })
	group.Go(func() { e.servers = readPart[agones.GameServer](ctx, client, servers) })
	group.Wait()
	slices.SortStableFunc(e.events.items, func(a, b corev1.Event) int { return lastSeen(a).Compare(lastSeen(b)) })

	for _, pod := range e.pods.items {
		if !ready(&pod) || e.serverWaiting(&pod) {
			evidence := &podEvidence{Pod: pod}
			group.Go(func() { evidence.read(ctx, client) })
			e.unready = append(e.unready, evidence)
		}
	}
	group.Wait()
	for _, crashed := range crashes.crashed {
		if !slices.ContainsFunc(e.pods.items, func(p corev1.Pod) bool { return p.UID == crashed.UID }) {
			e.unready = append(e.unready, crashed)
		}
	}
	return e
}

// serverWaiting reports whether pod belongs to a GameServer that is not up. Kubernetes may well call such a pod ready.
func (e *Evidence) serverWaiting(pod *corev1.Pod) bool {
	return slices.ContainsFunc(e.servers.items, func(s agones.GameServer) bool {
		return s.Namespace == pod.Namespace && s.Name == pod.Name &&
			!slices.Contains([]string{"Ready", "Allocated", "Reserved"}, s.Status.State)
	})
}

// read gets the present and the previous log of each container, and a game server's rights.
func (p *podEvidence) read(ctx context.Context, client *kube.Client) {
	ctx, cancel := context.WithTimeout(ctx, partTimeout)
	defer cancel()
	containers := slices.Concat(p.Spec.InitContainers, p.Spec.Containers)
	p.logs = make([]Section, 2*len(containers))
	var group sync.WaitGroup
	for i := range p.logs {
		group.Go(func() { p.logs[i] = p.readLog(ctx, client, containers[i/2].Name, i%2 == 1) })
	}
	if p.Labels["agones.dev/role"] == "gameserver" {
		allowed, err := CanRunSDK(ctx, client, p.Namespace, p.Spec.ServiceAccountName)
		p.unbound = err == nil && !allowed
	}
	group.Wait()
}

func (p *podEvidence) readLog(ctx context.Context, client *kube.Client, container string, previous bool) Section {
	query, title := url.Values{"container": {container}, "tailLines": {logLines}}, "log"
	if previous {
		query.Set("previous", "true")
		title = "previous log"
	}
	data, err := client.Do(ctx, kube.Request{
		Verb: "GET", Path: kube.Core("pods", p.Namespace).Path(p.Name, "log"), Query: query,
	})
	return NewSection(fmt.Sprintf("%s of %s/%s, container %s", title, p.Namespace, p.Name, container), string(data), err)
}

// NewSection makes a part of the dump from what was read, or from why it was not.
func NewSection(title, text string, err error) Section {
	if err != nil {
		text = notCollected + err.Error()
	}
	return Section{Title: title, Text: cmp.Or(text, "none")}
}

func ready(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded ||
		slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		})
}

func statuses(pod *corev1.Pod) []corev1.ContainerStatus {
	return slices.Concat(pod.Status.ContainerStatuses, pod.Status.InitContainerStatuses)
}

// lastCrash finds a container that has failed. Containers that are killed with their pod do not count.
func lastCrash(pod *corev1.Pod) (container string, end *corev1.ContainerStateTerminated, found bool) {
	for _, status := range statuses(pod) {
		end := cmp.Or(status.State.Terminated, status.LastTerminationState.Terminated)
		if end == nil {
			continue
		}
		signalled := (end.ExitCode == 137 || end.ExitCode == 143) && end.Reason != "OOMKilled"
		looping := status.State.Waiting != nil && status.State.Waiting.Reason == "CrashLoopBackOff"
		if looping || end.ExitCode != 0 && (pod.DeletionTimestamp == nil || !signalled) {
			return status.Name, end, true
		}
	}
	return "", nil, false
}

func lastSeen(e corev1.Event) time.Time {
	if e.LastTimestamp.IsZero() {
		return cmp.Or(e.EventTime.Time, e.CreationTimestamp.Time)
	}
	return e.LastTimestamp.Time
}
