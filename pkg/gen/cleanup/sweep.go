package cleanup

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetgen/pkg/gen/internal/cluster/kube"
)

const (
	requestTimeout = 20 * time.Second
	passTimeout    = 5 * time.Minute
	// stopTime is how long idle servers and deleted pods get to stop, when no longer wait is asked for.
	stopTime = 20 * time.Second
	pause    = 2 * time.Second
)

// sweep is the work on one site.
type sweep struct {
	*cleanup
	site    *site
	context string
	client  *kube.Client
	kinds   []kube.Kind
	wanted  map[objectKey]string
	// listedAt is when the present pass had found its leftovers.
	listedAt time.Time
}

// pass is what one look at a site found and did.
type pass struct {
	items    []Item
	unlisted []string
}

// sweep makes passes over a site until nothing is left, or what is left needs a longer wait than was asked for.
func (c *cleanup) sweep(ctx context.Context, site *site, contextName string, result *Cluster) error {
	s := &sweep{cleanup: c, site: site, context: contextName}
	_, err := kube.Within(ctx, passTimeout, func(ctx context.Context) (bool, error) { return true, s.open(ctx) })
	if err != nil {
		return err
	}
	started := time.Now()
	for {
		p, err := kube.Within(ctx, passTimeout, s.pass)
		result.Objects = slices.DeleteFunc(result.Objects, func(i Item) bool { return i.Action != Delete })
		result.Objects = append(result.Objects, p.items...)
		if len(p.unlisted) > 0 {
			result.Note = "these could not be listed: " + strings.Join(p.unlisted, ", ")
		}
		limit := c.Wait
		if slices.ContainsFunc(p.items, func(i Item) bool { return i.soon || i.Action == Delete }) {
			limit = max(limit, stopTime)
		}
		if err != nil || !c.Yes || !slices.ContainsFunc(p.items, Item.worthWaiting) || time.Since(started) >= limit {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

func (s *sweep) open(ctx context.Context) (err error) {
	if s.client, err = s.config.Connect(s.context, requestTimeout); err != nil {
		return err
	}
	if s.kinds, err = s.client.Kinds(ctx, s.site.Namespace); err != nil {
		return fmt.Errorf("context %s: %w", s.context, err)
	}
	if s.site.departed {
		if err := errors.Join(s.argo.err, s.addAliases(ctx)); err != nil {
			return err
		}
	}
	s.wanted, err = s.cleanup.wanted(s.site)
	return err
}

// pass deletes autoscalers first, since they would undo a drain, then Fleets, and then what those no longer use.
func (s *sweep) pass(ctx context.Context) (p pass, err error) {
	var leftovers, autoscalers, fleets, others []leftover
	if leftovers, p.unlisted, err = s.findLeftovers(ctx); err != nil {
		return p, err
	}
	s.listedAt = time.Now()
	syncing := s.argo.stillSyncing(s.site)
	for _, l := range leftovers {
		switch reason, wanted := s.wanted[l.key()]; {
		case wanted:
			p.items = append(p.items, l.blocked(reason))
		case syncing != "":
			p.items = append(p.items, l.blocked("Argo CD still has the Application "+syncing+"; apply out/argocd first"))
		case l.is("FleetAutoscaler"):
			autoscalers = append(autoscalers, l)
		case l.is("Fleet"), l.is("GameServer"):
			fleets = append(fleets, l)
		default:
			others = append(others, l)
		}
	}
	if err := p.each(ctx, autoscalers, s.delete); err != nil {
		return p, err
	}
	retire, err := s.retirer(ctx, autoscalers)
	if err != nil {
		return p, err
	}
	if err := p.each(ctx, fleets, retire); err != nil {
		return p, err
	}
	// Where a whole cluster has left git, its matches still need its services, policies and accounts.
	if s.site.departed && slices.ContainsFunc(p.items, Item.pending) {
		for _, l := range others {
			p.items = append(p.items, l.blocked("the Fleets go first"))
		}
		return p, nil
	}
	deleteUnused, err := s.unusedDeleter(ctx, others)
	if err != nil {
		return p, err
	}
	err = p.each(ctx, others, deleteUnused)
	return p, err
}

// action decides about one object, and acts if the options say so.
type action func(context.Context, leftover) (Item, error)

func (p *pass) each(ctx context.Context, leftovers []leftover, act action) error {
	for _, l := range leftovers {
		item, err := act(ctx, l)
		switch {
		case apierrors.IsNotFound(err):
		case apierrors.IsConflict(err):
			item = l.item(Wait, "it changed just as it was to be deleted")
			item.soon = true
			p.items = append(p.items, item)
		case err != nil:
			return fmt.Errorf("%s %s: %w", l.kind.Kind, l.Name, err)
		default:
			p.items = append(p.items, item)
		}
	}
	return nil
}

func (s *sweep) delete(ctx context.Context, l leftover) (Item, error) {
	if !s.Yes {
		return l.item(Delete, ""), nil
	}
	if err := s.checkFollowed(ctx, s.listedAt); err != nil {
		return Item{}, err
	}
	return l.item(Delete, ""), s.client.DeleteIf(ctx, l.path(), unchanged(&l.ObjectMeta))
}
