package hook

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/live"
)

// workers is how many servers are changed at once.
const workers = 16

// DrainOptions says which build is coming, and how long the old one gets.
type DrainOptions struct {
	// Template is the digest of the template that is about to be applied.
	Template string
	Grace    time.Duration
	// Force deletes the servers whose matches outlast a whole grace period.
	Force bool
}

// Drain marks the Allocated servers of every build but the coming one, and waits up to
// the grace period for their matches to end. It does nothing unless the Fleet exists
// and its template is about to change.
func Drain(ctx context.Context, target Target, options DrainOptions) (Outcome, error) {
	// Anything but a digest would differ from every template, and so cause a drain on every run.
	if !isDigest(options.Template) {
		return Outcome{}, fmt.Errorf("%q is not a template digest: copy it from the generated Job", options.Template)
	}
	if options.Grace < 0 {
		return Outcome{}, fmt.Errorf("the grace period %s is negative", options.Grace)
	}
	s, err := target.open()
	if err != nil {
		return Outcome{}, err
	}
	d := drain{session: s, DrainOptions: options, marked: map[types.UID]bool{}}
	err = s.retry(ctx, func() (err error) {
		d.fleet, err = s.api.getFleet(ctx)
		return err
	})
	switch {
	case err != nil:
		return Outcome{}, err
	case d.fleet == nil:
		return pass("nothing to drain: the Fleet does not exist yet"), nil
	case d.fleet.Spec.Template.Digest() == d.Template:
		return pass("nothing to drain: the template is unchanged"), nil
	}
	return d.run(ctx)
}

func isDigest(text string) bool {
	return len(text) == len(agones.GameServerTemplateSpec{}.Digest()) && strings.Trim(text, "0123456789abcdef") == ""
}

// drain is one run of Drain.
type drain struct {
	*session
	DrainOptions
	fleet  *agones.Fleet
	marked map[types.UID]bool
}

func (d drain) run(ctx context.Context) (Outcome, error) {
	// The old build goes on taking players until the Fleet is applied. Those later matches are marked too.
	// The drain waits only for the first ones, or it would never finish on a busy fleet. Force also ends only the
	// first ones, because the later ones have not had a whole grace period.
	var waiting []live.Server
	if err := d.retry(ctx, func() (err error) {
		waiting, err = d.markMatches(ctx)
		return err
	}); err != nil {
		return Outcome{}, err
	}
	first := len(waiting)
	if first == 0 {
		return pass("nothing to drain: no server of the old build is Allocated"), nil
	}
	d.report("marked %s; waiting up to %s", count(first, "Allocated server"), d.Grace)
	var later int
	if err := d.poll(ctx, time.Now().Add(d.Grace), func() (bool, error) {
		playing, err := d.markMatches(ctx)
		if err != nil {
			return false, err
		}
		waiting = stillIn(waiting, playing)
		later = len(playing) - len(waiting)
		d.report("%d of %d still Allocated", len(waiting), first)
		return len(waiting) == 0, nil
	}); err != nil {
		return Outcome{}, err
	}
	outcome, err := d.finish(ctx, first, waiting)
	if later > 0 {
		note := count(later, "server") + " Allocated during the wait: marked, and left to finish"
		outcome.Notes = append(outcome.Notes, note)
	}
	return outcome, err
}

func (d drain) finish(ctx context.Context, first int, left []live.Server) (Outcome, error) {
	if len(left) == 0 {
		return pass("drained: " + count(first, "server") + " finished within the grace period"), nil
	}
	late := fmt.Sprintf("%d of %s still Allocated after %s", len(left), count(first, "server"), d.Grace)
	if !d.Force {
		return pass(late, "their matches go on: Agones keeps Allocated servers through a rollout"), nil
	}
	if err := d.retry(ctx, func() error {
		return inParallel(left, func(s live.Server) error { return d.api.deleteServer(ctx, s) })
	}); err != nil {
		return Outcome{}, err
	}
	outcome := pass(late + ": ended by force")
	for _, s := range left {
		outcome.Notes = append(outcome.Notes, "deleted GameServer "+s.Metadata.Name)
	}
	return outcome, nil
}

// markMatches returns the Allocated servers of old builds, all of them marked. A mark
// from an earlier run is renewed, so that every run gives a whole grace period.
func (d drain) markMatches(ctx context.Context) ([]live.Server, error) {
	sets, err := d.api.listSets(ctx)
	if err != nil {
		return nil, err
	}
	servers, err := d.api.listServers(ctx)
	if err != nil {
		return nil, err
	}
	_, old := splitBuilds(d.fleet, sets, d.Template)
	playing := slices.DeleteFunc(servers, func(s live.Server) bool {
		return s.State() != live.Allocated || !old.sets[s.Set()]
	})
	fresh := slices.DeleteFunc(slices.Clone(playing), func(s live.Server) bool { return d.marked[s.Metadata.UID] })
	patch := fmt.Appendf(nil, `{"metadata":{"labels":{%q:"true"},"annotations":{%q:%q}}}`,
		agones.DrainingLabel, agones.DrainDeadlineAnnotation, time.Now().Add(d.Grace).UTC().Format(time.RFC3339))
	if err := inParallel(fresh, func(s live.Server) error { return d.api.patchServer(ctx, s, patch) }); err != nil {
		return nil, err
	}
	for _, s := range fresh {
		d.marked[s.Metadata.UID] = true
	}
	return playing, nil
}

// stillIn keeps the servers that are also in the list now.
func stillIn(servers, now []live.Server) []live.Server {
	present := make(map[types.UID]bool, len(now))
	for _, s := range now {
		present[s.Metadata.UID] = true
	}
	return slices.DeleteFunc(servers, func(s live.Server) bool { return !present[s.Metadata.UID] })
}

// inParallel changes several servers at once, and starts no more once one change has failed.
func inParallel(servers []live.Server, change func(live.Server) error) error {
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(workers)
	for _, s := range servers {
		if failed.Err() == nil {
			group.Go(func() error { return change(s) })
		}
	}
	return group.Wait()
}
