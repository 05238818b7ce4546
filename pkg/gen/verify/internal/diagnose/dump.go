package diagnose

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetgen/pkg/gen/internal/agones"
)

// Dump returns the evidence as text.
func (e *Evidence) Dump() []Section {
	dump := []Section{e.nodes.section("nodes", describeNode), e.pods.section("pods", podRow)}
	if !apierrors.IsNotFound(e.servers.err) { // else Agones is not installed yet
		dump = append(dump, e.servers.section("game servers", serverRow))
	}
	dump = append(dump, e.events.section("events", eventRow))
	for _, pod := range e.unready {
		title := "pod " + pod.Namespace + "/" + pod.Name
		if pod.gone {
			title += ", as it was before it was replaced"
		}
		dump = append(append(dump, NewSection(title, describePod(&pod.Pod), nil)), pod.logs...)
	}
	return dump
}

func (p part[T]) section(title string, row func(*T) string) Section {
	var b strings.Builder
	table := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	for i := range p.items {
		_, _ = fmt.Fprintln(table, row(&p.items[i]))
	}
	_ = table.Flush()
	return NewSection(title, b.String(), p.err)
}

func describeNode(node *corev1.Node) string {
	lines := []string{
		strings.TrimSpace(node.Name + " " + node.Status.NodeInfo.KubeletVersion),
		"  capacity: " + quantities(node.Status.Capacity),
		"  allocatable: " + quantities(node.Status.Allocatable),
	}
	for _, taint := range node.Spec.Taints {
		lines = append(lines, "  taint: "+taint.ToString())
	}
	for _, c := range node.Status.Conditions {
		lines = append(lines, "  "+words(string(c.Type)+"="+string(c.Status), c.Reason, c.Message))
	}
	return strings.Join(lines, "\n")
}

func podRow(pod *corev1.Pod) string {
	state, up, restarts := cmp.Or(pod.Status.Reason, string(pod.Status.Phase)), 0, int32(0)
	for _, status := range pod.Status.ContainerStatuses {
		restarts += status.RestartCount
		if status.Ready {
			up++
		}
		if waiting := status.State.Waiting; waiting != nil {
			state = waiting.Reason
		}
	}
	return fmt.Sprintf("%s/%s\t%d/%d ready\t%s\t%d restarts", pod.Namespace, pod.Name, up, len(pod.Spec.Containers),
		state, restarts)
}

func serverRow(server *agones.GameServer) string {
	return fmt.Sprintf("%s/%s\t%s", server.Namespace, server.Name, server.Status.State)
}

func eventRow(event *corev1.Event) string {
	about := event.InvolvedObject
	return fmt.Sprintf("%s\t%s\t%s\t%s %s/%s: %s", lastSeen(*event).UTC().Format(time.TimeOnly),
		event.Type, event.Reason, about.Kind, event.Namespace, about.Name, words(event.Message))
}

// describePod leaves out the values of env, which may be secrets given on the command line.
func describePod(pod *corev1.Pod) string {
	lines := []string{
		"phase: " + words(string(pod.Status.Phase), pod.Status.Reason, pod.Status.Message),
		"node: " + cmp.Or(pod.Spec.NodeName, "none"),
		"service account: " + cmp.Or(pod.Spec.ServiceAccountName, "default"),
	}
	for _, c := range pod.Status.Conditions {
		lines = append(lines, words(string(c.Type)+"="+string(c.Status), c.Reason, c.Message))
	}
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		lines = append(lines, "container "+c.Name, "  image: "+c.Image,
			"  requests: "+quantities(c.Resources.Requests), "  limits: "+quantities(c.Resources.Limits))
		if command := slices.Concat(c.Command, c.Args); len(command) > 0 {
			lines = append(lines, fmt.Sprintf("  command and args: %q", command))
		}
		for _, port := range c.Ports {
			lines = append(lines, fmt.Sprintf("  port: %d/%s, host port %d", port.ContainerPort, port.Protocol, port.HostPort))
		}
		for _, status := range statuses(pod) {
			if status.Name == c.Name {
				lines = append(lines, "  state: "+describeState(status.State),
					"  last state: "+describeState(status.LastTerminationState), fmt.Sprint("  restarts: ", status.RestartCount))
			}
		}
	}
	return strings.Join(lines, "\n")
}

func describeState(state corev1.ContainerState) string {
	switch {
	case state.Waiting != nil:
		return words("waiting", state.Waiting.Reason, state.Waiting.Message)
	case state.Terminated != nil:
		return words(fmt.Sprint("exited with code ", state.Terminated.ExitCode), state.Terminated.Reason,
			state.Terminated.Message)
	case state.Running != nil:
		return "running"
	}
	return "none"
}

func quantities(list corev1.ResourceList) string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(list)) {
		quantity := list[name]
		pairs = append(pairs, string(name)+"="+quantity.String())
	}
	return cmp.Or(words(pairs...), "none")
}

// words joins texts on one line with single spaces.
func words(texts ...string) string {
	return strings.Join(strings.Fields(strings.Join(texts, " ")), " ")
}
