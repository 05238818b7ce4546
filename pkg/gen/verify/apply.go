package verify

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/manifest"
)

func (r *run) namespaceOf(o *manifest.Object) string { return cmp.Or(o.Namespace, r.target.Namespace) }

// apply sends an object the way Argo CD does: client-side, unless its sync options or its Application's say otherwise.
func (r *run) apply(ctx context.Context, resource kube.Resource, o *manifest.Object, w kube.Write) error {
	w.DryRun = w.DryRun || divertsRequests(o)
	path := resource.Path(o.Name)
	if !w.DryRun && o.Kind != "Namespace" && !slices.Contains(r.paths, path) {
		// What the cluster came with, such as a default service account, is not ours to remove.
		if exists, _ := r.client.Exists(ctx, path); !exists {
			r.paths = append(r.paths, path)
		}
	}
	var err error
	options := o.Annotation(argocd.SyncOptionsAnnotation)
	if r.target.ServerSide || argocd.HasOption(options, argocd.ServerSideApply) ||
		argocd.HasOption(options, argocd.Replace) {
		err = r.client.ApplyServerSide(ctx, resource, o.Name, o.Node.JSON(), w)
	} else {
		err = r.client.ApplyClientSide(ctx, resource, o.Node.JSON(), w)
	}
	if err != nil || w.DryRun || o.Kind != "CustomResourceDefinition" {
		return err
	}
	return r.waitServed(ctx, o)
}

func (r *run) waitServed(ctx context.Context, crd *manifest.Object) error {
	spec := crd.Node.Get("spec")
	return r.wait(ctx, crd.String()+" to be served", func(ctx context.Context) (string, error) {
		for _, version := range spec.Get("versions").Children() {
			_, err := r.client.Find(ctx, spec.Str("group")+"/"+version.Str("name"), spec.Str("names", "kind"), "")
			if version.Str("served") == "true" && err != nil {
				return "", err
			}
		}
		return "", nil
	})
}

// each calls send for every object, and gathers what the cluster refuses.
func (r *run) each(
	ctx context.Context, objects []*manifest.Object, send func(kube.Resource, *manifest.Object) error,
) error {
	var rs refused
	for _, o := range objects {
		resource, err := r.client.Find(ctx, o.APIVersion, o.Kind, r.namespaceOf(o))
		if err == nil {
			err = send(resource, o)
		}
		if err := rs.add(o, nil, err); err != nil {
			return errors.Join(rs.err(), err)
		}
	}
	return rs.err()
}

func (r *run) applyEach(ctx context.Context, objects []*manifest.Object, w kube.Write) error {
	return r.each(ctx, objects, func(resource kube.Resource, o *manifest.Object) error {
		return r.apply(ctx, resource, o, w)
	})
}

// divertsRequests reports whether o sends later requests to a webhook or API server, which is not running here.
func divertsRequests(o *manifest.Object) bool {
	return slices.Contains([]string{"ValidatingWebhookConfiguration", "MutatingWebhookConfiguration", "APIService"},
		o.Kind)
}
