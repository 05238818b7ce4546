// Package argo renders Argo CD's own objects and settings.
package argo

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	psa "k8s.io/pod-security-admission/api"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/origin"
	"fleetgen/pkg/gen/internal/render/release"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

// Renderer renders for one project.
type Renderer struct {
	Project *model.Project
	// ClusterScoped says whether a custom kind has no namespace, where the project's CRDs tell. It may be nil.
	ClusterScoped func(schema.GroupKind) (scoped, known bool)
}

// App is one element of the ApplicationSet's list: all that sets one cluster's Application apart.
// Users' text goes here and not into the template, so Argo CD never takes it for a template.
type App struct {
	Name      string `json:"name"`
	Region    string `json:"region"`
	Cluster   string `json:"cluster"`
	Wave      string `json:"wave"`
	Project   string `json:"project"`
	Server    string `json:"server"`
	Namespace string `json:"namespace"`
	Path      string `json:"path"`
	// PodSecurity is empty where the namespace's labels are left alone.
	PodSecurity       string                             `json:"podSecurity"`
	Prune             bool                               `json:"prune"`
	SelfHeal          bool                               `json:"selfHeal"`
	Retries           int64                              `json:"retries"`
	SyncOptions       []string                           `json:"syncOptions"`
	IgnoreDifferences []argocd.ResourceIgnoreDifferences `json:"ignoreDifferences"`
	// Metadata is nil unless the input gives the Application labels or annotations.
	Metadata *AppMetadata `json:"metadata,omitempty"`

	cluster *model.Cluster
}

// AppMetadata is what the input adds to an Application's metadata.
type AppMetadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// App describes the Application of a rendered cluster.
func (r Renderer) App(region *model.Region, f *folder.Folder) *App {
	c := f.Cluster
	app := &App{
		Name: c.Application, Region: region.Name, Cluster: c.Name, Wave: strconv.Itoa(region.Wave),
		Project: region.AppProject.Name, Server: c.Server, Namespace: c.Namespace,
		Path:        path.Join(r.Project.Git.Path, layout.Out, layout.ClusterDir(region.Name, c.Name)),
		PodSecurity: podSecurity(f), Prune: c.ArgoCD.Prune, SelfHeal: c.ArgoCD.SelfHeal,
		Retries:     release.Retries(r.Project, c),
		SyncOptions: []string{argocd.CreateNamespace}, IgnoreDifferences: []argocd.ResourceIgnoreDifferences{},
		cluster: c,
	}
	if len(c.ArgoCD.Labels)+len(c.ArgoCD.Annotations) > 0 {
		app.Metadata = &AppMetadata{Labels: c.ArgoCD.Labels, Annotations: c.ArgoCD.Annotations}
	}
	for _, o := range f.Counted {
		app.IgnoreDifferences = append(app.IgnoreDifferences, argocd.ResourceIgnoreDifferences{
			Group: o.GroupKind().Group, Kind: o.Kind, Name: o.Name, JSONPointers: []string{"/spec/replicas"},
		})
	}
	app.IgnoreDifferences = append(app.IgnoreDifferences, c.ArgoCD.IgnoreDifferences...)
	// Without Respect the diff hides the count, but every sync still resets it.
	if len(f.Counted) > 0 {
		app.SyncOptions = append(app.SyncOptions, argocd.RespectIgnoreDifferences)
	}
	for _, option := range c.ArgoCD.SyncOptions {
		if !slices.Contains(app.SyncOptions, option) {
			app.SyncOptions = append(app.SyncOptions, option)
		}
	}
	return app
}

// ownedByAgones are the fields that Agones writes.
func ownedByAgones() []argocd.ResourceIgnoreDifferences {
	return []argocd.ResourceIgnoreDifferences{
		{Group: agones.Group, Kind: "GameServer", JSONPointers: []string{"/status", "/spec/ports"}},
		{Group: agones.Group, Kind: "Fleet", JSONPointers: []string{"/status"}},
	}
}

// Application is what Argo CD will make of an App. It is checked, not written.
func (r Renderer) Application(app *App) *manifest.Object {
	template := r.template(app, func(text string) string { return text })
	rules := len(template.Spec.IgnoreDifferences) - len(app.cluster.ArgoCD.IgnoreDifferences)
	maps.Copy(template.Labels, app.cluster.ArgoCD.Labels)
	return origin.Traced(&argocd.Application{
		TypeMeta: folder.Type(argocd.Version, "Application"),
		ObjectMeta: metav1.ObjectMeta{
			Name: template.Name, Namespace: r.Project.ArgoCD.Namespace,
			Labels: template.Labels, Annotations: app.cluster.ArgoCD.Annotations,
		},
		Spec: template.Spec,
	}, applicationOrigin(app.cluster, rules))
}

// template has no finalizer, so deleting an Application leaves its Fleets running.
func (r Renderer) template(app *App, escape func(string) string) argocd.ApplicationSetTemplate {
	policy := &argocd.SyncPolicy{
		Automated: &argocd.SyncPolicyAutomated{Prune: app.Prune, SelfHeal: app.SelfHeal},
		Retry: &argocd.RetryStrategy{
			Limit: app.Retries, Backoff: &argocd.Backoff{Duration: "10s", MaxDuration: "40s"},
		},
		SyncOptions: app.SyncOptions,
	}
	if app.PodSecurity != "" {
		policy.ManagedNamespaceMetadata = &argocd.ManagedNamespaceMetadata{
			Labels: map[string]string{psa.EnforceLevelLabel: app.PodSecurity},
		}
	}
	git := r.Project.Git
	return argocd.ApplicationSetTemplate{
		ApplicationSetTemplateMeta: argocd.ApplicationSetTemplateMeta{
			Name: app.Name,
			Labels: map[string]string{
				manifest.RegionLabel: app.Region, manifest.ClusterLabel: app.Cluster, manifest.WaveLabel: app.Wave,
			},
		},
		Spec: argocd.ApplicationSpec{
			Project: app.Project,
			Source: &argocd.ApplicationSource{
				RepoURL: escape(git.URL), TargetRevision: escape(git.Revision), Path: app.Path,
			},
			Destination:       argocd.ApplicationDestination{Server: app.Server, Namespace: app.Namespace},
			SyncPolicy:        policy,
			IgnoreDifferences: append(ownedByAgones(), app.IgnoreDifferences...),
		},
	}
}

// ApplicationSet makes an Application of each App.
func (r Renderer) ApplicationSet(apps []*App) *manifest.Object {
	list := &argocd.ListGenerator{Elements: []*tree.Node{}}
	for _, app := range apps {
		list.Elements = append(list.Elements, tree.Encode(app))
	}
	parameters := &App{
		Name: "{{ .name }}", Region: "{{ .region }}", Cluster: "{{ .cluster }}", Wave: "{{ .wave }}",
		Project: "{{ .project }}",
		Server:  "{{ .server }}", Namespace: "{{ .namespace }}", Path: "{{ .path }}", PodSecurity: "{{ .podSecurity }}",
		Prune: true, SelfHeal: true, Retries: release.FewRetries, SyncOptions: []string{argocd.CreateNamespace},
	}
	p := r.Project
	return origin.Traced(&argocd.ApplicationSet{
		TypeMeta:   folder.Type(argocd.Version, "ApplicationSet"),
		ObjectMeta: AfterProjects(metav1.ObjectMeta{Name: p.ArgoCD.ApplicationSet, Namespace: p.ArgoCD.Namespace}),
		Spec: argocd.ApplicationSetSpec{
			GoTemplate:        true,
			GoTemplateOptions: []string{"missingkey=error"},
			SyncPolicy:        &argocd.ApplicationSetSyncPolicy{PreserveResourcesOnDeletion: true},
			Generators:        []argocd.ApplicationSetGenerator{{List: list}},
			Template:          r.template(parameters, escapeTemplate),
			TemplatePatch:     new(templatePatch(apps)),
		},
	}, origin.Routes{}.Or(p.Input.Get("project")))
}

// AfterProjects has a root Application sync an ApplicationSet after the AppProjects. One that is reconciled before
// its projects exist makes no Application, and is tried again only three minutes later.
func AfterProjects(meta metav1.ObjectMeta) metav1.ObjectMeta {
	meta.Annotations = map[string]string{argocd.WaveAnnotation: "1"}
	return meta
}

// escapeTemplate keeps text from being read as a Go template.
func escapeTemplate(text string) string { return strings.ReplaceAll(text, "{{", `{{ "{{" }}`) }

// templatePatch carries what is not a string, which a template cannot. A list in
// the patch replaces the template's, so it repeats the rules for Agones's fields.
func templatePatch(apps []*App) string {
	metadata := ""
	if slices.ContainsFunc(apps, func(app *App) bool { return app.Metadata != nil }) {
		// Unlike .metadata, index gives no error for an element that lacks the key.
		metadata = `{{- with index . "metadata" }}
metadata: {{ toJson . }}
{{- end }}
`
	}
	var owned strings.Builder
	for _, rule := range ownedByAgones() {
		owned.WriteString("  - " + string(tree.Encode(rule).JSON()) + "\n")
	}
	return metadata + `spec:
  syncPolicy:
    automated:
      prune: {{ .prune }}
      selfHeal: {{ .selfHeal }}
    retry:
      limit: {{ .retries }}
    syncOptions: {{ toJson .syncOptions }}
    {{- if not .podSecurity }}
    managedNamespaceMetadata: null
    {{- end }}
  ignoreDifferences:
` + owned.String() + `  {{- range .ignoreDifferences }}
  - {{ toJson . }}
  {{- end }}
`
}

// applicationOrigin places the user's own ignore rules, which follow the generated ones.
func applicationOrigin(c *model.Cluster, generatedRules int) origin.Func {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		generated := func(struct{}) origin.Func { return origin.Nearest(c.Source) }
		own := origin.At(c.Source, "argocd", "ignoreDifferences")
		return origin.Routes{
			"metadata.name":                            origin.At(c.Source, "application"),
			"metadata.labels":                          origin.At(c.Source, "argocd", "labels"),
			"metadata.annotations":                     origin.At(c.Source, "argocd", "annotations"),
			"spec.destination.server":                  origin.At(c.Source, "server"),
			"spec.syncPolicy.managedNamespaceMetadata": origin.Nearest(c.Source, "podSecurity"),
			"spec.ignoreDifferences":                   origin.Indexed(make([]struct{}, generatedRules), generated, own),
		}.Or(c.Source)(path)
	}
}
