package verify

import (
	"context"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/trial"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/verify/internal/downscale"
)

// failedServer is the verdict on a server that did not become Ready, or did not stay up.
type failedServer struct {
	trial.Verdict
	namespace string
}

func (f failedServer) Error() string { return "GameServer " + f.Server + ": " + f.Reason }

func (f failedServer) Unwrap() error { return unmet(f.Error()) }

// soak returns how long a Fleet's server must stay up. Holding stand-ins would show nothing about the user's build.
func (t Target) soak(fleet string, server agones.GameServerSpec) time.Duration {
	if downscale.OnlyStandIns(server.Template.Spec) {
		return 0
	}
	if soak, known := t.Soaks[fleet]; known {
		return soak
	}
	return server.Health.Soak()
}

// startFleets holds a server of each of the Fleets, side by side, and then waits until each Fleet has its test size.
func (r *run) startFleets(ctx context.Context, fleets []*manifest.Object, sizeOf func(*manifest.Object) int32) bool {
	var names []string
	for _, fleet := range fleets {
		names = append(names, fleet.String())
	}
	step := func(name string, do func() error) bool { return r.step(ctx, r.target.scope(), name, do) }
	hold := func() error { return r.hold(ctx, fleets) }
	if len(fleets) > 0 && !step("hold a server of "+strings.Join(names, ", "), hold) {
		return false
	}
	return !slices.ContainsFunc(fleets, func(fleet *manifest.Object) bool {
		ready := r.fleetReady(r.namespaceOf(fleet), fleet.Name, sizeOf(fleet))
		return !step("wait for "+fleet.String(), func() error { return r.wait(ctx, fleet.String(), ready) })
	})
}

// hold judges one server of each Fleet as a trial does: the server must become Ready, and stay up for the soak.
// It ends at the first failure.
func (r *run) hold(ctx context.Context, fleets []*manifest.Object) error {
	trials, servers := make([]trial.Trial, len(fleets)), make([]string, len(fleets))
	for i, o := range fleets {
		namespace := r.namespaceOf(o)
		ofFleet := agonesResource("gameservers", namespace)
		ofFleet.Labels = agones.FleetLabel + "=" + o.Name
		err := r.wait(ctx, o.String(), func(ctx context.Context) (string, error) {
			found, err := kube.List[agones.GameServer](ctx, r.client, ofFleet)
			if len(found) == 0 {
				return "it has no server", err
			}
			servers[i] = found[0].Name
			soak := r.target.soak(o.Name, found[0].Spec)
			trials[i] = trial.Trial{Client: r.client, Namespace: namespace, Deadline: r.Timeout, Soak: soak, Interval: lastPoll}
			return "", nil
		})
		if err != nil {
			return err
		}
	}
	group, ctx := errgroup.WithContext(ctx)
	for i, t := range trials {
		group.Go(func() error {
			verdict, err := t.Follow(ctx, servers[i])
			if err == nil && !verdict.Passed {
				return failedServer{verdict, t.Namespace}
			}
			return err
		})
	}
	return group.Wait()
}
