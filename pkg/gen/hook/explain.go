package hook

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// mostWarnings is how many different warnings a failure lists.
const mostWarnings = 8

// event is as much of a Kubernetes Event as an explanation needs.
type event struct {
	InvolvedObject struct{ Kind, Name string } `json:"involvedObject"`
	Reason         string                      `json:"reason"`
	Message        string                      `json:"message"`
	Count          int                         `json:"count"`
}

// explain says why the new build is not up. What it cannot read does not change the verdict.
func (s *session) explain(ctx context.Context, r rollout) []string {
	if r.fleet == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, 30*time.Second)
	defer cancel()
	notes := []string{
		fmt.Sprintf("new build: %d wanted, %d Ready, %d in use", r.current.wanted, r.current.ready, r.current.busy),
		fmt.Sprintf("old builds: %d Ready, %d in use", r.old.ready, r.old.busy),
	}
	if servers, err := s.api.listServers(ctx); err != nil {
		notes = append(notes, err.Error())
	} else {
		notes = append(notes, r.states(servers)...)
	}
	events, err := s.api.listWarnings(ctx)
	if err != nil {
		return append(notes, err.Error())
	}
	return append(notes, r.warnings(events)...)
}

// states has one line for each state that servers of the new build are stuck in.
func (r rollout) states(servers []server) []string {
	names := map[string][]string{}
	for _, s := range servers {
		if r.current.sets[s.set()] && meaning(s.state()) != "" {
			names[s.state()] = append(names[s.state()], s.Metadata.Name)
		}
	}
	var lines []string
	for _, state := range slices.Sorted(maps.Keys(names)) {
		lines = append(lines, fmt.Sprintf("%s %s, such as %s: %s", count(len(names[state]), "server"), state, names[state][0], meaning(state)))
	}
	return lines
}

// meaning is empty for a server that is up.
func meaning(state string) string {
	switch state {
	case "PortAllocation", "Creating", "RequestReady":
		return "waiting for the Agones controller"
	case "Starting":
		return "the pod has no node; look for a lack of room, of free ports or of matching nodes"
	case "Scheduled":
		return "the pod has a node, but the game has not called Ready; look at the image pull, the game's log and the SDK account's binding"
	case "Unhealthy":
		return "the game crashed or missed its health pings"
	case "Shutdown":
		return "the game exited or was removed"
	case "Error":
		return "the pod was refused"
	}
	return ""
}

// warnings folds the events of the Fleet and its new build, the most frequent first. Servers and
// their pods are known by their set's name, because those that crashed are already gone.
func (r rollout) warnings(events []event) []string {
	times := map[string]int{}
	for _, e := range events {
		kind, name := e.InvolvedObject.Kind, e.InvolvedObject.Name
		message := e.Message
		switch {
		case kind == "Fleet" && name == r.fleet.Name, kind == "GameServerSet" && r.current.sets[name]:
		case (kind == "GameServer" || kind == "Pod") && r.current.made(name):
			message = strings.ReplaceAll(message, name, "*")
		default:
			continue
		}
		times[fmt.Sprintf("%s %s: %s", kind, e.Reason, strings.Join(strings.Fields(message), " "))] += max(e.Count, 1)
	}
	lines := slices.SortedFunc(maps.Keys(times), func(a, b string) int { return cmp.Or(times[b]-times[a], cmp.Compare(a, b)) })
	lines = lines[:min(len(lines), mostWarnings)]
	for i, line := range lines {
		lines[i] = fmt.Sprintf("event (%dx) %s", times[line], line)
	}
	return lines
}

// made reports whether Kubernetes could have generated the name for a server of this build.
func (b build) made(name string) bool {
	const longestPrefix = 58
	for set := range b.sets {
		prefix := (set + "-")[:min(len(set)+1, longestPrefix)]
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
