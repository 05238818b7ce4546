package argo

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/api/monitoring"
	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/api/secrets"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/origin"
	"fleetgen/pkg/gen/internal/tree"
)

// standardKinds is every kind that fleetgen can emit, in use or not, because Argo CD
// never prunes a kind that has left the list; and their children, so that they show in its tree.
func standardKinds() []metav1.GroupKind {
	return []metav1.GroupKind{
		{Kind: "ConfigMap"}, {Kind: "Pod"}, {Kind: "Service"}, {Kind: "ServiceAccount"},
		{Group: agones.Group, Kind: "Fleet"}, {Group: agones.Group, Kind: "GameServer"},
		{Group: agones.Group, Kind: "GameServerSet"},
		{Group: "apps", Kind: "Deployment"}, {Group: "apps", Kind: "ReplicaSet"},
		{Group: rollouts.Group, Kind: "Rollout"},
		{Group: "autoscaling", Kind: "HorizontalPodAutoscaler"},
		{Group: agones.AutoscalingGroup, Kind: "FleetAutoscaler"},
		{Group: agones.MulticlusterGroup, Kind: "GameServerAllocationPolicy"},
		{Group: "batch", Kind: "Job"},
		{Group: secrets.SealedGroup, Kind: "SealedSecret"},
		{Group: secrets.ExternalGroup, Kind: "ExternalSecret"},
		{Group: monitoring.Group, Kind: "PrometheusRule"},
		{Group: "policy", Kind: "PodDisruptionBudget"},
		{Group: "rbac.authorization.k8s.io", Kind: "Role"}, {Group: "rbac.authorization.k8s.io", Kind: "RoleBinding"},
	}
}

// AppProject confines a region to one repository and to its own servers and namespaces.
func (r Renderer) AppProject(region *model.Region, clusters []*folder.Folder) *manifest.Object {
	spec := argocd.AppProjectSpec{
		SourceRepos:                []string{r.Project.Git.URL},
		NamespaceResourceWhitelist: append(standardKinds(), region.AppProject.NamespaceResourceWhitelist...),
		SyncWindows:                r.syncWindows(region),
	}
	allowClusterWide := func(item argocd.ClusterResourceRestrictionItem) {
		if !slices.Contains(spec.ClusterResourceWhitelist, item) {
			spec.ClusterResourceWhitelist = append(spec.ClusterResourceWhitelist, item)
		}
	}
	for _, c := range clusters {
		spec.Destinations = append(spec.Destinations, argocd.ApplicationDestination{
			Server: c.Cluster.Server, Namespace: c.Cluster.Namespace,
		})
		allowClusterWide(argocd.ClusterResourceRestrictionItem{Kind: "Namespace", Name: c.Cluster.Namespace})
		for _, o := range c.Objects {
			switch kind := o.GroupKind(); {
			case o.Typed != nil:
			case r.clusterScoped(region, o):
				allowClusterWide(argocd.ClusterResourceRestrictionItem{Group: kind.Group, Kind: kind.Kind, Name: o.Name})
			default:
				spec.NamespaceResourceWhitelist = append(spec.NamespaceResourceWhitelist,
					metav1.GroupKind{Group: kind.Group, Kind: kind.Kind})
			}
		}
	}
	for _, kind := range region.AppProject.ClusterResourceWhitelist {
		allowClusterWide(argocd.ClusterResourceRestrictionItem{Group: kind.Group, Kind: kind.Kind})
	}
	slices.SortFunc(spec.NamespaceResourceWhitelist, func(a, b metav1.GroupKind) int {
		return cmp.Or(cmp.Compare(a.Group, b.Group), cmp.Compare(a.Kind, b.Kind))
	})
	spec.NamespaceResourceWhitelist = slices.Compact(spec.NamespaceResourceWhitelist)
	if len(region.Operators) > 0 {
		spec.Roles = []argocd.ProjectRole{{
			Name: operatorRole, Groups: region.Operators,
			Policies: operatorPolicies("proj:"+region.AppProject.Name+":"+operatorRole, region.AppProject.Name),
		}}
	}
	return origin.Traced(&argocd.AppProject{
		TypeMeta:   folder.Type(argocd.Version, "AppProject"),
		ObjectMeta: metav1.ObjectMeta{Name: region.AppProject.Name, Namespace: r.Project.ArgoCD.Namespace},
		Spec:       FitProject(spec, r.Project.ArgoCD.Version),
	}, appProjectOrigin(region))
}

const operatorRole = "operator"

// operatorPolicies lets a subject see and sync one AppProject's Applications. It may delete nothing.
func operatorPolicies(subject, appProject string) []string {
	var lines []string
	for _, grant := range []string{"applications, get", "applications, sync", "logs, get"} {
		lines = append(lines, fmt.Sprintf("p, %s, %s, %s/*, allow", subject, grant, appProject))
	}
	return lines
}

// syncWindows gives each window a zone and a selector. Without one Argo CD reads it as UTC, or matches nothing.
// It also lets a running sync finish, where Argo CD can: a window that closes would otherwise stop a release halfway.
func (r Renderer) syncWindows(region *model.Region) []argocd.SyncWindow {
	var windows []argocd.SyncWindow
	for _, given := range region.SyncWindows {
		overrun := given.SyncOverrun == nil || *given.SyncOverrun
		windows = append(windows, argocd.SyncWindow{
			Kind: given.Kind, Schedule: given.Schedule, Duration: given.Duration,
			TimeZone:     cmp.Or(given.TimeZone, region.TimeZone),
			Applications: []string{"*"},
			ManualSync:   given.ManualSync,
			SyncOverrun:  overrun && r.Project.ArgoCD.Version.Has(argocd.SyncOverrun),
			Description:  given.Description,
		})
	}
	return windows
}

func appProjectOrigin(r *model.Region) origin.Func {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		window := func(n *tree.Node) origin.Func {
			if n.Has("timeZone") {
				return n.Nearest
			}
			return origin.Routes{"timeZone": origin.At(r.Source, "timeZone"), "": n.Nearest}.Or(n)
		}
		return origin.Routes{
			"metadata": origin.Metadata(r.Source),
			"spec.syncWindows": origin.Indexed(r.Source.Get("syncWindows").Children(), window,
				origin.At(r.Source, "syncWindows")),
			"spec.roles.0.groups": origin.At(r.Source, "operators"),
		}.Or(r.Source)(path)
	}
}

// clusterScoped reports whether an object has no namespace on the cluster.
func (r Renderer) clusterScoped(region *model.Region, o *manifest.Object) bool {
	kind := o.GroupKind()
	if r.ClusterScoped != nil {
		if scoped, known := r.ClusterScoped(kind); known {
			return scoped
		}
	}
	listed := metav1.GroupKind{Group: kind.Group, Kind: kind.Kind}
	if slices.Contains(region.AppProject.NamespaceResourceWhitelist, listed) {
		return false
	}
	return manifest.ClusterScoped(kind) || slices.Contains(region.AppProject.ClusterResourceWhitelist, listed) ||
		strings.HasPrefix(kind.Kind, "Cluster") && kind.Kind != "Cluster"
}

// FitProject leaves out the fields of an AppProject that the project's Argo CD lacks, and would refuse.
func FitProject(spec argocd.AppProjectSpec, version argocd.Release) argocd.AppProjectSpec {
	if !version.Has(argocd.NamedClusterResources) {
		var kinds []argocd.ClusterResourceRestrictionItem
		for _, item := range spec.ClusterResourceWhitelist {
			item.Name = ""
			if !slices.Contains(kinds, item) {
				kinds = append(kinds, item)
			}
		}
		spec.ClusterResourceWhitelist = kinds
	}
	if !version.Has(argocd.WindowDescription) {
		for i := range spec.SyncWindows {
			spec.SyncWindows[i].Description = ""
		}
	}
	return spec
}
