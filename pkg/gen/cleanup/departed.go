package cleanup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

// departedSites lists the sites that only the history of out/ has.
func (c *cleanup) departedSites(ctx context.Context) ([]site, error) {
	place := func(t manifest.Target) [2]string { return [2]string{manifest.CanonicalServer(t.Server), t.Namespace} }
	seen := map[[2]string]bool{}
	for _, target := range c.deployed.Targets {
		seen[place(target)] = true
	}
	file := layout.FromRoot(layout.ArgoCD + "/applicationset.yaml")
	commits, err := gitref.Log(ctx, c.project.Root, "HEAD", -1, file)
	if err != nil {
		return nil, err
	}
	var sites []site
	for _, commit := range commits {
		files, err := gitref.Read(ctx, c.project.Root, commit, file)
		if err != nil {
			return nil, err
		}
		deployed, _ := gen.ExpandArgo(parse(files[file]))
		for _, target := range deployed.Targets {
			if !seen[place(target)] {
				seen[place(target)], sites = true, append(sites, site{target, commit})
			}
		}
	}
	return sites, nil
}

// parse reads an old file of out/. One that does not parse, such as one with conflict markers, was never deployed.
func parse(data []byte) (objects []*manifest.Object) {
	documents, _ := tree.ParseYAML("", data)
	for _, document := range documents {
		objects = append(objects, manifest.FromNode(document))
	}
	return objects
}

// contextOf returns a site's kubeconfig context. A site that has left git may have named one in the input of its day.
func (c *cleanup) contextOf(ctx context.Context, s site) (string, error) {
	name, missing := c.config.Context(s.Context, s.Server)
	if missing == nil || !s.departed() {
		return name, missing
	}
	root, err := os.MkdirTemp("", "fleetgen-cleanup-")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(root) }()
	for _, folder := range []string{gen.InputDir, "cue.mod"} {
		err = errors.Join(err, gitref.Extract(ctx, c.project.Root, s.lastCommit, folder, root))
	}
	// Today's rules may refuse the old input, which still tells its contexts.
	if old, _, _ := (&gen.Project{Root: root, Limits: c.project.Limits}).Load(); err == nil && old != nil {
		return c.config.Context(old.Contexts()[s.Region+"/"+s.Cluster], s.Server)
	}
	return "", missing
}

// cleanAppProjects deletes the AppProject of each region that has left git.
func (c *cleanup) cleanAppProjects(ctx context.Context, sites []site, result *Result) {
	spared := map[string]bool{}
	for _, app := range c.deployed.Applications {
		spared[app.Spec.Project] = true
	}
	for i, s := range sites {
		cluster := &result.Clusters[i]
		if spared[s.Sync.Project] || cluster.Waiting != "" {
			continue
		}
		spared[s.Sync.Project] = true // the region's other clusters share it
		items, err := c.cleanAppProject(ctx, s)
		if err != nil {
			cluster.Error = cmp.Or(cluster.Error, fmt.Sprintf("AppProject %s: %v", s.Sync.Project, err))
		} else {
			cluster.Objects = append(cluster.Objects, items...)
		}
	}
}

// cleanAppProject gives no item if the AppProject is gone, or has been given to another repository or cluster.
func (c *cleanup) cleanAppProject(ctx context.Context, s site) ([]Item, error) {
	projects := c.argoResource("appprojects")
	project, err := kube.Get[argocd.AppProject](ctx, c.argo, projects, s.Sync.Project)
	aimsAtSite := func(to argocd.ApplicationDestination) bool { return to.Namespace == s.Namespace }
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, err
	} else if !slices.Contains(project.Spec.SourceRepos, c.model.Git.URL) ||
		!slices.ContainsFunc(project.Spec.Destinations, aimsAtSite) {
		return nil, nil
	}
	apps, err := kube.List[application](ctx, c.argo, c.argoResource("applications"))
	item := Item{Kind: "AppProject", Name: project.Name, Action: Delete}
	if slices.ContainsFunc(apps, func(app application) bool { return app.Spec.Project == project.Name }) {
		item.Action, item.Reason = Wait, "an Application is still in it"
	} else if err == nil && c.Yes {
		err = c.argo.DeleteIf(ctx, projects.Path(project.Name), unchanged(&project.ObjectMeta))
	}
	return []Item{item}, err
}

// unchanged makes a deletion fail if the object has been replaced or edited since it was read.
func unchanged(object *metav1.ObjectMeta) metav1.Preconditions {
	return metav1.Preconditions{UID: &object.UID, ResourceVersion: &object.ResourceVersion}
}
