package manifest

import (
	"cmp"
	"maps"
	"net/url"
	"strings"
)

// Versions that apply where neither a project nor a flag names one.
const (
	DefaultAgonesVersion     = "1.59"
	DefaultKubernetesVersion = "1.34"
)

// PlaceholderServer is the address that init writes until there is a real one.
// It can never resolve, so nothing runs there and leaving it disrupts nothing.
const PlaceholderServer = "https://replace-me.invalid"

// Platform is what is known about the cluster that objects will be applied to.
type Platform struct {
	Versions Versions `json:"versions,omitzero"`
	// FeatureGates holds the Agones gates that differ from the version's defaults.
	FeatureGates map[string]bool `json:"featureGates,omitempty"`
	// CloudProduct is "generic" or "gke-autopilot". Empty means generic.
	CloudProduct string `json:"cloudProduct,omitempty"`
	// PortRanges holds the installation's host port ranges. Nil means unknown;
	// "default" exists whether or not it is listed.
	PortRanges map[string]PortRange `json:"portRanges,omitempty"`
	// Chart is known only where fleetgen installs Agones.
	Chart Chart
}

// Versions are "major.minor" or "major.minor.patch".
type Versions struct {
	Agones     string `json:"agones,omitempty"`
	Kubernetes string `json:"kubernetes,omitempty"`
}

// PortRange is an inclusive range of host ports.
type PortRange struct {
	MinPort int32 `json:"minPort"`
	MaxPort int32 `json:"maxPort"`
}

// CanonicalServer spells an API server's address so that two spellings of one address are equal.
func CanonicalServer(server string) string {
	u, err := url.Parse(server)
	if err != nil {
		return server
	}
	u.Host, u.Path = strings.ToLower(u.Host), strings.TrimRight(u.Path, "/")
	if u.Scheme == "https" {
		u.Host = strings.TrimSuffix(u.Host, ":443")
	}
	return u.String()
}

// OverriddenBy returns the platform with every fact that by sets in place of its own.
func (p Platform) OverriddenBy(by Platform) Platform {
	p.Versions.Agones = cmp.Or(by.Versions.Agones, p.Versions.Agones)
	p.Versions.Kubernetes = cmp.Or(by.Versions.Kubernetes, p.Versions.Kubernetes)
	p.CloudProduct = cmp.Or(by.CloudProduct, p.CloudProduct)
	if by.PortRanges != nil {
		p.PortRanges = by.PortRanges
	}
	gates := map[string]bool{}
	maps.Copy(gates, p.FeatureGates)
	maps.Copy(gates, by.FeatureGates)
	p.FeatureGates = gates
	return p
}
