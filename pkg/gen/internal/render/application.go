package render

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	psa "k8s.io/pod-security-admission/api"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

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
func (r Renderer) App(region *model.Region, f *Folder) *App {
	c := f.Cluster
	app := &App{
		Name: c.Application, Region: region.Name, Cluster: c.Name, Wave: strconv.Itoa(region.Wave),
		Project: region.AppProject.Name, Server: c.Server, Namespace: c.Namespace,
		Path:        path.Join(r.Project.Git.Path, layout.Out, layout.ClusterDir(region.Name, c.Name)),
		PodSecurity: podSecurity(f), Prune: c.ArgoCD.Prune, SelfHeal: c.ArgoCD.SelfHeal, Retries: r.retries(c),
		SyncOptions: []string{argocd.CreateNamespace}, IgnoreDifferences: []argocd.ResourceIgnoreDifferences{},
		cluster: c,
	}
	if len(c.ArgoCD.Labels)+len(c.ArgoCD.Annotations) > 0 {
		app.Metadata = &AppMetadata{Labels: c.ArgoCD.Labels, Annotations: c.ArgoCD.Annotations}
	}
	for _, o := range f.counted {
		app.IgnoreDifferences = append(app.IgnoreDifferences, argocd.ResourceIgnoreDifferences{
			Group: o.GroupKind().Group, Kind: o.Kind, Name: o.Name, JSONPointers: []string{"/spec/replicas"},
		})
	}
	app.IgnoreDifferences = append(app.IgnoreDifferences, c.ArgoCD.IgnoreDifferences...)
	// Without Respect the diff hides the count, but every sync still resets it.
	if len(f.counted) > 0 {
		app.SyncOptions = append(app.SyncOptions, argocd.RespectIgnoreDifferences)
	}
	for _, option := range c.ArgoCD.SyncOptions {
		if !slices.Contains(app.SyncOptions, option) {
			app.SyncOptions = append(app.SyncOptions, option)
		}
	}
	return app
}

// fewRetries ride out an outage of about a minute.
const fewRetries = 3

// retries is how often a cluster's Application retries a failed sync.
//
// The retries stay on one commit. With retry.refresh, the retry of a self-heal would apply the newest commit's Fleet
// and run no hook, which lets a build past its trial. The next commit therefore waits for all retries, so they are few.
func (r Renderer) retries(c *model.Cluster) int64 {
	if r.installerOf(c.Server) != nil {
		return 8 // Waves order nothing between Applications, so the first sync waits minutes for Agones's CRDs.
	}
	return fewRetries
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
	return traced(&argocd.Application{
		TypeMeta: typeMeta(argocd.Version, "Application"),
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

func (r Renderer) applicationSet(apps []*App) *manifest.Object {
	list := &argocd.ListGenerator{Elements: []*tree.Node{}}
	for _, app := range apps {
		list.Elements = append(list.Elements, tree.Encode(app))
	}
	parameters := &App{
		Name: "{{ .name }}", Region: "{{ .region }}", Cluster: "{{ .cluster }}", Wave: "{{ .wave }}",
		Project: "{{ .project }}",
		Server:  "{{ .server }}", Namespace: "{{ .namespace }}", Path: "{{ .path }}", PodSecurity: "{{ .podSecurity }}",
		Prune: true, SelfHeal: true, Retries: fewRetries, SyncOptions: []string{argocd.CreateNamespace},
	}
	p := r.Project
	return traced(&argocd.ApplicationSet{
		TypeMeta:   typeMeta(argocd.Version, "ApplicationSet"),
		ObjectMeta: afterProjects(metav1.ObjectMeta{Name: p.ArgoCD.ApplicationSet, Namespace: p.ArgoCD.Namespace}),
		Spec: argocd.ApplicationSetSpec{
			GoTemplate:        true,
			GoTemplateOptions: []string{"missingkey=error"},
			SyncPolicy:        &argocd.ApplicationSetSyncPolicy{PreserveResourcesOnDeletion: true},
			Generators:        []argocd.ApplicationSetGenerator{{List: list}},
			Template:          r.template(parameters, escapeTemplate),
			TemplatePatch:     new(templatePatch(apps)),
		},
	}, routes{}.origin(p.Input.Get("project")))
}

// afterProjects has a root Application sync an ApplicationSet after the AppProjects. One that is reconciled before
// its projects exist makes no Application, and is tried again only three minutes later.
func afterProjects(meta metav1.ObjectMeta) metav1.ObjectMeta {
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
