// Package install renders what has Argo CD install the Agones chart.
package install

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/argo"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/origin"
	"fleetgen/pkg/gen/internal/tree"
)

const (
	agonesNamespace = "agones-system"
	admissionGroup  = "admissionregistration.k8s.io"
)

// Renderer renders for one project.
type Renderer struct{ Project *model.Project }

// installation is one element of the list from which Argo CD makes the Agones Applications.
type installation struct {
	Name   string `json:"name"`
	Server string `json:"server"`
	chart
	IgnoreDifferences []argocd.ResourceIgnoreDifferences `json:"ignoreDifferences"`
	// MoreSources are synced beside the chart.
	MoreSources []argocd.ApplicationSource `json:"moreSources"`
}

// installations has an entry for each server on which some cluster asks for Agones.
func (r Renderer) installations() []installation {
	var all []installation
	for _, region := range r.Project.Regions {
		for _, c := range region.Clusters {
			if !c.InstallAgones.On() || r.Project.InstallerOf(c.Server) != c {
				continue
			}
			one := installation{
				Name: manifest.Suffixed("agones-"+c.Application, ""), Server: c.Server, chart: chartFor(c),
				IgnoreDifferences: generatedCertificates(c.InstallAgones.Values), MoreSources: []argocd.ApplicationSource{},
			}
			if source := r.renewalSource(c); source != nil {
				one.MoreSources = append(one.MoreSources, *source)
			}
			all = append(all, one)
		}
	}
	return all
}

// Objects is the AppProject and the ApplicationSet that install Agones, if any cluster asks for that.
func (r Renderer) Objects() []*manifest.Object {
	installations := r.installations()
	if len(installations) == 0 {
		return nil
	}
	// Under a root Application, these come before the regions' objects.
	meta := metav1.ObjectMeta{
		Name: manifest.Suffixed("agones-"+r.Project.Name, ""), Namespace: r.Project.ArgoCD.Namespace,
		Annotations: map[string]string{argocd.WaveAnnotation: "-1"},
	}
	scope := installScope(installations)
	if r.renewsCertificates() {
		scope.SourceRepos = append(scope.SourceRepos, r.Project.Git.URL)
		scope.NamespaceResourceWhitelist = append(scope.NamespaceResourceWhitelist,
			metav1.GroupKind{Group: "batch", Kind: "Job"}, metav1.GroupKind{Group: rbacv1.GroupName, Kind: "Role"})
	}
	project := &argocd.AppProject{
		TypeMeta: folder.Type(argocd.Version, "AppProject"), ObjectMeta: meta,
		Spec: argo.FitProject(scope, r.Project.ArgoCD.Version),
	}
	set := &argocd.ApplicationSet{
		TypeMeta: folder.Type(argocd.Version, "ApplicationSet"), ObjectMeta: argo.AfterProjects(meta),
		Spec: r.installSet(meta.Name, installations),
	}
	from := origin.Routes{}.Or(r.Project.Input.Get("project"))
	return []*manifest.Object{origin.Traced(project, from), origin.Traced(set, from)}
}

// installScope allows the kinds that the chart can render. It has no role: regions' operators do not run Agones.
func installScope(installations []installation) argocd.AppProjectSpec {
	const rbac = rbacv1.GroupName
	spec := argocd.AppProjectSpec{
		ClusterResourceWhitelist: []argocd.ClusterResourceRestrictionItem{
			{Kind: "Namespace", Name: agonesNamespace},
			{Group: admissionGroup, Kind: "MutatingWebhookConfiguration"},
			{Group: admissionGroup, Kind: "ValidatingWebhookConfiguration"},
			{Group: "apiextensions.k8s.io", Kind: "CustomResourceDefinition"},
			{Group: "apiregistration.k8s.io", Kind: "APIService"},
			{Group: rbac, Kind: "ClusterRole"}, {Group: rbac, Kind: "ClusterRoleBinding"},
			{Group: "scheduling.k8s.io", Kind: "PriorityClass"},
		},
		NamespaceResourceWhitelist: []metav1.GroupKind{
			{Kind: "Pod"}, {Kind: "Secret"}, {Kind: "Service"}, {Kind: "ServiceAccount"},
			{Group: "apps", Kind: "Deployment"}, {Group: "apps", Kind: "ReplicaSet"},
			{Group: "monitoring.coreos.com", Kind: "ServiceMonitor"},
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
	// The CRDs are too large for a client-side apply.
	options := []string{argocd.CreateNamespace, argocd.ServerSideApply, argocd.RespectIgnoreDifferences}
	if r.Project.ArgoCD.Version.Has(argocd.ApplicationPruneOptions) {
		options = append(options, argocd.NoPrune, argocd.NoDelete)
	}
	return argocd.ApplicationSetSpec{
		GoTemplate:        true,
		GoTemplateOptions: []string{"missingkey=error"},
		SyncPolicy:        &argocd.ApplicationSetSyncPolicy{PreserveResourcesOnDeletion: true},
		Generators:        []argocd.ApplicationSetGenerator{{List: list}},
		TemplatePatch:     new(installPatch),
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
					Automated:   &argocd.SyncPolicyAutomated{SelfHeal: true},
					Retry:       r.installRetry(),
					SyncOptions: options,
				},
			},
		},
	}
}

// installPatch carries the lists, which a template cannot. With more sources, the chart becomes the first of them.
const installPatch = `spec:
  ignoreDifferences: {{ toJson .ignoreDifferences }}
  {{- if .moreSources }}
  source: null
  sources:
  - repoURL: {{ toJson .repoURL }}
    chart: agones
    targetRevision: {{ toJson .version }}
    helm:
      releaseName: agones
      values: {{ toJson .values }}
  {{- range .moreSources }}
  - {{ toJson . }}
  {{- end }}
  {{- end }}
`

// installRetry is how the Application that installs Agones retries a failed sync.
func (r Renderer) installRetry() *argocd.RetryStrategy {
	// A new commit is synced only at the next retry, so the pauses stay short. Argo CD's own grow to minutes.
	retry := &argocd.RetryStrategy{Limit: -1, Refresh: true, Backoff: &argocd.Backoff{Duration: "3s", MaxDuration: "20s"}}
	// Without refresh, retries stay on one commit, so with no limit they would keep out the commit that mends it.
	if !r.Project.ArgoCD.Version.Has(argocd.RetryRefresh) {
		retry.Limit, retry.Refresh = 30, false
	}
	return retry
}
