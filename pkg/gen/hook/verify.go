package hook

import (
	"context"
	"errors"
	"fmt"
	"time"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/live"
)

// VerifyOptions says what the new build must reach, and by when.
type VerifyOptions struct {
	Deadline time.Duration
	// MinReady is how many servers of the new build must be Ready. It is at least 1.
	MinReady      int32
	Counter, List Floor
}

// Verify passes when the build in the live Fleet's template has Ready servers.
//
// It passes early once that build has taken over. While old Ready servers remain, or many
// new ones are starting, it polls until the deadline and judges what it sees
// then. A slow roll therefore passes, and a build fails if its first servers die again.
//
// The deadline counts from Argo CD's last change to the Fleet. A retry, or a sync that leaves the Fleet alone,
// therefore takes only a short look, and does not keep the next commit waiting.
func Verify(ctx context.Context, target Target, options VerifyOptions) (Outcome, error) {
	if options.Deadline < 0 || options.MinReady < 1 {
		return Outcome{}, errors.New("the deadline may not be negative, and at least 1 server must be Ready")
	}
	if err := errors.Join(options.Counter.check("counter"), options.List.check("list")); err != nil {
		return Outcome{}, err
	}
	s, err := target.open()
	if err != nil {
		return Outcome{}, err
	}
	var seen rollout
	var outcome Outcome
	began := time.Now()
	if err := s.poll(ctx, began.Add(options.Deadline), func() (settled bool, err error) {
		if seen, err = s.observe(ctx, options.Counter.Key != "" || options.List.Key != ""); err != nil {
			return false, err
		}
		if outcome, settled = seen.judge(options); !settled {
			s.report("waiting: %s", outcome.Summary)
		}
		return settled || time.Since(began) > shortLook && sinceSync(seen.fleet) > options.Deadline, nil
	}); err != nil {
		return Outcome{}, err
	}
	if !outcome.Passed {
		outcome.Summary = fmt.Sprintf("failed after %s: %s", options.Deadline, outcome.Summary)
		outcome.Notes = append(outcome.Notes, s.explain(ctx, seen)...)
	}
	return outcome, nil
}

// sinceSync is the time since Argo CD last changed the Fleet, or zero if it never has.
func sinceSync(fleet *agones.Fleet) (since time.Duration) {
	if fleet == nil {
		return 0
	}
	for _, entry := range fleet.ManagedFields {
		if entry.Manager == "argocd-controller" && entry.Time != nil && (since == 0 || time.Since(entry.Time.Time) < since) {
			since = time.Since(entry.Time.Time)
		}
	}
	return since
}

// rollout is a Fleet at one moment. The Fleet's own status is not used, because it adds up every build.
type rollout struct {
	// fleet is nil if there is none.
	fleet        *agones.Fleet
	current, old build
	// servers is read only where a floor needs it.
	servers []live.Server
}

func (s *session) observe(ctx context.Context, withServers bool) (r rollout, err error) {
	if r.fleet, err = s.api.getFleet(ctx); r.fleet == nil {
		return r, err
	}
	sets, err := s.api.listSets(ctx)
	if err != nil {
		return r, err
	}
	r.current, r.old = splitBuilds(r.fleet, sets, r.fleet.Spec.Template.Digest())
	if withServers {
		r.servers, err = s.api.listServers(ctx)
	}
	return r, err
}

// judge returns the verdict on this moment. If that is not settled, it holds only once the deadline has passed.
func (r rollout) judge(options VerifyOptions) (outcome Outcome, settled bool) {
	if r.fleet == nil {
		return Outcome{Summary: "the Fleet does not exist"}, false
	}
	size, now := r.fleet.Spec.Replicas, r.current
	switch {
	case size == nil || *size == 0:
		return pass("the Fleet has size 0", "nothing was checked: no server of this build is wanted"), true
	case now.ready == 0 && now.starting() <= 0 && now.busy+r.old.busy >= *size:
		if now.busy > 0 {
			return pass("every server is Allocated",
				count(now.busy, "server")+" of the new build in use, and no room for a Ready one"), true
		}
		return pass("every server is Allocated", "the new build has not run yet: it starts when a match ends"), true
	case len(now.sets) == 0:
		return Outcome{Summary: "Agones has made no GameServerSet for the new build"}, false
	}
	has := "the new build has " + count(now.ready, "Ready server")
	if now.ready < options.MinReady {
		return Outcome{Summary: fmt.Sprintf("%s and needs %d", has, options.MinReady)}, false
	}
	if short := r.shortfall(options); short != "" {
		return Outcome{Summary: short}, false
	}
	roll := live.Roll{
		Size: int(*size), Ready: int(now.ready), OldReady: int(r.old.ready), Busy: int(now.busy + r.old.busy),
	}
	if roll.Lacks() != "" {
		return pass(has, fmt.Sprintf("the roll is not over: %s not up yet, %s Ready",
			count(max(now.starting(), 0), "new server"), count(r.old.ready, "old server"))), false
	}
	return pass(has), true
}
