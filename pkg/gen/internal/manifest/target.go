package manifest

import (
	"strconv"

	"fleetgen/pkg/gen/internal/api/agones"
)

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
	// Dir is the kustomization's folder, relative to out/.
	Dir     string
	Objects []*Object
}

// Workload is what has to be remembered of a Fleet, Deployment or Rollout to tell
// whether a later edit would disrupt it.
type Workload struct {
	Region, Cluster, Server, Namespace string
	Kind, Name                         string
	// Replicas is spec.replicas, or NoReplicas.
	Replicas   int
	Autoscaled bool
}

// NoReplicas stands for a spec.replicas that is not written.
const NoReplicas = -1

// Draining reports whether the workload is held at no servers.
func (w Workload) Draining() bool { return w.Replicas == 0 && !w.Autoscaled }

// Workloads lists the target's Fleets, Deployments and Rollouts.
func (t Target) Workloads() []Workload {
	scaled := map[string]bool{}
	for _, o := range t.Objects {
		switch o.Kind {
		case "FleetAutoscaler":
			scaled["Fleet/"+o.Node.Str("spec", "fleetName")] = true
		case "HorizontalPodAutoscaler":
			scaled[o.Node.Str("spec", "scaleTargetRef", "kind")+"/"+o.Node.Str("spec", "scaleTargetRef", "name")] = true
		}
	}
	var workloads []Workload
	for _, o := range t.Objects {
		if o.Kind != "Deployment" && o.Kind != "Rollout" && (o.Kind != "Fleet" || o.GroupKind().Group != agones.Group || o.IsTrial()) {
			continue
		}
		replicas, err := strconv.Atoi(o.Node.Str("spec", "replicas"))
		if err != nil {
			replicas = NoReplicas
		}
		workloads = append(workloads, Workload{
			Region: t.Region, Cluster: t.Cluster, Server: t.Server, Namespace: t.Namespace,
			Kind: o.Kind, Name: o.Name, Replicas: replicas, Autoscaled: scaled[o.String()],
		})
	}
	return workloads
}
