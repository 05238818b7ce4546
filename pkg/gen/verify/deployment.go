package verify

import (
	"slices"
	"time"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/layout"
)

// Target is one Application's objects, with what is known of its cluster.
type Target struct {
	manifest.Target
	Platform manifest.Platform
	// NamespaceLabels are those that Argo CD puts on the namespace.
	NamespaceLabels map[string]string
	// ChartOwnsSDKAccount says that the namespace has its SDK account from the Agones chart, not from Objects.
	ChartOwnsSDKAccount bool
	// ServerSide says that the Application applies every object server-side.
	ServerSide bool
	// Soaks has the trialSoak of each fleet in the input, by the name of its Fleet.
	Soaks map[string]time.Duration
	// VersionsWaived lets the apiserver backend, where Agones does not run, go on with an unsupported pair.
	VersionsWaived bool
}

func (t Target) scope() string {
	if t.Cluster == "" {
		return t.Region
	}
	return t.Region + "/" + t.Cluster
}

// deployment is what to verify.
type deployment struct {
	Targets []Target
	// ArgoCD holds the objects that go to Argo CD's own cluster.
	ArgoCD []*manifest.Object
	// SkipKinds are kinds that have no schema, and are left out.
	SkipKinds []string
}

// prepare takes out of the plan the objects that a test cluster has no CRD for.
func (r *run) prepare(p deployment) deployment {
	for i, t := range p.Targets {
		p.Targets[i].Objects = slices.DeleteFunc(t.Objects, func(o *manifest.Object) bool {
			switch {
			case o.Role == manifest.RoleAlerts:
				r.notProved("that the alerts apply, which needs the Prometheus Operator")
			case slices.Contains(p.SkipKinds, o.Kind):
				r.notProved("that objects of kind %s apply: project.skipKinds lists it", o.Kind)
			default:
				return false
			}
			return true
		})
	}
	return p
}

// all returns the targets, then Argo CD's objects as one more.
func (p deployment) all() []Target {
	all := slices.Clone(p.Targets)
	if len(p.ArgoCD) == 0 {
		return all
	}
	argo := Target{Target: manifest.Target{Region: argoScope, Namespace: "argocd", Objects: p.ArgoCD}}
	if len(all) > 0 { // it needs no Agones, so it shares a server
		argo.Platform.Versions.Agones = all[len(all)-1].Platform.Versions.Agones
	}
	return append(all, argo)
}

// argoScope stands where a region's name would. No region can have it.
const argoScope = layout.Out + "/" + layout.ArgoCD

// groupBy splits targets among clusters, keeping their order.
func groupBy(targets []Target, key func(manifest.Platform) string) (groups [][]Target) {
	for _, t := range targets {
		if i := slices.IndexFunc(groups, func(g []Target) bool { return key(g[0].Platform) == key(t.Platform) }); i >= 0 {
			groups[i] = append(groups[i], t)
		} else {
			groups = append(groups, []Target{t})
		}
	}
	return groups
}
