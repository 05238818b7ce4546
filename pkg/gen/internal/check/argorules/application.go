package argorules

import (
	"cmp"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

func applicationRules() []check.Rule {
	return []check.Rule{
		check.Refusal("application", "An Application has a source, one destination and sync options that Argo CD knows.",
			"add it", onApplication(application)),
		check.Refusal("outside-project",
			"An Application's source and destination, and every object that it syncs, are allowed by its AppProject.",
			"allow it in the AppProject, or change it", onApplication(applicationInProject), objectInProject),
	}
}

func onApplication(f func(*check.Run, check.AppSpec)) func(*check.Run) {
	return func(c *check.Run) {
		for _, app := range c.ApplicationsOf(c.Self) {
			f(c, app)
		}
	}
}

func application(c *check.Run, app check.AppSpec) {
	if app.Source == nil && len(app.Sources) == 0 && app.SourceHydrator == nil {
		c.At(app.At.To("source")).Say("source or sources is required")
	}
	if s := app.Source; s != nil && len(app.Sources) == 0 && (s.RepoURL == "" || s.Path == "" && s.Chart == "") {
		c.At(app.At.To("source")).Fix(`add what is missing; the root of a repository is path: "."`).
			Say("a source needs a repoURL, and a path or a chart")
	}
	if d := app.Destination; (d.Server == "") == (d.Name == "") {
		c.At(app.At.To("destination")).Fix("set one of them").Say("a destination needs either server or name")
	}
	if app.SyncPolicy == nil {
		return
	}
	known := []string{
		"ApplyOutOfSyncOnly", "ClientSideApplyMigration", "CreateNamespace", "Delete", "FailOnSharedResource", "Force",
		"Prune", "PruneLast", "PrunePropagationPolicy", "Replace", "RespectIgnoreDifferences", "ServerSideApply",
		"SkipDryRunOnMissingResource", "Validate",
	}
	for i, option := range app.SyncPolicy.SyncOptions {
		// A name that is like no known one may be from a newer Argo CD.
		if name := argocd.OptionName(option); !slices.Contains(known, name) && !check.Placeholder(option) {
			c.At(app.At.To("syncPolicy.syncOptions").Item(i)).ErrorIf(diag.Closest(name, known) != "").
				Fix(cmp.Or(diag.DidYouMean(name, known), "remove it")).Say("Argo CD ignores the unknown sync option %q", name)
		}
	}
}

// projectNamed finds an AppProject, which is in Argo CD's namespace even where its Application is not.
func projectNamed(c *check.Run, name string) (*check.Object, bool) {
	if o, found := c.Find(argocd.Group, "AppProject", name); found {
		return o, true
	}
	return c.Lookup(manifest.ID{Group: argocd.Group, Kind: "AppProject", Namespace: "argocd", Name: name})
}

func applicationInProject(c *check.Run, app check.AppSpec) {
	o, found := projectNamed(c, app.Project)
	project, _ := check.ValueOf[argocd.AppProject](o)
	if !found {
		project, found = c.Set.Projects[app.Project]
	}
	if !found && app.Project != "default" && !c.Set.Generated && !check.Placeholder(app.Project) {
		c.Undefined("AppProject", app.Project, app.At.To("project"))
	}
	if project == nil {
		return
	}
	source := func(url string, at *check.Field) {
		if !check.Placeholder(url) && !project.Spec.AllowsSource(url) {
			c.At(at.To("repoURL")).Say("the AppProject %q does not list %s in sourceRepos", project.Name, url)
		}
	}
	if app.Source != nil && len(app.Sources) == 0 {
		source(app.Source.RepoURL, app.At.To("source"))
	}
	for i := range app.Sources {
		source(app.Sources[i].RepoURL, app.At.To("sources").Item(i))
	}
	d := app.Destination
	if !check.Placeholder(d.Server+d.Name+d.Namespace) && !project.Spec.MayAllowDestination(d) {
		c.At(app.At.To("destination")).
			Say("the AppProject %q does not allow namespace %q on %s", project.Name, d.Namespace, d.Server+d.Name)
	}
	// Argo CD asks only if the namespace is missing, unless it also has to label it.
	if app.HasSyncOption(argocd.CreateNamespace) && !check.Placeholder(d.Namespace) &&
		!project.Spec.AllowsKind("", "Namespace", d.Namespace, false) {
		c.At(app.At.To("syncPolicy.syncOptions")).ErrorIf(app.SyncPolicy.ManagedNamespaceMetadata != nil).
			Fix("add the Namespace to the AppProject's clusterResourceWhitelist").
			Say("the AppProject %q does not let CreateNamespace make the namespace", project.Name)
	}
}

func objectInProject(c *check.Run) {
	project, o := c.Set.Project, c.Self
	if project == nil {
		return
	}
	if !project.Spec.AllowsKind(o.GroupKind().Group, o.Kind, o.Name, !c.ClusterScoped(o.Object)) {
		c.At(check.Root("kind")).Say("the AppProject does not allow a %s, so the whole sync fails", o.Kind)
	}
	if app := c.Set.Application; app != nil && o.CreatedIn != "" && o.CreatedIn != app.Spec.Destination.Namespace {
		destination := app.Spec.Destination
		destination.Namespace = o.CreatedIn
		if !project.Spec.MayAllowDestination(destination) {
			c.At(check.Root("metadata.namespace")).Fix("leave the namespace out").
				Say("the AppProject does not allow namespace %q, so the whole sync fails", o.CreatedIn)
		}
	}
}
