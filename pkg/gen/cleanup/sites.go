package cleanup

import (
	"context"
	"slices"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

// site is a namespace of one cluster that the project deploys to, or once did. Target has its latest names.
type site struct {
	manifest.Target
	// applications lists every Application of the project that has deployed there.
	applications []string
	// servers lists the canonical addresses that are known to lead to this cluster.
	servers []string
	// departed is true if the working out/ does not deploy there. Then commit is the last one that did.
	departed bool
	commit   string
	// appProject is the name of the AppProject that it was last in.
	appProject string
}

// findSites lists the sites of the working out/, and then those that only its history has.
func findSites(ctx context.Context, p *gen.Project, working gen.Deployed) ([]*site, error) {
	var sites []*site
	known := map[[2]string]*site{}
	add := func(deployed gen.Deployed, commit string) {
		for i, target := range deployed.Targets {
			if target.Server == manifest.PlaceholderServer {
				continue
			}
			key := [2]string{manifest.CanonicalServer(target.Server), target.Namespace}
			s := known[key]
			if s == nil {
				s = &site{Target: target, servers: []string{key[0]}, departed: commit != "", commit: commit}
				s.appProject = deployed.Applications[i].Spec.Project
				known[key], sites = s, append(sites, s)
			}
			if !slices.Contains(s.applications, target.Application) {
				s.applications = append(s.applications, target.Application)
			}
		}
	}
	add(working, "")
	file := layout.FromRoot(layout.ArgoCD + "/applicationset.yaml")
	commits, err := gitref.Log(ctx, p.Root, "HEAD", -1, file)
	if err != nil {
		return nil, err
	}
	for _, commit := range commits {
		files, err := gitref.Read(ctx, p.Root, commit, file)
		if err != nil {
			return nil, err
		}
		// An old version that does not parse, such as one with conflict markers, was never deployed.
		documents, _ := tree.ParseYAML(file, files[file])
		var objects []*manifest.Object
		for _, document := range documents {
			objects = append(objects, manifest.FromNode(document))
		}
		deployed, _ := gen.ExpandArgo(objects)
		add(deployed, commit)
	}
	return sites, nil
}
