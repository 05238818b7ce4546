package manifest

import "fleetgen/pkg/gen/internal/api/argocd"

// The labels that say whose a generated Application is.
const (
	RegionLabel  = "fleetgen/region"
	ClusterLabel = "fleetgen/cluster"
	WaveLabel    = "fleetgen/wave"
)

// Target is what one Argo CD Application syncs to one cluster.
type Target struct {
	Region, Cluster   string
	Server, Namespace string
	Application       string
	// Context is the kubeconfig context, if the input names one.
	Context string
	// Sync is the spec of the Application, where that is known.
	Sync *argocd.ApplicationSpec
	// Dir is the kustomization's folder, relative to out/.
	Dir     string
	Objects []*Object
}
