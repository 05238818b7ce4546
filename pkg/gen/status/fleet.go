package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
)

// wantedFleet is a Fleet of out/ with its autoscaler, which may be nil.
type wantedFleet struct {
	fleet      *agones.Fleet
	autoscaler *agones.FleetAutoscaler
	needs      []manifest.Resource
}

// tally counts a Fleet's servers by build. The Fleet's own status adds up every build, so it is not used.
type tally struct {
	// digest is that of the wanted template.
	digest string
	builds []Build
	// sets holds the names of the sets that have the wanted template, and states counts their servers.
	sets   map[string]bool
	states map[string]int
	// busy counts the Allocated and Reserved servers of every build.
	busy, oldReady int
	// size is the live Fleet's. byCapacity is true where its autoscaler counts the room on Allocated servers too.
	size       int
	byCapacity bool
}

// count tells builds apart as Agones does, by the template of each server's set.
func (s *snapshot) count(fleet string, wanted agones.GameServerTemplateSpec) tally {
	t := tally{digest: wanted.Digest(), sets: map[string]bool{}, states: map[string]int{}}
	images := map[string]string{}
	for _, set := range s.sets[fleet] {
		images[set.Name] = gameImage(set.Spec.Template)
		if set.Spec.Template.Digest() == t.digest {
			t.sets[set.Name] = true
		}
	}
	builds := map[Build]Build{}
	for group, n := range s.servers[fleet] {
		key := Build{Image: cmp.Or(images[group.set], "unknown"), Wanted: t.sets[group.set]}
		build := cmp.Or(builds[key], key)
		if build.Wanted {
			t.states[group.state] += n
		}
		switch group.state {
		case live.Ready:
			build.Ready += n
			if !build.Wanted {
				t.oldReady += n
			}
		case live.Allocated:
			build.Allocated += n
			t.busy += n
		case live.Reserved:
			t.busy += n
		}
		if build != key {
			builds[key] = build
		}
	}
	t.builds = slices.SortedFunc(maps.Values(builds), func(a, b Build) int {
		switch {
		case a.Wanted == b.Wanted:
			return cmp.Compare(b.Image, a.Image)
		case a.Wanted:
			return -1
		}
		return 1
	})
	return t
}

func gameImage(template agones.GameServerTemplateSpec) string {
	containers := template.Spec.Template.Spec.Containers
	for _, c := range containers {
		if c.Name == template.Spec.Container || len(containers) == 1 {
			return c.Image
		}
	}
	return ""
}

func (t tally) workload(name string) Workload {
	w := Workload{Kind: "Fleet", Name: name, Builds: t.builds}
	for _, build := range t.builds {
		w.Ready += build.Ready
		w.Allocated += build.Allocated
	}
	return w
}

// judgeFleet compares a live Fleet with out/.
func (s *snapshot) judgeFleet(want wantedFleet) (Workload, tally) {
	name := want.fleet.Name
	t := s.count(name, want.fleet.Spec.Template)
	w := t.workload(name)
	w.Image = gameImage(want.fleet.Spec.Template)
	fleet := s.fleets[name]
	if fleet == nil {
		w.State, w.Reason = Missing, "the cluster has no such Fleet"
		return w, t
	}
	var scaler *autoscaler
	if want.autoscaler != nil {
		scaler = s.autoscalers[want.autoscaler.Name]
	}
	w.AtCeiling, t.size, t.byCapacity = scaler.atCeiling(fleet), size(fleet), scaler.applied(fleet).ByCapacity()
	differs := cmp.Or(fleetDifference(want, fleet), s.autoscalerDifference(want, scaler))
	switch problem, lacks := scaler.problem(t), t.shortfall(scaler != nil); {
	case differs != "":
		w.State, w.Reason = Behind, differs
	case problem != "":
		w.State, w.Reason = Rolling, problem
	case lacks != "":
		w.State, w.Reason, w.refilling = Rolling, lacks, t.size > 0 && t.oldReady == 0
	default:
		w.State = Current
	}
	return w, t
}

func size(fleet *agones.Fleet) int { return int(*cmp.Or(fleet.Spec.Replicas, new(int32(0)))) }

// fleetDifference says how a live Fleet's definition differs from out/, or returns "".
func fleetDifference(want wantedFleet, fleet *agones.Fleet) string {
	wanted := want.fleet.Spec
	if image := gameImage(fleet.Spec.Template); image != gameImage(wanted.Template) {
		return "the Fleet still has " + image
	}
	if fleet.Spec.Template.Digest() != wanted.Template.Digest() {
		path := difference(wanted.Template, fleet.Spec.Template, &metav1.ObjectMeta{})
		return "the Fleet's template differs at " + cmp.Or(path, "a field that is empty or has its default")
	}
	if want.autoscaler == nil && wanted.Replicas != nil && size(fleet) != size(want.fleet) {
		return fmt.Sprintf("the Fleet has replicas: %d, and out/ says %d", size(fleet), size(want.fleet))
	}
	have := fleet.Spec
	wanted.Replicas, have.Replicas = nil, nil
	wanted.Template, have.Template = agones.GameServerTemplateSpec{}, agones.GameServerTemplateSpec{}
	if path := difference(wanted, have, &fleet.ObjectMeta); path != "" {
		return "the Fleet differs at " + path
	}
	return ""
}

// shortfall says what the roll still lacks, or returns "".
func (t tally) shortfall(autoscaled bool) string {
	ready := t.states[live.Ready]
	if t.size == 0 && ready > 0 && !autoscaled {
		return fmt.Sprintf("it is draining, and Ready servers are left: %d", ready)
	}
	return live.Roll{Size: t.size, Ready: ready, OldReady: t.oldReady, Busy: t.busy}.Lacks()
}

// stalls has a line for each state in which servers of the wanted build are not up.
func (t tally) stalls() []string {
	var lines []string
	for _, state := range slices.Sorted(maps.Keys(t.states)) {
		if meaning := live.Meaning(state); meaning != "" {
			lines = append(lines, fmt.Sprintf("%d %s: %s", t.states[state], state, meaning))
		}
	}
	return lines
}
