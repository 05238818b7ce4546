package live

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"
)

// mostWarnings is how many different warnings an explanation lists.
const mostWarnings = 8

// Event is as much of a Kubernetes Event as an explanation needs.
type Event struct {
	Metadata       struct{ CreationTimestamp time.Time } `json:"metadata"`
	InvolvedObject struct{ Kind, Name, UID string }      `json:"involvedObject"`
	Reason         string                                `json:"reason"`
	Message        string                                `json:"message"`
	Count          int                                   `json:"count"`
	LastTimestamp  time.Time                             `json:"lastTimestamp"`
}

// Crashes lists when servers of some GameServerSets went Unhealthy, or last had a container restarted, the earliest
// first and once for each server. It reads warning events, because a server that crashed is gone within a second.
func Crashes(warnings []Event, sets map[string]bool, after time.Time) []time.Time {
	servers := map[string]time.Time{}
	for _, e := range warnings {
		// A kubelet also says Unhealthy, of a pod that has missed one probe and may be well.
		failed := e.Reason == Unhealthy && e.InvolvedObject.Kind == "GameServer" ||
			e.Reason == "BackOff" && strings.Contains(e.Message, "restarting")
		if failed && e.LastTimestamp.After(after) && madeBy(sets, e.InvolvedObject.Name) {
			servers[e.InvolvedObject.Name] = e.LastTimestamp
		}
	}
	return slices.SortedFunc(maps.Values(servers), time.Time.Compare)
}

// Warnings folds the events of a Fleet and some of its GameServerSets into lines, the most frequent first.
// Servers and their pods are known by their set's name, because those that crashed are already gone.
func Warnings(events []Event, fleet string, sets map[string]bool) []string {
	times := map[string]int{}
	for _, e := range events {
		kind, name := e.InvolvedObject.Kind, e.InvolvedObject.Name
		message := e.Message
		switch {
		case kind == "Fleet" && name == fleet, kind == "GameServerSet" && sets[name]:
		case (kind == "GameServer" || kind == "Pod") && madeBy(sets, name):
			message = strings.ReplaceAll(message, name, "*")
		default:
			continue
		}
		times[fmt.Sprintf("%s %s: %s", kind, e.Reason, strings.Join(strings.Fields(message), " "))] += max(e.Count, 1)
	}
	lines := slices.SortedFunc(maps.Keys(times), func(a, b string) int {
		return cmp.Or(times[b]-times[a], cmp.Compare(a, b))
	})
	lines = lines[:min(len(lines), mostWarnings)]
	for i, line := range lines {
		lines[i] = fmt.Sprintf("event (%dx) %s", times[line], line)
	}
	return lines
}

// madeBy reports whether Kubernetes could have generated the name for a server of one of the sets.
func madeBy(sets map[string]bool, name string) bool {
	const longestPrefix = 58
	for set := range sets {
		prefix := (set + "-")[:min(len(set)+1, longestPrefix)]
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}
