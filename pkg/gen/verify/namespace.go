package verify

import (
	"context"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/manifest"
)

const rbacVersion = "rbac.authorization.k8s.io/v1"

func namespaceObject(name string, labels map[string]string) *manifest.Object {
	return manifest.FromTyped(&corev1.Namespace{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Namespace"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels},
	})
}

// prepareNamespaces takes the last target off the cluster, and gives t what a real cluster has before a first sync.
func (r *run) prepareNamespaces(ctx context.Context, t Target) error {
	if err := r.clear(ctx); err != nil {
		return err
	}
	r.currentTarget = currentTarget{target: t, namespaces: []string{t.Namespace}}
	namespaces := []*manifest.Object{namespaceObject(t.Namespace, t.NamespaceLabels)}
	for _, o := range t.Objects {
		name := r.namespaceOf(o)
		if o.Kind == "Namespace" {
			name = o.Name
		}
		if !slices.Contains(r.namespaces, name) {
			r.namespaces, namespaces = append(r.namespaces, name), append(namespaces, namespaceObject(name, nil))
		}
	}
	err := r.each(ctx, namespaces, func(resource kube.Resource, o *manifest.Object) error {
		exists, err := r.client.Exists(ctx, resource.Path(o.Name))
		if err != nil {
			return err
		}
		if !exists {
			r.created = append(r.created, o.Name)
		}
		return r.label(ctx, o)
	})
	if err != nil || !t.ChartOwnsSDKAccount {
		return err
	}
	return r.applyEach(ctx, chartAccount(t.Namespace), kube.Write{})
}

// label makes a namespace or sets its labels, which replace those that the last call set.
func (r *run) label(ctx context.Context, namespace *manifest.Object) error {
	return r.client.ApplyServerSide(ctx, kube.Core("namespaces", ""), namespace.Name, namespace.Node.JSON(),
		kube.Write{Manager: "fleetgen-namespace"})
}

// chartAccount is what the Agones chart puts in a namespace that it is told of.
func chartAccount(namespace string) []*manifest.Object {
	return []*manifest.Object{
		manifest.FromTyped(&corev1.ServiceAccount{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ServiceAccount"},
			ObjectMeta: metav1.ObjectMeta{Name: agones.SDKAccount},
		}),
		manifest.FromTyped(&rbacv1.RoleBinding{
			TypeMeta:   metav1.TypeMeta{APIVersion: rbacVersion, Kind: "RoleBinding"},
			ObjectMeta: metav1.ObjectMeta{Name: agones.SDKBinding},
			RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: agones.SDKAccount},
			Subjects:   []rbacv1.Subject{{Kind: "ServiceAccount", Name: agones.SDKAccount, Namespace: namespace}},
		}),
	}
}

// clear removes what the present target brought, and waits until it is gone.
func (r *run) clear(ctx context.Context) error {
	last := r.currentTarget
	r.currentTarget = currentTarget{}
	gone := last.paths
	for _, path := range slices.Backward(last.paths) {
		if err := r.client.Delete(ctx, path); err != nil {
			return err
		}
	}
	for _, name := range last.namespaces {
		var err error
		if slices.Contains(last.created, name) {
			gone, err = append(gone, kube.Core("namespaces", "").Path(name)), r.deleteNamespace(ctx, name)
		} else if err = r.label(ctx, namespaceObject(name, nil)); apierrors.IsInvalid(err) {
			err = nil // a name that the cluster refused before
		}
		if err != nil {
			return err
		}
	}
	return r.wait(ctx, "the objects of "+last.target.scope()+" to go", func(ctx context.Context) (string, error) {
		for ; len(gone) > 0; gone = gone[1:] {
			// The controllers that would lift an object's own finalizers are not installed.
			err := r.client.MergePatch(ctx, gone[0], []byte(`{"metadata":{"finalizers":null}}`))
			if !apierrors.IsNotFound(err) {
				return gone[0] + " is still there", err
			}
		}
		return r.serversLeft(ctx, last.namespaces)
	})
}

// serversLeft looks for the servers of deleted Fleets in a namespace that stays, such as default.
func (r *run) serversLeft(ctx context.Context, namespaces []string) (string, error) {
	if r.report.Backend != Kind {
		return "", nil
	}
	for _, namespace := range namespaces {
		servers, err := kube.List[agones.GameServer](ctx, r.client, agonesResource("gameservers", namespace))
		if err != nil || len(servers) > 0 {
			return namespace + " still has game servers", err
		}
	}
	return "", nil
}

func (r *run) deleteNamespace(ctx context.Context, name string) error {
	namespaces := kube.Core("namespaces", "")
	if err := r.client.Delete(ctx, namespaces.Path(name)); err != nil || r.report.Backend == Kind {
		return err
	}
	// A bare API server has no controller to say that the namespace is empty.
	namespace, err := kube.Get[corev1.Namespace](ctx, r.client, namespaces, name)
	if apierrors.IsNotFound(err) {
		return nil
	}
	namespace.Spec.Finalizers = nil
	_, finalizeErr := r.client.Do(ctx, kube.Request{Verb: "PUT", Path: namespaces.Path(name, "finalize"), Body: namespace})
	return errors.Join(err, finalizeErr)
}
