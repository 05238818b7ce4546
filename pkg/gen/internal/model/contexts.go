package model

import "fleetgen/pkg/gen/internal/manifest"

// InCluster is the address by which Argo CD names the cluster that it runs on.
const InCluster = "https://kubernetes.default.svc"

// Contexts maps "region/cluster" to the kubeconfig context that the input gives that cluster, or to "".
func (p *Project) Contexts() map[string]string {
	contexts := map[string]string{}
	for _, region := range p.Regions {
		for _, c := range region.Clusters {
			contexts[region.Name+"/"+c.Name] = c.Context
		}
	}
	return contexts
}

// ArgoCDContext returns the kubeconfig context of Argo CD's own cluster, or "" if the input does not tell.
func (p *Project) ArgoCDContext() string {
	if p.ArgoCD.Context != "" {
		return p.ArgoCD.Context
	}
	for _, region := range p.Regions {
		for _, c := range region.Clusters {
			if c.Context != "" && manifest.CanonicalServer(c.Server) == InCluster {
				return c.Context
			}
		}
	}
	return ""
}
