package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// clue is one thing that the cluster says is wrong.
type clue struct {
	kind, namespace, name string
	reason, message       string
}

// Reasons of clues that are inferred here, and not read from the cluster.
const (
	reasonVerdict      = "Verdict"
	reasonCrashed      = "Crashed"
	reasonOOM          = "OutOfMemory"
	reasonUnbound      = "Unbound"
	reasonNeverReady   = "NeverReady"
	reasonIncompatible = "Incompatible"
)

func (c clue) String() string { return c.kind + " " + c.name + ": " + words(c.message) }

// clues lists the verdicts first, then the present states, then the warnings from newest to oldest.
func (e *Evidence) clues() []clue {
	clues := slices.Clone(e.verdicts)
	for _, node := range e.nodes.items {
		for _, c := range node.Status.Conditions {
			if c.Type != corev1.NodeReady && c.Status == corev1.ConditionTrue {
				clues = append(clues, clue{"Node", "", node.Name, string(c.Type), string(c.Type) + ": " + c.Message})
			}
		}
	}
	for _, pod := range e.unready {
		clues = append(clues, pod.clues(e.serverWaiting(&pod.Pod))...)
	}
	for _, event := range slices.Backward(e.events.items) {
		about := event.InvolvedObject
		killed := event.Reason == "Killing" // a failed liveness probe is told in a Normal event
		if about.Kind != "Node" && (event.Type == corev1.EventTypeWarning || killed) && !e.recovered(about) {
			clues = append(clues, clue{about.Kind, event.Namespace, about.Name, event.Reason, event.Message})
		}
	}
	return clues
}

// recovered reports whether an event is about a pod that has since come up, or
// that is gone with no crash seen, as those of an old build are. Such an event explains nothing.
func (e *Evidence) recovered(about corev1.ObjectReference) bool {
	if about.Kind != "Pod" || e.pods.err != nil {
		return false
	}
	return !slices.ContainsFunc(e.unready, func(p *podEvidence) bool {
		return p.Namespace == about.Namespace && p.Name == about.Name
	}) && !slices.ContainsFunc(e.events.items, func(event corev1.Event) bool {
		server := event.InvolvedObject
		return server.Kind == "GameServer" && event.Reason == "Unhealthy" && server.Namespace == about.Namespace &&
			server.Name == about.Name
	})
}

func (p *podEvidence) clues(serverWaiting bool) []clue {
	var clues []clue
	add := func(reason, message string) {
		clues = append(clues, clue{"Pod", p.Namespace, p.Name, reason, message})
	}
	if p.Status.Reason != "" {
		add(p.Status.Reason, p.Status.Message)
	}
	for _, c := range p.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			add(c.Reason, c.Message)
		}
	}
	for _, status := range statuses(&p.Pod) {
		if waiting := status.State.Waiting; waiting != nil {
			add(waiting.Reason, cmp.Or(waiting.Message, waiting.Reason+" "+status.Image))
		}
	}
	if container, end, crashed := lastCrash(&p.Pod); crashed && end.Reason == "OOMKilled" {
		add(reasonOOM, "container "+container+" was killed for using too much memory")
	} else if crashed {
		add(reasonCrashed, fmt.Sprintf("container %s exited with code %d", container, end.ExitCode))
	}
	for _, log := range p.logs {
		for line := range strings.Lines(log.Text) {
			if (clue{message: line}).says("the server could not find the requested resource (get ", "no matches for kind",
				"is not a valid feature gate") &&
				!strings.HasPrefix(line, notCollected) {
				add(reasonIncompatible, line)
			}
		}
	}
	if p.unbound {
		add(reasonUnbound,
			fmt.Sprintf("service account %q is not bound to the ClusterRole agones-sdk", p.Spec.ServiceAccountName))
	}
	if serverWaiting && p.Status.Phase == corev1.PodRunning && p.DeletionTimestamp == nil {
		add(reasonNeverReady, "it runs, but the game has not called the SDK's Ready()")
	}
	return clues
}
