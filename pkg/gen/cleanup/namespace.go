package cleanup

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// object is what the decisions need of a live object. A namespace may have tens of thousands.
type object struct {
	key
	meta metav1.ObjectMeta
	// path is the object's URL path.
	path string
	// application is the Application whose tracking mark the object has.
	application string
	// guarded is true if Argo CD is told not to delete the object.
	guarded         bool
	needs, provides []manifest.Resource
	// stopped is true for a Fleet or a set that wants no servers.
	stopped bool
	// fleet is the Fleet of an autoscaler or a server, and set and state are a server's.
	fleet, set, state string
}

// is reports whether the object is of one of Agones's kinds.
func (o *object) is(kind string) bool {
	return o.Kind == kind && (o.Group == agones.Group || o.Group == agones.AutoscalingGroup)
}

func summarize(o *manifest.Object) *object {
	var meta metav1.ObjectMeta
	_ = json.Unmarshal(o.Node.Get("metadata").JSON(), &meta) // the API server has checked it
	summary := &object{
		key: keyOf(o), application: live.Application(o.GroupKind(), &meta),
		guarded: guarded(meta.Annotations[argocd.SyncOptionsAnnotation]),
		needs:   needs(o), provides: provides(o),
		stopped: cmp.Or(o.Node.Str("spec", "replicas"), "0") == "0",
		fleet:   cmp.Or(o.Node.Str("spec", "fleetName"), meta.Labels[agones.FleetLabel]),
		set:     meta.Labels[live.SetLabel], state: o.Node.Str("status", "state"),
	}
	meta.Labels, meta.Annotations, meta.ManagedFields = nil, nil, nil
	summary.meta = meta
	return summary
}

// needs lists what a live object uses. A workload that will start no more pods uses nothing.
func needs(o *manifest.Object) (used []manifest.Resource) {
	phase := o.Node.Str("status", "phase")
	if o.Kind == "Pod" && (phase == "Succeeded" || phase == "Failed") ||
		o.Kind == "ReplicaSet" && o.Node.Str("spec", "replicas") == "0" ||
		o.Kind == "Job" && jobEnded(o) {
		return nil
	}
	for _, need := range manifest.Needs(o) {
		used = append(used, need.Resource)
	}
	switch {
	case o.RunsServers():
		used = append(used, manifest.Resource{Kind: "PodDisruptionBudget", Name: agones.EvictionBudget})
	case o.Kind == "RoleBinding":
		used = append(used, manifest.Resource{Kind: o.Node.Str("roleRef", "kind"), Name: o.Node.Str("roleRef", "name")})
	case manifest.PodSpecPath(o) == nil && !slices.Contains(secretKinds(), o.Kind):
		used = append(used, mentions(o.Node, "")...)
	}
	return used
}

func jobEnded(job *manifest.Object) bool {
	return slices.ContainsFunc(job.Node.Get("status", "conditions").Children(), func(c *tree.Node) bool {
		return c.Str("status") == "True" && (c.Str("type") == "Complete" || c.Str("type") == "Failed")
	})
}

// secretKinds are the kinds that make a Secret. The secrets that such an object names are its own, or a vault's.
func secretKinds() []string {
	return []string{"Secret", "ExternalSecret", "SealedSecret", "Certificate"}
}

// mentions takes each text below a field such as secretName, imagePullSecrets or certificateRefs for a Secret's name,
// and likewise for ConfigMaps. That covers an Ingress, an account, an allocation policy, and most custom resources.
func mentions(n *tree.Node, kind string) (found []manifest.Resource) {
	switch field := strings.ToLower(n.Key); {
	case strings.Contains(field, "secret") || strings.Contains(field, "certificateref"):
		kind = "Secret"
	case strings.Contains(field, "configmap"):
		kind = "ConfigMap"
	}
	if kind != "" && n.Text != "" { // an annotation may give NAMESPACE/NAME
		found = append(found, manifest.Resource{Kind: kind, Name: n.Text[strings.LastIndex(n.Text, "/")+1:]})
	}
	for _, kid := range n.Kids {
		found = append(found, mentions(kid, kind)...)
	}
	return found
}

// provides lists the names by which other objects use this one. A binding is in use while any of its accounts is.
func provides(o *manifest.Object) []manifest.Resource {
	given := append(manifest.Provides(o), manifest.Resource{Kind: o.Kind, Name: o.Name})
	for _, subject := range o.Node.Get("subjects").Children() {
		given = append(given, manifest.Resource{Kind: subject.Str("kind"), Name: subject.Str("name")})
	}
	return given
}

// mustList reports whether a decision could be wrong without the objects of a kind.
func mustList(kind kube.Kind) bool {
	return strings.HasSuffix(kind.Group, agones.Group) || slices.Contains([]string{
		"Pod", "Deployment", "ReplicaSet", "StatefulSet", "DaemonSet", "Job", "CronJob", "Rollout", "Ingress",
		"ExternalSecret", "SecretStore", "ServiceAccount", "RoleBinding", "PersistentVolumeClaim",
	}, kind.Kind)
}

// readNamespace lists every object of the kinds, and the kinds that could not be listed.
func readNamespace(
	ctx context.Context, client *kube.Client, kinds []kube.Kind,
) (objects []*object, unlisted []string, err error) {
	// Fleets are read before their sets, and sets before their servers, so that no server that is being made is missed.
	rank := func(kind kube.Kind) int {
		return slices.Index([]string{"Fleet", "GameServerSet", "GameServer"}, kind.Kind)
	}
	slices.SortStableFunc(kinds, func(a, b kube.Kind) int { return rank(a) - rank(b) })
	for _, kind := range kinds {
		// Endpoints carry their Service's labels, and have no owner to tell them by.
		if kind.Kind == "Event" || kind.Kind == "Endpoints" {
			continue
		}
		kind.Resource.MetadataOnly = kind.Kind == "Secret" || kind.Kind == "ConfigMap"
		err := kube.Each(ctx, client, kind.Resource, func(n *tree.Node) {
			o := manifest.FromNode(n)
			o.APIVersion, o.Kind = kind.Resource.APIVersion, kind.Kind // a list of a built-in kind leaves these out
			summary := summarize(o)
			summary.path = kind.Resource.Path(o.Name)
			objects = append(objects, summary)
		})
		if err != nil && (mustList(kind) || ctx.Err() != nil) {
			return nil, nil, fmt.Errorf("list %s: %w", kind.Resource.Plural, err)
		} else if err != nil {
			unlisted = append(unlisted, kind.Resource.Plural)
		}
	}
	return objects, unlisted, nil
}
