package workload

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/origin"
	"fleetgen/pkg/gen/internal/tree"
)

var ruleForeignNamespace = diag.Rule{
	ID: "object-namespace", Severity: diag.Error,
	Purpose: "An entry of objects stays in its region's namespace, " +
		"which is all that the AppProject allows and what Kustomize would write.",
	Remedy: "leave the namespace out, and each region fills in its own",
}

// objects renders the pass-through objects, each as Kustomize will build it.
func (c *cluster) objects() []*manifest.Object {
	var objects []*manifest.Object
	for _, source := range c.Cluster.Objects {
		n := source.Source.Clone()
		n.Walk(func(n *tree.Node) bool {
			if n.Kind == tree.Map {
				n.Kids = slices.DeleteFunc(n.Kids, func(kid *tree.Node) bool { return kid.Kind == tree.Null })
			}
			return true
		})
		n.Default(source.Key, "metadata", "name")
		model.Arrange(n.Kids, []string{"apiVersion", "kind", "metadata"}, func(kid *tree.Node) string { return kid.Key })
		c.placeInNamespace(n, source.Source)
		c.localize(n)

		o := manifest.FromNode(n)
		o.Origin = origin.Blame(source.Source.Nearest)
		objects = append(objects, o)
	}
	login := manifest.Dependencies(objects, func(o *manifest.Object) bool { return isStore(o.Kind) })
	for _, o := range objects {
		wave := c.waveOf(o)
		if login[o] {
			wave = c.storeLoginWave()
		}
		if o.Annotation(argocd.HookAnnotation) == "" {
			o.Node.Default(strconv.Itoa(wave), "metadata", "annotations", argocd.WaveAnnotation)
		}
	}
	return objects
}

// placeInNamespace does what the overlay's namespace field will, and reports where that would undo what the user wrote.
func (c *cluster) placeInNamespace(n, source *tree.Node) {
	o := manifest.FromNode(n)
	var places []tree.Path
	switch {
	case o.Kind == "Namespace":
		places = append(places, tree.Path{"metadata", "name"})
		if !source.Has("metadata", "name") {
			n.Get("metadata", "name").Text = c.Cluster.Namespace
		}
	case o.Kind == "APIService" && n.Has("spec", "service"):
		places = append(places, tree.ParsePath("spec.service.namespace"))
	case n.Has(tree.ParsePath("spec.conversion.webhook.clientConfig.service")...):
		places = append(places, tree.ParsePath("spec.conversion.webhook.clientConfig.service.namespace"))
	case !manifest.ClusterScopedToKustomize(o.GroupKind()):
		// The API server drops the namespace where it does not apply.
		places = append(places, tree.Path{"metadata", "namespace"})
	}
	if strings.HasSuffix(o.Kind, "RoleBinding") {
		for _, subject := range n.Get("subjects").Children() {
			if subject.Str("name") == "default" || subject.Str("kind") == "ServiceAccount" && !subject.Has("namespace") {
				places = append(places, tree.Path{"subjects", subject.Key, "namespace"})
			}
		}
	}
	for _, place := range places {
		n.Default(c.Cluster.Namespace, place...)
		if source.Has(place...) && n.Str(place...) != c.Cluster.Namespace {
			message := fmt.Sprintf("%q is not the region's namespace", n.Str(place...))
			c.Report(ruleForeignNamespace, source.Get(place...), message)
		}
	}
}

// waveOf returns the default wave of an entry of objects. Argo CD starts a wave only when the wave before is healthy.
// So an object that pods need, such as a ConfigMap, comes before the pods. An object that is healthy only once its
// pods run, such as a claim, comes in the same wave as the pods.
func (c *cluster) waveOf(o *manifest.Object) int {
	waves := c.Cluster.SyncWaves
	switch o.Kind {
	case "Namespace", "CustomResourceDefinition", "SecretStore", "ClusterSecretStore":
		return waves.Access - 1
	case "ServiceAccount", "Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding",
		"ConfigMap", "ExternalSecret", "SealedSecret",
		"NetworkPolicy", "LimitRange", "ResourceQuota", "PriorityClass", "RuntimeClass", "StorageClass", "PersistentVolume",
		"AnalysisTemplate", "ClusterAnalysisTemplate":
		return waves.Access
	case "Fleet", "FleetAutoscaler", "GameServer", "GameServerSet":
		return waves.Fleets
	case "PersistentVolumeClaim":
		return c.firstUse(o.Name)
	}
	return waves.Services
}

// firstUse is the wave of the first pod that mounts a claim, which may stay Pending until then.
func (c *cluster) firstUse(claim string) int {
	mounts := func(pod *model.Pod) bool {
		return slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool {
			return v.PersistentVolumeClaim != nil && v.PersistentVolumeClaim.ClaimName == claim
		})
	}
	var waves []int
	for _, s := range c.Cluster.Services {
		if mounts(&s.Pod) {
			waves = append(waves, s.SyncWave)
		}
	}
	for _, f := range c.Cluster.Fleets {
		if mounts(&f.Pod) {
			waves = append(waves, f.FirstWave())
		}
	}
	if len(waves) == 0 {
		return c.Cluster.SyncWaves.Services
	}
	return slices.Min(waves)
}
