package retire

import (
	"slices"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/shell"
	"fleetgen/pkg/gen/layout"
)

// Step is one thing that is left to do after a command.
type Step struct {
	Text     string   `json:"text"`
	Commands []string `json:"commands,omitempty"`
}

func (r *retirement) afterDrain() []Step {
	steps := []Step{{Text: "commit and push; Ready servers are then removed, so send new players elsewhere first"}}
	if slices.ContainsFunc(r.sites, site.ignoresReplicas) {
		steps = append(steps, r.applyArgo("update Argo CD, which until then ignores replicas and so does not drain"))
	}
	return append(steps,
		Step{Text: "wait until this shows no Ready or Allocated server of it", Commands: []string{r.inRegion("status")}},
		Step{Text: "remove it, in a later commit", Commands: []string{r.command("remove")}})
}

// ignoresReplicas reports whether the site's Application needs a rule that leaves a Fleet's count to its autoscaler.
func (s site) ignoresReplicas() bool {
	return slices.ContainsFunc(s.fleets, func(f *model.Fleet) bool { return f.Autoscaler != nil && f.Replicas != nil })
}

func (r *retirement) afterResume(otherDrains []Subject) []Step {
	steps := []Step{{Text: "commit and push"}}
	if slices.ContainsFunc(r.sites, site.ignoresReplicas) {
		steps = append(steps, r.applyArgo("update Argo CD, which until then undoes the autoscaler's changes"))
	}
	steps = append(steps, Step{Text: "wait for Ready servers", Commands: []string{r.inRegion("status") + " --wait 15m"}})
	for _, drain := range otherDrains {
		steps = append(steps, Step{Text: drain.String() + " is still draining", Commands: []string{drain.command("resume")}})
	}
	return steps
}

// afterRemove ends in cleanup, since Argo CD deletes no Fleet, and nothing at all of an Application that has gone.
func (r *retirement) afterRemove() []Step {
	steps := []Step{{Text: "commit and push"}}
	if r.Fleet == "" {
		steps = append(steps, r.applyArgo("update Argo CD, unless a root Application does"))
	}
	if !slices.ContainsFunc(r.sites, func(s site) bool { return s.cluster.Server != manifest.PlaceholderServer }) {
		return steps
	}
	if r.model.ArgoCDContext() == "" {
		steps = append(steps, Step{Text: "set project.argocd.context to the kubeconfig context of Argo CD's own cluster"})
	}
	steps = append(steps, Step{
		Text: "delete what Argo CD leaves behind; this ends no match", Commands: []string{r.inRegion("cleanup") + " --yes"},
	})
	if r.Fleet != "" {
		return steps
	}
	for _, s := range r.sites {
		if server := s.cluster.Server; server != manifest.PlaceholderServer && !r.sharesServer(s.cluster) {
			steps = append(steps, Step{
				Text:     "if nothing else deploys to that cluster",
				Commands: []string{shell.Command("argocd", "cluster", "rm", server)},
			})
		}
	}
	return steps
}

// inRegion is a fleetgen command for the retirement's region or, if that is every region, for all.
func (r *retirement) inRegion(command string) string {
	if r.Region == "" {
		return "fleetgen " + command
	}
	return "fleetgen " + command + " --region " + r.Region
}

func (r *retirement) applyArgo(text string) Step {
	command := "kubectl apply -k " + layout.FromRoot(layout.ArgoCD) + " " + shell.OnArgoCD(r.model.ArgoCDContext())
	return Step{Text: text, Commands: []string{command}}
}

// sharesServer reports whether a cluster that stays is on the same server.
func (r *retirement) sharesServer(c *model.Cluster) bool {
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
