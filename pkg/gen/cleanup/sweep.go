package cleanup

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/shell"
	"fleetgen/pkg/gen/layout"
)

const (
	requestTimeout = 20 * time.Second
	// stopTime is how long idle servers and deleted pods get to stop, when no longer wait is asked for.
	stopTime = 20 * time.Second
	pause    = 2 * time.Second
)

// sweep is the work on one site.
type sweep struct {
	*cleanup
	site site
	// inOut has what out/ on disk deploys to the site.
	inOut map[key]bool
	// The other fields are filled in once the site is found to have leftovers.
	context string
	client  *kube.Client
	kinds   []kube.Kind
	written map[key]bool
}

// sweep makes passes over a site until nothing is left, or what is left needs a longer wait than was asked for.
func (c *cleanup) sweep(ctx context.Context, at site) Cluster {
	s := &sweep{cleanup: c, site: at, inOut: map[key]bool{}}
	result := Cluster{
		Region: at.Region, Cluster: at.Cluster, Server: at.Server, Namespace: at.Namespace, Departed: at.departed(),
	}
	var err error
	if !at.departed() {
		var objects []*manifest.Object
		objects, err = overlay.Build(os.DirFS(filepath.Join(c.project.Root, layout.Out)), at.Dir)
		for _, o := range objects {
			s.inOut[keyOf(o)] = true
		}
	} else if slices.ContainsFunc(c.deployed.Targets, func(t manifest.Target) bool {
		return t.Application == at.Application && t.Namespace == at.Namespace
	}) {
		result.Note = "not looked at, because out/ now has this cluster at another address"
		return result
	}
	for started := time.Now(); err == nil; {
		result.Objects = slices.DeleteFunc(result.Objects, func(i Item) bool { return i.Action != Delete })
		earlier := len(result.Objects)
		err = s.pass(ctx, &result)
		limit := c.Wait
		if slices.ContainsFunc(result.Objects[earlier:], func(i Item) bool { return i.soon || i.Action == Delete }) {
			limit = max(limit, stopTime)
		}
		worthWaiting := result.Waiting != "" || slices.ContainsFunc(result.Objects, Item.worthWaiting)
		if err != nil || !c.Yes || !worthWaiting || time.Since(started) >= limit {
			break
		}
		select {
		case <-ctx.Done():
			err = ctx.Err()
		case <-time.After(pause):
		}
	}
	// A cluster that was shut down long ago stays in the history for ever, and must not fail every run in its region.
	regionStays := slices.ContainsFunc(c.deployed.Targets, func(t manifest.Target) bool { return t.Region == at.Region })
	if errors.Is(err, kube.ErrNoContext) && at.departed() && regionStays {
		result.Note = "not looked at, because it has left git and the kubeconfig has no context for it"
	} else if err != nil {
		result.Error = err.Error()
	}
	return result
}

// pass asks Argo CD, reads the namespace, decides and acts.
func (s *sweep) pass(ctx context.Context, result *Cluster) error {
	before, err := s.askArgoCD(ctx)
	if result.Waiting = before.waiting; err != nil || before.waiting != "" {
		return err
	}
	for _, r := range before.wanted {
		if !s.inOut[r.key] {
			result.Objects = append(result.Objects,
				(&object{key: r.key}).item(Wait, "out/ lacks it, and Argo CD still wants it; push or pull, or wait for Argo CD"))
		}
	}
	if !s.site.departed() && len(before.extra) == 0 {
		return nil
	}
	if err := s.open(ctx); err != nil {
		return err
	}
	objects, unlisted, err := readNamespace(ctx, s.client, s.kinds)
	if err != nil {
		return err
	}
	if len(unlisted) > 0 {
		result.Note = "these could not be listed: " + strings.Join(unlisted, ", ")
	}
	// Reading takes a while, and a sync that began in that time may have brought an object back.
	now, err := s.askArgoCD(ctx)
	if result.Waiting = now.waiting; err != nil || now.waiting != "" {
		return err
	}
	f := facts{objects: objects, inOut: s.inOut, written: s.written, departed: s.site.departed(), noPrune: now.noPrune}
	extra := map[key]bool{}
	for _, r := range now.extra {
		if r.Namespace != s.site.Namespace {
			item := (&object{key: r.key}).item(Keep, "it is outside the namespace")
			item.Command = s.deleteCommand(r.key, r.Namespace)
			result.Objects = append(result.Objects, item)
		} else {
			extra[r.key] = !r.Hook || s.written[r.key] // any other hook is of a commit that this clone lacks
		}
	}
	for _, o := range objects {
		if o.application == s.site.Application && o.meta.DeletionTimestamp == nil && (f.departed || extra[o.key]) {
			f.leftovers = append(f.leftovers, o)
		}
	}
	for _, item := range f.decide() {
		if err := s.act(ctx, &item); apierrors.IsConflict(err) {
			// The later decisions may rest on this one, so they wait for the next pass.
			item.Action, item.Reason, item.soon = Wait, "it changed just as cleanup came to it", true
			result.Objects = append(result.Objects, item)
			break
		} else if err != nil {
			return fmt.Errorf("%s %s: %w", item.Kind, item.Name, err)
		}
		result.Objects = append(result.Objects, item)
	}
	return nil
}

// answer is what Argo CD says about a site.
type answer struct {
	// waiting says why nothing may be done yet.
	waiting string
	// wanted is what Argo CD syncs, without hooks. extra is what requires pruning, without the hooks that out/ has.
	wanted, extra []resource
	noPrune       bool
}

func (c *cleanup) argoResource(plural string) kube.Resource {
	return kube.Resource{APIVersion: argocd.Version, Plural: plural, Namespace: c.model.ArgoCD.Namespace}
}

func (s *sweep) askArgoCD(ctx context.Context) (answer, error) {
	a := answer{noPrune: forbidsPruning(s.site.Sync)}
	if s.site.departed() {
		apps, err := kube.List[application](ctx, s.argo, s.argoResource("applications"))
		if err != nil {
			return a, fmt.Errorf("read Argo CD's Applications: %w", err)
		}
		a.waiting = stillDeployed(apps, s.site)
		return a, nil
	}
	app, err := kube.Get[application](ctx, s.argo, s.argoResource("applications"), s.site.Application)
	if err != nil {
		return a, fmt.Errorf("read the Application %s in context %s: %w", s.site.Application, s.model.ArgoCDContext(), err)
	}
	a.waiting, a.noPrune = app.unsettled(s.site), a.noPrune || forbidsPruning(&app.Spec)
	for _, r := range app.Status.Resources {
		if r.RequiresPruning && (!r.Hook || !s.inOut[r.key]) {
			a.extra = append(a.extra, r)
		} else if !r.Hook && r.Namespace == s.site.Namespace {
			a.wanted = append(a.wanted, r)
		}
	}
	return a, nil
}

// open connects to the site, and finds which objects the history of out/ has had for it.
func (s *sweep) open(ctx context.Context) (err error) {
	if s.client != nil {
		return nil
	}
	if s.context, err = s.contextOf(ctx, s.site); err != nil {
		return err
	}
	if s.client, err = s.config.Connect(s.context, requestTimeout); err != nil {
		return err
	}
	if s.kinds, err = s.client.Kinds(ctx, s.site.Namespace); err != nil {
		return fmt.Errorf("context %s: %w", s.context, err)
	}
	files, err := gitref.Versions(ctx, s.project.Root,
		layout.FromRoot(layout.Base), layout.FromRoot(layout.OverlayDir(s.site.Region)), layout.FromRoot(s.site.Dir))
	s.written = map[key]bool{}
	for _, file := range files {
		for _, o := range parse(file) {
			s.written[keyOf(o)] = true
		}
	}
	return err
}

func (s *sweep) act(ctx context.Context, item *Item) error {
	switch {
	case item.Action == Keep:
		item.Command = s.deleteCommand(item.object.key, s.site.Namespace)
	case s.Yes && item.Action == Delete:
		return s.client.DeleteIf(ctx, item.object.path, unchanged(&item.object.meta))
	case s.Yes:
		for _, o := range item.stop {
			// With the UID, the patch fails for a later object of the same name.
			patch := fmt.Appendf(nil, `{"metadata": {"uid": %q}, "spec": {"replicas": 0}}`, o.meta.UID)
			if err := s.client.MergePatch(ctx, o.path, patch); err != nil && !apierrors.IsNotFound(err) {
				return err
			}
			item.soon = true
		}
	}
	return nil
}

func (s *sweep) deleteCommand(k key, namespace string) string {
	args := []string{"delete", strings.TrimSuffix(strings.ToLower(k.Kind)+"."+k.Group, "."), k.Name}
	if namespace != "" {
		args = append([]string{"-n", namespace}, args...)
	}
	return shell.Kubectl(s.context, args...)
}
