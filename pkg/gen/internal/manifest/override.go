package manifest

import (
	"cmp"
	"maps"
)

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
