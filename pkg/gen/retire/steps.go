package retire

import (
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/api/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

const applyArgo = "kubectl apply -k out/argocd"

func (r *retiring) afterDrain() []Step {
	steps := []Step{{Text: "commit and push; Ready servers are then removed, so send new players elsewhere first"}}
	counted := func(s site) bool {
		return slices.ContainsFunc(s.fleets, func(f *model.Fleet) bool { return f.Autoscaler != nil && f.Replicas != nil })
	}
	if slices.ContainsFunc(r.sites, counted) {
		steps = append(steps, Step{
			Text: "update Argo CD, which ignores replicas, and so the drain, until then", Commands: []string{applyArgo},
		})
	}
	for _, s := range r.sites {
		if len(s.fleets) > 0 {
			steps = append(steps, Step{Text: "on " + s.cluster.Server + ", wait until this lists no server", Commands: []string{s.listServers()}})
		}
	}
	return append(steps, Step{Text: "remove it, in a later commit", Commands: []string{r.command("remove")}})
}

func (s site) listServers() string {
	return fmt.Sprintf("kubectl -n %s get gameservers.agones.dev -l '%s in (%s)'", s.cluster.Namespace, agones.FleetLabel, strings.Join(s.names(), ","))
}

// afterRemove lists what stays behind: Argo CD deletes no Fleet, and nothing at all of an Application that has gone.
func (r *retiring) afterRemove() []Step {
	steps := []Step{{Text: "commit and push"}}
	if r.Fleet == "" {
		argo := Step{Text: "update Argo CD, unless a root Application does", Commands: []string{applyArgo}}
		if r.Cluster == "" && len(r.sites) > 0 {
			argo.Commands = append(argo.Commands,
				fmt.Sprintf("kubectl -n %s delete appprojects.argoproj.io %s", r.model.ArgoCD.Namespace, r.sites[0].region.AppProject.Name))
		}
		steps = append(steps, argo)
	}
	for _, s := range r.sites {
		c := s.cluster
		if c.Server == manifest.PlaceholderServer {
			continue
		}
		if len(s.fleets) > 0 {
			steps = append(steps,
				Step{Text: "on " + c.Server + ", make sure that this lists no server: deleting a Fleet ends its matches", Commands: []string{s.listServers()}},
				Step{Text: "then delete what Argo CD leaves behind", Commands: []string{
					fmt.Sprintf("kubectl -n %s delete fleets.agones.dev %s", c.Namespace, strings.Join(s.names(), " ")),
				}})
		}
		if r.Fleet != "" {
			continue
		}
		steps = append(steps, Step{
			Text:     "on " + c.Server + ", services, secrets and accounts are left too; if nothing else lives in the namespace",
			Commands: []string{"kubectl delete namespace " + c.Namespace},
		})
		if !r.sharesServer(c) {
			steps = append(steps, Step{Text: "if nothing else deploys to that cluster", Commands: []string{"argocd cluster rm " + c.Server}})
		}
	}
	return steps
}

// sharesServer reports whether a cluster that stays is on the same server.
func (r *retiring) sharesServer(c *model.Cluster) bool {
	for _, region := range r.model.Regions {
		for _, other := range region.Clusters {
			stays := !slices.ContainsFunc(r.sites, func(s site) bool { return s.cluster == other })
			if stays && manifest.CanonicalServer(other.Server) == manifest.CanonicalServer(c.Server) {
				return true
			}
		}
	}
	return false
}

// Step is one thing that is left to do after a command.
type Step struct {
	Text     string   `json:"text"`
	Commands []string `json:"commands,omitempty"`
}
