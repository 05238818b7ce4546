package resolve

import (
	"cmp"
	"fmt"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

var ruleFailover = diag.Rule{
	ID: "failover", Severity: diag.Error,
	Purpose: "A region's failover names other regions, each once, and every cluster that allocations go to can be " +
		"reached.",
	Remedy: "remove this entry",
}

// linkPeers gives each cluster the list of clusters that its allocations go to.
func linkPeers(p *model.Project) diag.Findings {
	regions := map[string]*model.Region{}
	for _, region := range p.Regions {
		regions[region.Name] = region
	}
	var findings diag.Findings
	for _, region := range p.Regions {
		hasAllocator := func(c *model.Cluster) bool { return c.Allocator != nil }
		if region.Failover == nil && !slices.ContainsFunc(region.Clusters, hasAllocator) {
			continue
		}
		order, mistakes := failoverOrder(p, region, regions)
		for _, c := range region.Clusters {
			c.Peers = peersOf(c, order)
			mistakes = append(mistakes, unreachablePeers(c)...)
		}
		findings = append(findings, mistakes.InRegion(region.Name)...)
	}
	return findings
}

// failoverOrder returns the region, and then the regions of its failover. An absent region keeps its place, as nil, so
// that no later region changes priority.
func failoverOrder(p *model.Project, region *model.Region, regions map[string]*model.Region) (
	order []*model.Region, mistakes diag.Findings,
) {
	order = []*model.Region{region}
	var seen []string
	for _, entry := range region.Source.Get("failover").Children() {
		name, written := entry.Text, p.Input.Get("regions")
		switch {
		case entry.Kind != tree.String:
		case name == region.Name:
			mistakes = append(mistakes, entry.Finding(ruleFailover, "a region's own clusters always come first"))
		case slices.Contains(seen, name):
			mistakes = append(mistakes, entry.Finding(ruleFailover, "region "+name+" is in the list twice"))
		case regions[name] == nil && written.Get(name) == nil:
			unknown := entry.Finding(ruleUnknownName, fmt.Sprintf("there is no region %q", name))
			mistakes = append(mistakes, unknown.WithRemedy(diag.Suggest(name, written.Keys())))
		default:
			order = append(order, regions[name])
		}
		seen = append(seen, name)
	}
	return order, mistakes
}

// peersOf lists the clusters that are not draining. Agones fails a request that finds no policy at all, so a cluster
// with no other choice lists itself.
func peersOf(c *model.Cluster, order []*model.Region) []model.Peer {
	var peers []model.Peer
	for i, region := range order {
		if region == nil {
			continue
		}
		for _, other := range region.Clusters {
			if other.State != model.Draining {
				sameServer := manifest.CanonicalServer(other.Server) == manifest.CanonicalServer(c.Server)
				local := other == c || sameServer && other.Allocator == nil
				peers = append(peers, model.Peer{Region: region.Name, Cluster: other, Priority: i + 1, Local: local})
			}
		}
	}
	if len(peers) == 0 {
		return []model.Peer{{Region: order[0].Name, Cluster: c, Priority: 1, Local: true}}
	}
	return peers
}

// unreachablePeers reports the peers that have no allocator, and takes them out of the cluster's list.
func unreachablePeers(c *model.Cluster) (mistakes diag.Findings) {
	c.Peers = slices.DeleteFunc(c.Peers, func(peer model.Peer) bool {
		allocator := peer.Cluster.Source.Get("allocator")
		if peer.Local || allocator.Has() && allocator.Valid() {
			return false
		}
		if !allocator.Has() && allocator.Valid() {
			message := fmt.Sprintf("allocations go to cluster %s of %s, which has no allocator endpoint",
				peer.Cluster.Name, peer.Region)
			mistakes = append(mistakes, cmp.Or(allocator, peer.Cluster.Source).Finding(ruleFailover, message).
				WithRemedy(`give that cluster allocator: {endpoint: "HOST:443", secret: "NAME"}`))
		}
		return true
	})
	return mistakes
}
