package hook

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/cluster/trial"
	"fleetgen/pkg/gen/internal/manifest"
)

// TrialOptions says which fleets of a cluster have a trial. Each has its plan in the ConfigMap FLEET-trial.
type TrialOptions struct {
	Fleets []string
	// Retries is how often Argo CD retries a failed sync. The commit that mends the build waits for all of those
	// attempts, so they are given the first one's verdict. The sync after them tries the template afresh.
	Retries int
	// Sizes has the replicas of the fixed-size fleets. A failed trial keeps the sync from every Fleet, and a size is
	// in the same object as the template, so the hook applies the sizes itself.
	Sizes map[string]int
}

// Trial tries, side by side, each template that is new to its Fleet. It returns one outcome for each fleet.
// A fleet for which it could reach no verdict has failed, and is also named in the error.
func Trial(ctx context.Context, target Target, options TrialOptions) ([]Outcome, error) {
	outcomes, errs := make([]Outcome, len(options.Fleets)), make([]error, len(options.Fleets))
	sessions := map[string]*session{}
	var reporting sync.Mutex
	for _, fleet := range slices.Concat(options.Fleets, slices.Collect(maps.Keys(options.Sizes))) {
		own := target
		own.Fleet, own.Progress = fleet, func(line string) {
			reporting.Lock()
			defer reporting.Unlock()
			if target.Progress != nil {
				target.Progress(fleet + ": " + line)
			}
		}
		var err error
		if sessions[fleet], err = own.open(); err != nil {
			return nil, err
		}
	}
	var group sync.WaitGroup
	for i, fleet := range options.Fleets {
		group.Go(func() {
			if outcomes[i], errs[i] = sessions[fleet].try(ctx, options.Retries); errs[i] != nil {
				outcomes[i], errs[i] = Outcome{Summary: "no verdict"}, fmt.Errorf("the trial of %s: %w", fleet, errs[i])
			}
			outcomes[i].Fleet = fleet
		})
	}
	group.Wait()
	if ctx.Err() != nil {
		return nil, errInterrupted
	}
	if slices.ContainsFunc(outcomes, func(o Outcome) bool { return !o.Passed }) {
		for fleet, size := range options.Sizes {
			s := sessions[fleet]
			errs = append(errs, s.retry(ctx, func() error { return s.api.scaleFleet(ctx, size) }))
		}
	}
	return outcomes, errors.Join(errs...)
}

// try gives the verdict on the template in one fleet's plan, and records it.
func (s *session) try(ctx context.Context, retries int) (Outcome, error) {
	var config corev1.ConfigMap
	var fleet *agones.Fleet
	var leftovers []live.Server
	if err := s.retry(ctx, func() (err error) {
		config, err = kube.Get[corev1.ConfigMap](ctx, s.api.kube, s.api.configMaps(), manifest.TrialName(s.Fleet))
		if err == nil {
			fleet, err = s.api.getFleet(ctx)
		}
		if err == nil {
			leftovers, err = s.api.listTrialServers(ctx)
		}
		return err
	}); err != nil {
		return Outcome{}, err
	}
	plan, err := manifest.ReadTrialPlan(config.Data)
	if err != nil {
		return Outcome{}, fmt.Errorf("this hook image is too old for ConfigMap %s: %w", config.Name, err)
	}
	runner := trial.Trial{
		Client: s.api.kube, Namespace: s.api.namespace, Deadline: plan.Deadline, Soak: plan.Soak,
		Interval: s.Interval, Patience: s.Patience, Progress: s.Progress,
	}
	// A server is left if an earlier Job lost its pod, or if a match took the server and then gave it back.
	for _, server := range leftovers {
		if err := runner.Release(ctx, server.Metadata.Name); err != nil {
			return Outcome{}, err
		}
	}

	record, digest := trial.ReadRecord(config.Data), plan.Template.Digest()
	if fleet != nil && fleet.Status.ReadyReplicas+fleet.Status.AllocatedReplicas > 0 {
		record.Pass(fleet.Spec.Template.Digest())
	}
	failure := record.Failure
	record.Failure = nil
	save := func() error { return s.retry(ctx, func() error { return s.api.saveRecord(ctx, record) }) }
	switch {
	case fleet != nil && fleet.Spec.Template.Digest() == digest:
		return pass("no trial is needed: the template is unchanged"), save()
	case slices.Contains(record.Passed, digest):
		return pass("no trial is needed: this cluster has run the template before"), save()
	}

	settings := fmt.Sprint(plan.Deadline, plan.Soak, plan.PodLabels)
	isRetry := failure != nil && failure.Template == digest && failure.Settings == settings && failure.Repeats < retries
	if isRetry {
		// A retry tries again only if the build never ran, and only long enough to see whether the obstacle is gone.
		failure.Repeats, runner.StartDeadline = failure.Repeats+1, shortLook
	} else {
		failure = &trial.Failure{Template: digest, Settings: settings}
		if err := save(); err != nil {
			return Outcome{}, err
		}
	}
	if !isRetry || failure.Blocked || failure.Lost {
		verdict, err := runner.Hold(ctx, plan.Server(s.Fleet))
		if err != nil {
			return Outcome{}, err
		}
		if verdict.Passed {
			record.Pass(digest)
			return pass("the trial passed: " + verdict.Reason), save()
		}
		if !isRetry || !verdict.Blocked { // The first verdict on an obstacle had the whole deadline.
			failure.Verdict = verdict
		}
	}
	record.Failure = failure
	return Outcome{Summary: "the trial failed: " + failure.Reason, Notes: failure.Details()}, save()
}
