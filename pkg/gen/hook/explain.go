package hook

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"fleetgen/pkg/gen/internal/cluster/live"
)

// explain says why the new build is not up. If it cannot read something, it notes the error and goes on.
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
	return append(notes, live.Warnings(events, r.fleet.Name, r.current.sets)...)
}

// states has one line for each state that servers of the new build are stuck in.
func (r rollout) states(servers []live.Server) []string {
	names := map[string][]string{}
	for _, s := range servers {
		if r.current.sets[s.Set()] && live.Meaning(s.State()) != "" {
			names[s.State()] = append(names[s.State()], s.Metadata.Name)
		}
	}
	var lines []string
	for _, state := range slices.Sorted(maps.Keys(names)) {
		lines = append(lines, fmt.Sprintf("%s %s, such as %s: %s",
			count(len(names[state]), "server"), state, names[state][0], live.Meaning(state)))
	}
	return lines
}
