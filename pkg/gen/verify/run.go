package verify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/client-go/rest"

	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/shell"
	"fleetgen/pkg/gen/verify/internal/diagnose"
)

// run is the state of one verification.
type run struct {
	Options
	report Report
	session
}

// session is the cluster now in use. It is zero while there is none.
type session struct {
	// started is set from the first attempt to start a cluster, after which every failure gets a dump.
	started bool
	client  *kube.Client
	// moreDump adds a backend's own sections to the dump.
	moreDump func(context.Context) []Section
	currentTarget
}

// currentTarget is the target now on the cluster. Targets take turns, since two may use the same names.
type currentTarget struct {
	target Target
	// namespaces hold the target's objects. created are those of them that were not there before.
	namespaces, created []string
	// paths are the URL paths of the objects written.
	paths   []string
	crashes diagnose.CrashRecord
}

func newRun(backend Backend, options Options) *run {
	options.Timeout = cmp.Or(options.Timeout, DefaultTimeout)
	return &run{Options: options, report: Report{Backend: backend}}
}

func (r *run) finish() Report {
	r.report.Findings = r.report.Findings.Fold()
	return r.report
}

func (r *run) connect(config *rest.Config) (err error) {
	r.started = true
	r.client, err = kube.New(config)
	return err
}

// step does one thing and records it. If that fails, the diagnostics are
// collected and handed to the observer before step returns.
func (r *run) step(ctx context.Context, scope, name string, do func() error) (passed bool) {
	step, start := Step{Scope: scope, Name: name}, time.Now()
	if r.Observer != nil {
		r.Observer.Started(step)
	}
	err := ctx.Err()
	if err == nil {
		err = do()
	}
	step.Seconds = time.Since(start).Round(time.Millisecond).Seconds()
	if err != nil {
		step.Failure = r.explain(ctx, err)
	}
	r.report.Steps = append(r.report.Steps, step)
	if r.Observer != nil {
		r.Observer.Finished(step)
	}
	return err == nil
}

func (r *run) notProved(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); !slices.Contains(r.report.NotProved, line) {
		r.report.NotProved = append(r.report.NotProved, line)
	}
}

// tearDown removes the cluster, unless it failed and is to be kept. An interrupted run keeps nothing.
func (r *run) tearDown(ctx context.Context, failed bool, kept Kept, remove func(context.Context) error) {
	keep := failed && r.KeepOnFailure && ctx.Err() == nil
	r.session = session{}
	if keep {
		r.report.Kept = &kept
		return
	}
	ctx = context.WithoutCancel(ctx)
	r.step(ctx, string(r.report.Backend), "remove the cluster", func() error {
		if err := remove(ctx); err != nil {
			return diagnosed{Cause: "teardown", Fault: Environment, Summary: err.Error(), Remedy: "run " + kept.Remove}
		}
		return nil
	})
}

// keptAt returns the commands that connect to a kept cluster, and that remove it.
func keptAt(kubeconfig, dir string, remove ...string) Kept {
	return Kept{
		Kubeconfig: kubeconfig,
		Connect:    shell.Command("kubectl", "--kubeconfig", kubeconfig, "get", "fleets,pods,events", "--all-namespaces"),
		Remove:     shell.Command(remove...) + " && " + shell.Command("rm", "-rf", dir),
	}
}
