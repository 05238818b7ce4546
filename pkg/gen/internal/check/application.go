package check

import (
	"cmp"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
)

func applicationRules() []rule {
	return []rule{
		refusal("application", "An Application has a source, one destination and sync options that Argo CD knows.",
			"add it", onApplication(application)),
		refusal("outside-project",
			"An Application's source and destination, and every object that it syncs, are allowed by its AppProject.",
			"allow it in the AppProject, or change it", onApplication(applicationInProject), objectInProject),
	}
}

// appSpec is an Application, whether it is written out or made by an ApplicationSet.
type appSpec struct {
	*argocd.ApplicationSpec
	// at leads to the spec, or to its template.
	at *field
}

// applicationsOf returns what an object makes Argo CD sync. Where the parameters
// of an ApplicationSet cannot be known, that includes its bare template.
func (c *check) applicationsOf(o *object) []appSpec {
	switch v := o.value.(type) {
	case *argocd.Application:
		return []appSpec{{&v.Spec, root("spec")}}
	case *argocd.ApplicationSet:
		var specs []appSpec
		at, expansion := root("spec.template.spec"), c.expand(o, v)
		for i := range expansion.Applications {
			specs = append(specs, appSpec{&expansion.Applications[i].Spec, at})
		}
		if expansion.Partial && v.Spec.TemplatePatch == nil && !overridesTemplate(o.Node) {
			specs = append(specs, appSpec{&v.Spec.Template.Spec, at})
		}
		return specs
	}
	return nil
}

func onApplication(f func(*check, appSpec)) func(*check) {
	return func(c *check) {
		for _, app := range c.applicationsOf(c.self) {
			f(c, app)
		}
	}
}

// appSpecs returns the Applications that may sync the present object.
func (c *check) appSpecs() []appSpec {
	if app := c.set.Application; app != nil {
		return []appSpec{{ApplicationSpec: &app.Spec}}
	}
	if c.index.appSpecs == nil {
		c.index.appSpecs = map[string][]appSpec{}
		for i := range c.index.objects {
			for _, app := range c.applicationsOf(&c.index.objects[i]) {
				c.index.appSpecs[app.Destination.Namespace] = append(c.index.appSpecs[app.Destination.Namespace], app)
				c.index.appSpecs["*"] = append(c.index.appSpecs["*"], app)
			}
		}
	}
	if c.self.Namespace == "" {
		return c.index.appSpecs["*"]
	}
	return c.index.appSpecs[c.self.Namespace]
}

func application(c *check, app appSpec) {
	if app.Source == nil && len(app.Sources) == 0 && app.SourceHydrator == nil {
		c.at(app.at.to("source")).say("source or sources is required")
	}
	if s := app.Source; s != nil && len(app.Sources) == 0 && (s.RepoURL == "" || s.Path == "" && s.Chart == "") {
		c.at(app.at.to("source")).fix(`add what is missing; the root of a repository is path: "."`).
			say("a source needs a repoURL, and a path or a chart")
	}
	if d := app.Destination; (d.Server == "") == (d.Name == "") {
		c.at(app.at.to("destination")).fix("set one of them").say("a destination needs either server or name")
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
		if name := argocd.OptionName(option); !slices.Contains(known, name) && !placeholder(option) {
			c.at(app.at.to("syncPolicy.syncOptions").item(i)).errorIf(diag.Closest(name, known) != "").
				fix(cmp.Or(diag.DidYouMean(name, known), "remove it")).say("Argo CD ignores the unknown sync option %q", name)
		}
	}
}

// projectNamed finds an AppProject, which is in Argo CD's namespace even where its Application is not.
func (c *check) projectNamed(name string) (*object, bool) {
	if o, found := c.find(argocd.Group, "AppProject", name); found {
		return o, true
	}
	return c.lookup(manifest.ID{Group: argocd.Group, Kind: "AppProject", Namespace: "argocd", Name: name})
}

func applicationInProject(c *check, app appSpec) {
	o, found := c.projectNamed(app.Project)
	project, _ := valueOf[argocd.AppProject](o)
	if !found {
		project, found = c.set.Projects[app.Project]
	}
	if !found && app.Project != "default" && !c.set.Generated && !placeholder(app.Project) {
		c.undefined("AppProject", app.Project, app.at.to("project"))
	}
	if project == nil {
		return
	}
	source := func(url string, at *field) {
		if !placeholder(url) && !project.Spec.AllowsSource(url) {
			c.at(at.to("repoURL")).say("the AppProject %q does not list %s in sourceRepos", project.Name, url)
		}
	}
	if app.Source != nil && len(app.Sources) == 0 {
		source(app.Source.RepoURL, app.at.to("source"))
	}
	for i := range app.Sources {
		source(app.Sources[i].RepoURL, app.at.to("sources").item(i))
	}
	d := app.Destination
	if !placeholder(d.Server+d.Name+d.Namespace) && !project.Spec.MayAllowDestination(d) {
		c.at(app.at.to("destination")).
			say("the AppProject %q does not allow namespace %q on %s", project.Name, d.Namespace, d.Server+d.Name)
	}
	// Argo CD asks only if the namespace is missing, unless it also has to label it.
	if app.HasSyncOption(argocd.CreateNamespace) && !placeholder(d.Namespace) &&
		!project.Spec.AllowsKind("", "Namespace", d.Namespace, false) {
		c.at(app.at.to("syncPolicy.syncOptions")).errorIf(app.SyncPolicy.ManagedNamespaceMetadata != nil).
			fix("add the Namespace to the AppProject's clusterResourceWhitelist").
			say("the AppProject %q does not let CreateNamespace make the namespace", project.Name)
	}
}

func objectInProject(c *check) {
	project, o := c.set.Project, c.self
	if project == nil {
		return
	}
	if !project.Spec.AllowsKind(o.GroupKind().Group, o.Kind, o.Name, !c.clusterScoped(o.Object)) {
		c.at(root("kind")).say("the AppProject does not allow a %s, so the whole sync fails", o.Kind)
	}
	if app := c.set.Application; app != nil && o.namespace != "" && o.namespace != app.Spec.Destination.Namespace {
		destination := app.Spec.Destination
		destination.Namespace = o.namespace
		if !project.Spec.MayAllowDestination(destination) {
			c.at(root("metadata.namespace")).fix("leave the namespace out").
				say("the AppProject does not allow namespace %q, so the whole sync fails", o.namespace)
		}
	}
}
