package ship

import (
	"cmp"
	"context"
	"errors"
	"time"

	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/layout"
	"fleetgen/pkg/gen/status"
)

// readTimeout is how long one cluster may take to be read once.
const readTimeout = time.Minute

// checkAccess makes sure that every cluster of the release can be read and watched.
func (r *run) checkAccess(ctx context.Context) error {
	report, err := r.ask(ctx, r.in(func(*Region) bool { return true }), status.Options{Soak: min(r.Soak, 1)})
	if err == nil && len(report.Unreadable) > 0 {
		r.Cause = &status.Report{Unreadable: report.Unreadable}
		return errors.New("a cluster cannot be read, so nothing was pushed")
	}
	return err
}

func (r *run) ask(ctx context.Context, regions []*Region, options status.Options) (*status.Report, error) {
	options.Regions, options.Kubeconfig, options.Timeout = names(regions), r.Kubeconfig, readTimeout
	report, findings, err := r.look(ctx, r.branch.project, options)
	if report == nil || err != nil {
		r.Findings = append(r.Findings, findings...)
		return nil, cmp.Or(err, errRefused)
	}
	return report, nil
}

// watch waits for some regions, and returns the last report on them. Until the revision has arrived, the watch starts
// again whenever a teammate changes out/, because the clusters then sync that commit and never match ship's own.
func (r *run) watch(
	ctx context.Context, regions []*Region, wait time.Duration, options status.Options,
) (*status.Report, error) {
	for deadline := time.Now().Add(wait); ; {
		watching, restart := context.WithCancel(ctx)
		asked := time.Now()
		options.Wait = max(time.Until(deadline), 0)
		options.Progress = func(report *status.Report) {
			r.show(regions, report)
			if report.Verdict == "" && time.Since(asked) >= r.followEvery {
				if asked = time.Now(); r.outputMoved(ctx) {
					restart()
				}
			}
		}
		r.Progress(r.Result)
		report, err := r.ask(watching, regions, options)
		restarted := watching.Err() != nil && ctx.Err() == nil
		if restart(); !restarted {
			if err == nil {
				r.show(regions, report)
			}
			return report, err
		}
		if err := r.branch.update(ctx); err != nil {
			return nil, err
		}
		if _, err := r.reload(); err != nil {
			return nil, err
		}
	}
}

// outputMoved reports whether out/ has changed on the remote. A remote that does not answer is asked again later.
func (r *run) outputMoved(ctx context.Context) bool {
	tip, err := r.branch.fetch(ctx)
	if err != nil || tip == r.branch.tip {
		return false
	}
	changed, _ := gitref.Run(ctx, r.branch.project.Root, "diff", "--name-only", r.branch.tip, tip, "--", layout.Out)
	return changed != ""
}

func (r *run) show(regions []*Region, report *status.Report) {
	parts := report.ByRegion()
	for _, region := range regions {
		if region.Look = parts[region.Name]; region.State == Arriving && report.SoakSeconds > 0 {
			region.State = Soaking
		}
	}
	r.Progress(r.Result)
}
