package cleanup

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/manifest"
)

// argoCD is what Argo CD's own cluster holds. It is read only if its context is known and some site has left git.
type argoCD struct {
	client *kube.Client
	err    error
	// applications is by name, and projectsInUse holds the AppProjects that they name.
	applications  map[string]argocd.ApplicationSpec
	projectsInUse map[string]bool
}

func (c *cleanup) argoResource(plural string) kube.Resource {
	return kube.Resource{APIVersion: argocd.Version, Plural: plural, Namespace: c.model.ArgoCD.Namespace}
}

func (c *cleanup) readArgoCD(ctx context.Context, sites []*site) {
	named := c.model.ArgoCDContext()
	if named == "" || !slices.ContainsFunc(sites, func(s *site) bool { return s.departed }) {
		return
	}
	var err error
	c.argo, err = kube.Within(ctx, passTimeout, func(ctx context.Context) (a argoCD, err error) {
		a.applications, a.projectsInUse = map[string]argocd.ApplicationSpec{}, map[string]bool{}
		if a.client, err = c.connect(named, ""); err != nil {
			return a, err
		}
		return a, kube.Each(ctx, a.client, c.argoResource("applications"), func(app argocd.Application) {
			a.applications[app.Name], a.projectsInUse[app.Spec.Project] = app.Spec, true
		})
	})
	if err != nil {
		c.argo = argoCD{err: fmt.Errorf("read Argo CD's Applications: %w", err)}
	}
}

// stillSyncing returns the Application that Argo CD still aims at a departed site, or "".
// Either out/argocd has not been applied yet, or another project has taken the site over under the same name.
func (a argoCD) stillSyncing(s *site) string {
	for _, name := range s.applications {
		to := a.applications[name].Destination
		if s.departed && to.Namespace == s.Namespace && manifest.CanonicalServer(to.Server) == s.servers[0] {
			return name
		}
	}
	return ""
}

// cleanArgoCD deletes the AppProject of each region that has left git, once no Application is in it.
func (c *cleanup) cleanArgoCD(ctx context.Context, sites []*site, result *Result) {
	if c.argo.client == nil {
		return
	}
	spared := map[string]bool{}
	for _, v := range c.versions {
		for _, app := range v.deployed.Applications {
			spared[app.Spec.Project] = true
		}
	}
	for i, s := range sites {
		if !s.departed || spared[s.appProject] {
			continue
		}
		spared[s.appProject] = true // the region's other clusters share it
		item, err := c.cleanAppProject(ctx, s)
		cluster := &result.Clusters[i]
		if err != nil {
			cluster.Error = cmp.Or(cluster.Error, fmt.Sprintf("AppProject %s: %v", s.appProject, err))
		} else if item != nil {
			cluster.Objects = append(cluster.Objects, *item)
		}
	}
}

// cleanAppProject returns nil if the AppProject is gone, or has been given to another repository or cluster.
func (c *cleanup) cleanAppProject(ctx context.Context, s *site) (*Item, error) {
	projects := c.argoResource("appprojects")
	project, err := kube.Get[argocd.AppProject](ctx, c.argo.client, projects, s.appProject)
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	aimsAtSite := func(to argocd.ApplicationDestination) bool { return to.Namespace == s.Namespace }
	if !slices.Contains(project.Spec.SourceRepos, c.model.Git.URL) ||
		!slices.ContainsFunc(project.Spec.Destinations, aimsAtSite) {
		return nil, nil
	}
	item := &Item{Kind: "AppProject", Name: project.Name, Action: Delete}
	if c.argo.projectsInUse[project.Name] {
		item.Action, item.Reason = Wait, "an Application is still in it"
		return item, nil
	}
	if !c.Yes {
		return item, nil
	}
	if err := c.checkFollowed(ctx, time.Now()); err != nil {
		return nil, err
	}
	return item, c.argo.client.DeleteIf(ctx, projects.Path(project.Name), unchanged(&project.ObjectMeta))
}
