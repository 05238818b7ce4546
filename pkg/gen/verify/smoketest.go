package verify

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/verify/internal/downscale"
)

const (
	allocationVersion = "allocation.agones.dev/v1"
	// rollAnnotation goes on a Fleet's template to make a new build of it.
	rollAnnotation = "fleetgen/verify-roll"
)

// smokeTest syncs a target to a cluster where Agones runs, then holds a match through a release on each fleet.
func (r *run) smokeTest(ctx context.Context, t Target, scaled downscale.Result) bool {
	step := func(name string, do func() error) bool { return r.step(ctx, t.scope(), name, do) }
	if !step("prepare namespace "+t.Namespace, func() error {
		if err := r.prepareNamespaces(ctx, t); err != nil {
			return err
		}
		return r.applyEach(ctx, scaled.Extra, kube.Write{})
	}) {
		return false
	}

	var applied, fleets []*manifest.Object
	sizeOf := func(fleet *manifest.Object) int32 { return downscale.Size(fleet, applied) }
	for _, wave := range waves(t.Objects) {
		var running []*manifest.Object
		for _, o := range wave.objects {
			running = append(running, scaled.Instead[o]...)
		}
		if !step("apply "+wave.String(), func() error {
			// Agones's webhooks judge the production values first, which scaling down could hide.
			if err := r.applyEach(ctx, wave.objects, kube.Write{DryRun: true}); err != nil {
				return err
			}
			return r.applyEach(ctx, running, kube.Write{})
		}) {
			return false
		}
		applied = append(applied, wave.objects...)
		for _, o := range running {
			holds := r.health(o)
			if holds != nil && !step("wait for "+o.String(), func() error { return r.wait(ctx, o.String(), holds) }) {
				return false
			}
		}
		// A Fleet has servers once it has replicas or an autoscaler, which a later wave may bring.
		starting := slices.DeleteFunc(slices.Clone(applied), func(o *manifest.Object) bool {
			return !isFleet(o) || sizeOf(o) == 0 || slices.Contains(fleets, o)
		})
		if !r.startFleets(ctx, starting, sizeOf) {
			return false
		}
		fleets = append(fleets, starting...)
	}

	for _, o := range applied {
		if isFleet(o) && !slices.Contains(fleets, o) {
			r.notProved("that %s in %s can start a server: its size is 0", o, t.scope())
		}
	}
	for _, fleet := range fleets {
		var match agones.GameServer
		if !step("allocate from "+fleet.String(), func() (err error) {
			match, err = r.allocate(ctx, fleet)
			return err
		}) || !step("roll "+fleet.String()+" under its match", func() error { return r.roll(ctx, fleet, match) }) {
			return false
		}
	}
	return true
}

func isFleet(o *manifest.Object) bool {
	return o.GroupKind().String() == "Fleet."+agones.Group
}

// allocate takes a server as a matchmaker would.
func (r *run) allocate(ctx context.Context, fleet *manifest.Object) (match agones.GameServer, err error) {
	type allocation struct {
		Status struct{ State, GameServerName string }
	}
	namespace, name := r.namespaceOf(fleet), ""
	request := kube.Request{
		Verb: "POST",
		Path: kube.Resource{APIVersion: allocationVersion, Plural: "gameserverallocations", Namespace: namespace}.Path(),
		Body: fmt.Appendf(nil,
			`{"apiVersion":%q,"kind":"GameServerAllocation","spec":{"selectors":[{"matchLabels":{%q:%q}}]}}`,
			allocationVersion, agones.FleetLabel, fleet.Name),
	}
	// The allocator's cache can lag behind the Fleet's status.
	err = r.wait(ctx, "an allocation from "+fleet.String(), func(ctx context.Context) (string, error) {
		result, err := kube.Call[allocation](ctx, r.client, request)
		name = result.Status.GameServerName
		if err != nil || result.Status.State != "Allocated" {
			return "the answer is " + result.Status.State, err
		}
		return "", nil
	})
	if err != nil {
		return match, err
	}
	return kube.Get[agones.GameServer](ctx, r.client, agonesResource("gameservers", namespace), name)
}

// roll makes a new build of the fleet and waits until it has replaced every Ready
// server. A Fleet's status adds up all builds, so it looks at the sets.
func (r *run) roll(ctx context.Context, fleet *manifest.Object, match agones.GameServer) error {
	namespace := r.namespaceOf(fleet)
	patch := fmt.Appendf(nil, `{"spec":{"template":{"metadata":{"annotations":{%q:"new"}}}}}`, rollAnnotation)
	err := r.each(ctx, []*manifest.Object{fleet}, func(fleets kube.Resource, o *manifest.Object) error {
		return r.client.MergePatch(ctx, fleets.Path(o.Name), patch)
	})
	if err != nil {
		return err
	}
	// The match may hold the only server that the node has room for.
	wanted := downscale.Size(fleet, r.target.Objects) - 1
	if wanted == 0 {
		r.notProved("that a second build of %s starts beside a match: the one node has room for one server with hostNetwork",
			fleet)
	}
	return r.wait(ctx, "the new build of "+fleet.String(), func(ctx context.Context) (string, error) {
		sets, err := kube.List[agones.GameServerSet](ctx, r.client, agonesResource("gameserversets", namespace))
		if err != nil {
			return "", err
		}
		// The match is checked last, so that a pass also covers the moment at which the roll ended.
		return rolled(sets, fleet.Name, wanted), r.survives(ctx, match)
	})
}

func rolled(sets []agones.GameServerSet, fleet string, wanted int32) (lacking string) {
	var exists bool
	var fresh, old int32
	for _, set := range sets {
		if set.Labels[agones.FleetLabel] != fleet {
			continue
		}
		if set.Spec.Template.Annotations[rollAnnotation] == "" {
			old += set.Status.ReadyReplicas
		} else {
			exists, fresh = true, set.Status.ReadyReplicas
		}
	}
	switch {
	case !exists:
		return "it has no GameServerSet"
	case fresh < wanted || old > 0:
		return fmt.Sprintf("it has %d Ready, and the old build %d", fresh, old)
	}
	return ""
}

func (r *run) survives(ctx context.Context, match agones.GameServer) error {
	now, err := kube.Get[agones.GameServer](ctx, r.client, agonesResource("gameservers", match.Namespace), match.Name)
	fate := "is " + now.Status.State
	switch {
	case apierrors.IsNotFound(err), err == nil && (now.UID != match.UID || now.DeletionTimestamp != nil):
		fate = "was deleted"
	case err != nil, now.Status.State == "Allocated":
		return err
	}
	return lostMatch{unmet("the allocated server " + match.Name + " " + fate + " during the roll")}
}

// lostMatch is the end of an allocated server. Unless the cluster shows a cause, the game ended it.
type lostMatch struct{ error }

func (l lostMatch) Unwrap() error { return l.error }
