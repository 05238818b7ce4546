package onboard

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// listRegionSteps lists what a new region needs that fleetgen cannot do. It leaves out what the input shows to be done.
func (r *Result) listRegionSteps(m *model.Project, region *model.Region, file string) {
	c := region.Clusters[0]
	if !region.Source.Has("timeZone") {
		r.AddStep("set timeZone in %s: schedules and sync windows run in UTC until then", file)
	}
	if len(region.Operators) == 0 {
		r.AddStep("set operators in %s to the OIDC groups that may sync this region", file)
	}
	hasPins := func(n *tree.Node) bool { return len(n.Kids) > 0 }
	if pins := m.Input.Get("images"); slices.ContainsFunc(pins.Children(), hasPins) && !pins.Has(region.Name) {
		r.AddStep("choose its builds: other regions have pins, which do not reach it (see `fleetgen promote`)")
	}
	// What another region on the same server needs is there already.
	var done []string
	for _, other := range m.Regions {
		for _, neighbour := range other.Clusters {
			if neighbour != c && manifest.CanonicalServer(neighbour.Server) == manifest.CanonicalServer(c.Server) {
				done = append(done, serverSteps(neighbour, c.Server)...)
			}
		}
	}
	for _, step := range serverSteps(c, c.Server) {
		if !slices.Contains(done, step) {
			r.AddStep("%s", step)
		}
	}
	for _, secret := range c.Secrets {
		// A value that the region inherits was sealed for another cluster or namespace.
		if secret.Sealed != nil && model.LayerOf(secret.Source.Get("sealed")) < model.RegionLayer {
			r.AddStep("secret %s: seal it for that cluster and namespace %s, and put the result in %s",
				secret.Name, c.Namespace, file)
		}
	}
	r.AddStep("run `fleetgen generate`, commit and push, and then: %s", ApplyCommand(m))
}

// serverSteps lists what has to be on a cluster's server before it can sync.
func serverSteps(c *model.Cluster, server string) []string {
	var steps []string
	add := func(format string, args ...any) { steps = append(steps, fmt.Sprintf(format, args...)) }
	if manifest.CanonicalServer(server) != model.InCluster {
		add("register %s with Argo CD: argocd cluster add CONTEXT", server)
	}
	if !c.InstallAgones.On() {
		add("have Agones %s on that cluster, by its chart or by installAgones", c.Versions.Agones)
	}
	for _, name := range slices.Sorted(maps.Keys(c.PortRanges)) {
		if usesRange(c, name) {
			ports := c.PortRanges[name]
			add("open host ports %d-%d (range %s) to players in the nodes' firewall", ports.MinPort, ports.MaxPort, name)
		}
	}
	if slices.ContainsFunc(c.Services, func(s *model.Service) bool { return s.Rollout != nil }) {
		add("install Argo Rollouts on that cluster")
	}
	for _, secret := range c.Secrets {
		if secret.External != nil {
			store := strings.TrimSpace(secret.External.StoreKind + " " + secret.External.Store)
			add("secret %s: have the External Secrets Operator and %s", secret.Name, store)
		}
	}
	return steps
}

// usesRange reports whether any fleet takes a host port from the range.
func usesRange(c *model.Cluster, name string) bool {
	return slices.ContainsFunc(c.Fleets, func(f *model.Fleet) bool {
		return slices.ContainsFunc(f.Source.Get("ports").Children(), func(port *tree.Node) bool {
			return port.Kind == tree.Map && port.Str("portPolicy") != "None" &&
				cmp.Or(port.Str("range"), agones.DefaultPortRange) == name
		})
	})
}
