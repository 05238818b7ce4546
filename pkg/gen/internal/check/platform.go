package check

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

var (
	unsupportedVersion = diag.Rule{
		ID: diag.UnsupportedVersion, Severity: diag.Error, Policy: true,
		Purpose: "The cluster's Agones version is one that fleetgen knows, and supports its Kubernetes version.",
		Remedy:  "give the cluster's real versions, or upgrade it",
	}
	invalidPlatform = diag.Rule{
		ID: "invalid-platform", Severity: diag.Error,
		Purpose: "The cluster's versions, feature gates, cloud product and port ranges are ones that Agones starts with.",
		Remedy:  "copy the value from the cluster's Agones installation",
	}
)

// Autopilot is the cloud product of GKE Autopilot.
const Autopilot = "gke-autopilot"

// PlatformProblem is a fact about a cluster that cannot be right.
type PlatformProblem struct {
	// Path is the field of manifest.Platform, by its JSON names.
	Path            tree.Path
	Rule            diag.Rule
	Message, Remedy string
}

// PlatformProblems finds unsupported versions, unknown gates and bad port ranges. Check does not repeat them.
func PlatformProblems(p manifest.Platform) []PlatformProblem {
	var problems []PlatformProblem
	add := func(rule diag.Rule, path tree.Path, remedy, format string, args ...any) {
		problems = append(problems, PlatformProblem{path, rule, fmt.Sprintf(format, args...), cmp.Or(remedy, rule.Remedy)})
	}
	version := cmp.Or(p.Versions.Agones, manifest.DefaultAgonesVersion)
	supported, known := agones.SupportedKubernetes(version)
	newest := agones.CheckedAs(version)
	if _, ok := agones.Minor(version); !ok {
		add(invalidPlatform, tree.Path{"versions", "agones"}, `write it as "1.59"`, "%q is not an Agones version", version)
	} else if newest != version {
		advice := unsupportedVersion
		advice.Severity = diag.Warning
		add(advice, tree.Path{"versions", "agones"}, "upgrade fleetgen to have what is new in this version checked",
			"Agones %s is newer than fleetgen knows, so the cluster is checked as Agones %s", version, newest)
	} else if !known {
		add(unsupportedVersion, tree.Path{"versions", "agones"}, "",
			"fleetgen knows Agones 1.%d to 1.%d, not %s", agones.OldestMinor, agones.NewestMinor, version)
	}
	if minor, ok := agones.Minor(p.Versions.Kubernetes); !ok && p.Versions.Kubernetes != "" {
		add(invalidPlatform, tree.Path{"versions", "kubernetes"}, `write it as "1.34"`, "%q is not a Kubernetes version",
			p.Versions.Kubernetes)
	} else if ok && known && !slices.Contains(supported, fmt.Sprintf("1.%d", minor)) {
		add(unsupportedVersion, tree.Path{"versions", "kubernetes"}, "",
			"Agones %s supports Kubernetes %s, not %s", version, strings.Join(supported, ", "), p.Versions.Kubernetes)
	}
	if products := []string{"generic", Autopilot}; p.CloudProduct != "" && !slices.Contains(products, p.CloudProduct) {
		add(invalidPlatform, tree.Path{"cloudProduct"}, diag.Suggest(p.CloudProduct, products), "%q is not a cloud product",
			p.CloudProduct)
	}
	gates, _ := agones.FeatureGates(version)
	for _, name := range slices.Sorted(maps.Keys(p.FeatureGates)) {
		if gate, ok := gates[name]; known && !ok {
			add(invalidPlatform, tree.Path{"featureGates", name}, diag.Suggest(name, slices.Collect(maps.Keys(gates))),
				"Agones %s has no feature gate %q", version, name)
		} else if known && gate.Stable && !p.FeatureGates[name] {
			add(invalidPlatform, tree.Path{"featureGates", name}, "remove it", "%s is always on in Agones %s", name, version)
		}
	}
	names := slices.Sorted(maps.Keys(p.PortRanges))
	for i, name := range names {
		r := p.PortRanges[name]
		if r.MinPort < 1 || r.MaxPort > 65535 || r.MinPort > r.MaxPort {
			add(invalidPlatform, tree.Path{"portRanges", name}, "keep 1 ≤ minPort ≤ maxPort ≤ 65535",
				"%d to %d is not a range of ports", r.MinPort, r.MaxPort)
			continue
		}
		for _, earlier := range names[:i] {
			if other := p.PortRanges[earlier]; r.MinPort <= other.MaxPort && other.MinPort <= r.MaxPort {
				add(invalidPlatform, tree.Path{"portRanges", name}, "give each range its own ports",
					"the port ranges %q and %q overlap", earlier, name)
			}
		}
	}
	return problems
}

// GivenPlatform checks facts that come from flags. Where they name no version of Agones, the project's counts.
func GivenPlatform(given manifest.Platform, agones string) []PlatformProblem {
	if given.Versions.Agones != "" {
		return PlatformProblems(given)
	}
	given.Versions.Agones = agones
	return slices.DeleteFunc(PlatformProblems(given), func(problem PlatformProblem) bool {
		return slices.Equal(problem.Path, tree.Path{"versions", "agones"}) // the project answers for that
	})
}

// TurnsOnPlatform reports whether a finding says that the cluster lacks a feature or a port range.
func TurnsOnPlatform(f diag.Finding) bool {
	return f.Rule == diag.FeatureGate || f.Rule == "port-range"
}

// DoubtsPlatform reports whether a finding says that a fact of the cluster cannot be right.
func DoubtsPlatform(f diag.Finding) bool { return f.Rule == invalidPlatform.ID }

// Cluster is a Platform with defaults filled in, and with the nearest Agones version that fleetgen knows.
type Cluster struct {
	manifest.Platform
	// The minor numbers of the versions.
	AgonesMinor, KubernetesMinor int
	gates                        agones.Gates
}

func newCluster(p manifest.Platform) Cluster {
	c := Cluster{Platform: p}
	var ok bool
	if c.AgonesMinor, ok = agones.Minor(p.Versions.Agones); !ok {
		c.AgonesMinor, _ = agones.Minor(manifest.DefaultAgonesVersion)
	}
	c.AgonesMinor = min(max(c.AgonesMinor, agones.OldestMinor), agones.NewestMinor)
	if c.KubernetesMinor, ok = agones.Minor(p.Versions.Kubernetes); !ok {
		c.KubernetesMinor = agones.PodSchema(c.AgonesMinor)
	}
	c.gates, _ = agones.FeatureGates(fmt.Sprintf("1.%d", c.AgonesMinor))
	return c
}

// Enabled reports whether an Agones feature gate is on.
func (c *Cluster) Enabled(name string) bool { return c.gates.Enabled(name, c.FeatureGates) }
