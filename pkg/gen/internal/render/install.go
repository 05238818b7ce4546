package render

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

const (
	agonesNamespace = "agones-system"
	admissionGroup  = "admissionregistration.k8s.io"
)

// installation is one element of the list from which Argo CD makes the Agones Applications.
type installation struct {
	Name   string `json:"name"`
	Server string `json:"server"`
	chart
}

// installerOf returns the cluster whose settings install Agones on a server, or nil.
func (r Renderer) installerOf(server string) *model.Cluster {
	return r.Project.Installers[manifest.CanonicalServer(server)]
}

// installObjects is the AppProject and the ApplicationSet that install Agones, if any cluster asks for that.
func (r Renderer) installObjects() []*manifest.Object {
	var installations []installation
	for _, region := range r.Project.Regions {
		for _, c := range region.Clusters {
			if c.InstallAgones.On() && r.installerOf(c.Server) == c {
				installations = append(installations, installation{manifest.Suffixed("agones-"+c.Application, ""), c.Server, chartFor(c)})
			}
		}
	}
	if len(installations) == 0 {
		return nil
	}
	// Under a root Application, these come before the regions' objects.
	meta := metav1.ObjectMeta{
		Name: manifest.Suffixed("agones-"+r.Project.Name, ""), Namespace: r.Project.ArgoCD.Namespace,
		Annotations: map[string]string{argocd.WaveAnnotation: "-1"},
	}
	from := routes{}.origin(r.Project.Input.Get("project"))
	return []*manifest.Object{
		traced(&argocd.AppProject{TypeMeta: typeMeta(argocd.Version, "AppProject"), ObjectMeta: meta, Spec: installScope(installations)}, from),
		traced(&argocd.ApplicationSet{
			TypeMeta: typeMeta(argocd.Version, "ApplicationSet"), ObjectMeta: afterProjects(meta),
			Spec: r.installSet(meta.Name, installations),
		}, from),
	}
}

// installScope allows the kinds that the chart can render. It has no role: regions' operators do not run Agones.
func installScope(installations []installation) argocd.AppProjectSpec {
	const rbac = "rbac.authorization.k8s.io"
	spec := argocd.AppProjectSpec{
		ClusterResourceWhitelist: []argocd.ClusterResourceRestrictionItem{
			{Kind: "Namespace", Name: agonesNamespace},
			{Group: admissionGroup, Kind: "MutatingWebhookConfiguration"}, {Group: admissionGroup, Kind: "ValidatingWebhookConfiguration"},
			{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"}, {Group: "apiregistration.k8s.io", Kind: "APIService"},
			{Group: rbac, Kind: "ClusterRole"}, {Group: rbac, Kind: "ClusterRoleBinding"}, {Group: "scheduling.k8s.io", Kind: "PriorityClass"},
		},
		NamespaceResourceWhitelist: []metav1.GroupKind{
			{Kind: "Pod"}, {Kind: "Secret"}, {Kind: "Service"}, {Kind: "ServiceAccount"},
			{Group: "apps", Kind: "Deployment"}, {Group: "apps", Kind: "ReplicaSet"}, {Group: "monitoring.coreos.com", Kind: "ServiceMonitor"},
			{Group: "policy", Kind: "PodDisruptionBudget"}, {Group: rbac, Kind: "RoleBinding"},
		},
	}
	for _, i := range installations {
		spec.SourceRepos = append(spec.SourceRepos, i.RepoURL)
		// The allocation API needs one RoleBinding in kube-system.
		spec.Destinations = append(spec.Destinations,
			argocd.ApplicationDestination{Server: i.Server, Namespace: agonesNamespace},
			argocd.ApplicationDestination{Server: i.Server, Namespace: "kube-system"})
	}
	slices.Sort(spec.SourceRepos)
	spec.SourceRepos = slices.Compact(spec.SourceRepos)
	return spec
}

// installSet keeps the whole chart in one wave, in which Argo CD applies the CRDs and waits for them before
// any workload. With the webhooks in a later wave, Fleets that are retrying would get in unchecked.
func (r Renderer) installSet(project string, installations []installation) argocd.ApplicationSetSpec {
	list := &argocd.ListGenerator{}
	for _, i := range installations {
		list.Elements = append(list.Elements, tree.Encode(i))
	}
	return argocd.ApplicationSetSpec{
		GoTemplate:        true,
		GoTemplateOptions: []string{"missingkey=error"},
		SyncPolicy:        &argocd.ApplicationSetSyncPolicy{PreserveResourcesOnDeletion: true},
		Generators:        []argocd.ApplicationSetGenerator{{List: list}},
		Template: argocd.ApplicationSetTemplate{
			ApplicationSetTemplateMeta: argocd.ApplicationSetTemplateMeta{Name: "{{ .name }}"},
			Spec: argocd.ApplicationSpec{
				Project: project,
				Source: &argocd.ApplicationSource{
					RepoURL: "{{ .repoURL }}", Chart: "agones", TargetRevision: "{{ .version }}",
					Tools: argocd.Tools{Helm: &argocd.ApplicationSourceHelm{ReleaseName: "agones", Values: "{{ .values }}"}},
				},
				Destination: argocd.ApplicationDestination{Server: "{{ .server }}", Namespace: agonesNamespace},
				SyncPolicy: &argocd.SyncPolicy{
					// Nothing is pruned: deleting a CRD deletes every Fleet, and the chart cannot mark its CRDs.
					Automated: &argocd.SyncPolicyAutomated{SelfHeal: true},
					Retry:     r.retry(),
					// The CRDs are too large for a client-side apply.
					SyncOptions: []string{argocd.CreateNamespace, argocd.ServerSideApply, argocd.RespectIgnoreDifferences, argocd.NoPrune, argocd.NoDelete},
				},
				IgnoreDifferences: chartCertificates(),
			},
		},
	}
}

// chartCertificates are made anew each time the chart is rendered. They
// belong together, so either all of them keep their first value or none may.
func chartCertificates() (rules []argocd.ResourceIgnoreDifferences) {
	ignore := func(group, kind, pointer string, names ...string) {
		for _, name := range names {
			rules = append(rules, argocd.ResourceIgnoreDifferences{Group: group, Kind: kind, Name: name, JSONPointers: []string{pointer}})
		}
	}
	const bundle = "/webhooks/0/clientConfig/caBundle"
	ignore("", "Secret", "/data", "agones-cert", "allocator-client-ca", "allocator-tls", "allocator-tls-ca")
	ignore("apiregistration.k8s.io", "APIService", "/spec/caBundle", "v1.allocation.agones.dev")
	ignore(admissionGroup, "ValidatingWebhookConfiguration", bundle, "agones-validation-webhook")
	ignore(admissionGroup, "MutatingWebhookConfiguration", bundle, "agones-mutation-webhook", "zzz-agones-mutation-webhook")
	return rules
}

// retry is how Applications retry a failed sync. Waves order nothing between Applications,
// so where Agones arrives beside the games, they have no limit and wait for its CRDs.
func (r Renderer) retry() *argocd.RetryStrategy {
	// A new commit is synced only at the next retry, so the pauses stay short. Argo CD's own grow to minutes.
	retry := &argocd.RetryStrategy{Limit: 5, Refresh: true, Backoff: &argocd.Backoff{Duration: "3s", MaxDuration: "20s"}}
	if len(r.Project.Installers) > 0 {
		retry.Limit = -1
	}
	return retry
}
