package cleanup

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/shell"
	"fleetgen/pkg/gen/internal/tree"
)

// usesOthers reports whether objects of a kind can keep a secret, a ConfigMap or an account in use.
func usesOthers(kind kube.Kind) bool {
	switch kind.String() {
	case "Pod", "Deployment.apps", "ReplicaSet.apps", "StatefulSet.apps", "DaemonSet.apps", "Job.batch", "CronJob.batch",
		"Fleet.agones.dev", "GameServerSet.agones.dev", "GameServer.agones.dev", "Rollout.argoproj.io",
		"ExternalSecret.external-secrets.io", "SecretStore.external-secrets.io", "RoleBinding.rbac.authorization.k8s.io":
		return true
	}
	return false
}

// needs lists what a live object uses. One that will start no more pods uses nothing.
func needs(o *manifest.Object) []manifest.Resource {
	phase := o.Node.Str("status", "phase")
	if o.Kind == "Pod" && (phase == "Succeeded" || phase == "Failed") ||
		o.Kind == "ReplicaSet" && o.Node.Str("spec", "replicas") == "0" ||
		o.Kind == "Job" && o.Node.Has("status", "completionTime") {
		return nil
	}
	var used []manifest.Resource
	for _, need := range manifest.Needs(o) {
		used = append(used, need.Resource)
	}
	if o.RunsServers() {
		used = append(used, manifest.Resource{Kind: "PodDisruptionBudget", Name: agones.EvictionBudget})
	}
	if o.Kind == "RoleBinding" {
		used = append(used, manifest.Resource{Kind: o.Node.Str("roleRef", "kind"), Name: o.Node.Str("roleRef", "name")})
	}
	return used
}

// provides lists what an object is to others. A binding is as much in use as the accounts that it gives rights to.
func provides(o *manifest.Object) []manifest.Resource {
	given := append(manifest.Provides(o), manifest.Resource{Kind: o.Kind, Name: o.Name})
	for _, subject := range o.Node.Get("subjects").Children() {
		given = append(given, manifest.Resource{Kind: subject.Str("kind"), Name: subject.Str("name")})
	}
	return given
}

// usage records which objects of a namespace keep which resources in use, whoever deployed them.
type usage struct {
	// users names one user of each resource.
	users map[manifest.Resource]string
	// candidates holds the leftovers, by UID. What they use counts only once they are found to stay.
	candidates map[types.UID]*manifest.Object
}

func (u *usage) add(o *manifest.Object) {
	for _, resource := range needs(o) {
		u.users[resource] = cmp.Or(u.users[resource], o.String())
	}
}

func (s *sweep) readUsage(ctx context.Context, leftovers []leftover) (*usage, error) {
	u := &usage{users: map[manifest.Resource]string{}, candidates: map[types.UID]*manifest.Object{}}
	for _, l := range leftovers {
		u.candidates[l.UID] = &manifest.Object{APIVersion: l.kind.Resource.APIVersion, Kind: l.kind.Kind, Name: l.Name}
	}
	for _, kind := range s.kinds {
		if !usesOthers(kind) && kind.Kind != "Certificate" || len(leftovers) == 0 {
			continue
		}
		err := kube.Each(ctx, s.client, kind.Resource, func(n *tree.Node) {
			o := manifest.FromNode(n)
			o.APIVersion, o.Kind = kind.Resource.APIVersion, kind.Kind // a list of a built-in kind leaves these out
			if uid := types.UID(n.Str("metadata", "uid")); u.candidates[uid] != nil {
				u.candidates[uid] = o
			} else {
				u.add(o)
			}
		})
		if err != nil && usesOthers(kind) {
			return nil, fmt.Errorf("list %s: %w", kind.Resource.Plural, err)
		}
	}
	return u, nil
}

// unusedDeleter returns the action for leftovers that run no servers: it deletes those that nothing uses.
func (s *sweep) unusedDeleter(ctx context.Context, leftovers []leftover) (action, error) {
	u, err := s.readUsage(ctx, leftovers)
	if err != nil {
		return nil, err
	}
	// An object that stays keeps others in use in its turn, as a secret does its store, and the store its account.
	staying := map[types.UID]Item{}
	for before := -1; before != len(staying); {
		before = len(staying)
		for _, l := range leftovers {
			if _, known := staying[l.UID]; known {
				continue
			}
			if item, stays := s.stays(l, u); stays {
				staying[l.UID] = item
				u.add(u.candidates[l.UID])
			}
		}
	}
	return func(ctx context.Context, l leftover) (Item, error) {
		if item, stays := staying[l.UID]; stays {
			return item, nil
		}
		return s.delete(ctx, l)
	}, nil
}

func (s *sweep) stays(l leftover, u *usage) (Item, bool) {
	for _, resource := range provides(u.candidates[l.UID]) {
		if user := u.users[resource]; user != "" {
			return l.item(Wait, user+" uses it"), true
		}
	}
	if !mayHoldData(l) {
		return Item{}, false
	}
	item := l.item(Keep, "it may hold data or matches, so cleanup never deletes it")
	resource := strings.TrimSuffix(l.kind.Resource.Plural+"."+l.kind.Group, ".")
	item.Command = shell.Kubectl(s.context, "-n", l.Namespace, "delete", resource, l.Name)
	return item, true
}

// mayHoldData is true for a claim, and for an object that its author, and not fleetgen, told Argo CD never to delete.
func mayHoldData(l leftover) bool {
	switch l.kind.Kind {
	case "PersistentVolumeClaim", "GameServerSet":
		return true
	case "ConfigMap", "Secret", "ExternalSecret", "SealedSecret", "SecretStore", "Certificate", "ServiceAccount",
		"Role", "RoleBinding", "PodDisruptionBudget", "Job":
		return false
	}
	options := l.Annotations[argocd.SyncOptionsAnnotation]
	return strings.Contains(options, "Prune=") || strings.Contains(options, "Delete=")
}
