package policy

import (
	"fmt"
	"time"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

func timeZones(r *reporter, p *model.Project) {
	for _, r.region = range p.Regions {
		zone := r.region.TimeZone
		if _, err := time.LoadLocation(zone); err != nil || zone == "Local" {
			r.at(r.region.Source, tree.Path{"timeZone"}, "", fmt.Sprintf("%q is not a time zone", zone))
		}
	}
}

func destinations(r *reporter, p *model.Project) {
	owners := map[[2]string]string{}
	for _, r.region = range p.Regions {
		for _, c := range r.region.Clusters {
			place := [2]string{manifest.CanonicalServer(c.Server), c.Namespace}
			if owner, taken := owners[place]; taken && c.Server != "" {
				r.at(c.Source, tree.Path{"server"}, "",
					fmt.Sprintf("%s already uses namespace %s on this server", owner, c.Namespace))
			}
			owners[place] = r.region.Name + "/" + c.Name
		}
	}
}

func placeholderServer(r *reporter, c *model.Cluster) {
	if c.Server == manifest.PlaceholderServer {
		r.at(c.Source, tree.Path{"server"}, "", "this is a placeholder, to which Argo CD can sync nothing")
	}
}

func argoNames(r *reporter, p *model.Project) {
	owners := map[string]string{}
	claim := func(source *tree.Node, field tree.Path, name string) {
		if owner, taken := owners[name]; taken {
			r.at(source, field, "", fmt.Sprintf("%s is also the name that region %s uses", name, owner))
		}
		owners[name] = r.region.Name
	}
	for _, r.region = range p.Regions {
		claim(r.region.Source, tree.Path{"appProject", "name"}, "AppProject "+r.region.AppProject.Name)
		for _, c := range r.region.Clusters {
			claim(c.Source, tree.Path{"application"}, "Application "+c.Application)
		}
	}
}
