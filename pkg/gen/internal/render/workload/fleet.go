package workload

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/origin"
	"fleetgen/pkg/gen/internal/tree"
)

// fleet renders a Fleet, followed by its autoscaler.
func (c *cluster) fleet(f *model.Fleet) []*manifest.Object {
	fleet := &agones.Fleet{
		TypeMeta:   folder.Type(agones.Version, "Fleet"),
		ObjectMeta: c.order.FleetMeta(f),
		Spec:       agones.FleetSpec{Strategy: strategy(f, c.Cluster.Platform), Template: c.serverTemplate(f)},
	}
	mapping.Fleet.Copy(fleet, f)
	protect(fleet.Annotations)
	objects := []*manifest.Object{origin.Traced(fleet, fleetOrigin(c.Cluster, f)).SetRole(c.roleOf(f))}
	if a := f.Autoscaler; a != nil {
		autoscaler := origin.Traced(&agones.FleetAutoscaler{
			TypeMeta:   folder.Type(agones.AutoscalingVersion, "FleetAutoscaler"),
			ObjectMeta: c.order.AutoscalerMeta(f),
			Spec:       agones.FleetAutoscalerSpec{FleetName: f.Name, Policy: a.Compiled(), Sync: a.Sync},
		}, autoscalerOrigin(a)).SetRole(manifest.RoleAutoscaler, f.Name)
		spellOutChain(autoscaler.Node.Get("spec", "policy", "chain"))
		objects = append(objects, autoscaler)
		if f.Replicas != nil {
			c.Counted = append(c.Counted, objects[0])
		}
	}
	return objects
}

// roleOf returns the role of a fleet's Fleet, and the name of the Fleet that it is or is the canary of.
func (c *cluster) roleOf(f *model.Fleet) (manifest.Role, string) {
	if f.CanaryOf != "" {
		for _, stable := range c.Cluster.Fleets {
			if stable.Key == f.CanaryOf {
				return manifest.RoleCanary, stable.Name
			}
		}
	}
	return manifest.RoleFleet, f.Name
}

// serverTemplate renders the template's converted fields. It writes only what the user asked for, since any change
// to the template replaces servers.
func (c *cluster) serverTemplate(f *model.Fleet) agones.GameServerTemplateSpec {
	spec := agones.GameServerSpec{
		Container: f.GameContainer,
		Template:  c.localized(podTemplate(&f.Pod, &f.Container, f.ContainerPorts)),
	}
	for _, port := range f.Ports {
		spec.Ports = append(spec.Ports, port.Spec())
	}
	if spec.Container == "" && len(spec.Template.Spec.Containers) > 1 {
		spec.Container = f.ContainerName
	}
	if f.Spot {
		preferSpot(&spec.Template.Spec, c.Cluster.SpotPool)
	}
	return agones.GameServerTemplateSpec{ObjectMeta: f.ServerMetadata, Spec: spec}
}

// preferSpot lets a pod onto the spot pool without requiring it, so that it still starts when the pool is gone.
func preferSpot(pod *corev1.PodSpec, pool model.SpotPool) {
	toleration := corev1.Toleration{
		Key: pool.Taint.Key, Operator: corev1.TolerationOpEqual, Value: pool.Taint.Value, Effect: pool.Taint.Effect,
	}
	if !slices.Contains(pod.Tolerations, toleration) {
		pod.Tolerations = append(slices.Clip(pod.Tolerations), toleration)
	}
	term := corev1.PreferredSchedulingTerm{Weight: 100}
	for _, key := range slices.Sorted(maps.Keys(pool.NodeLabels)) {
		term.Preference.MatchExpressions = append(term.Preference.MatchExpressions, corev1.NodeSelectorRequirement{
			Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{pool.NodeLabels[key]},
		})
	}
	pod.Affinity = pod.Affinity.DeepCopy()
	if pod.Affinity == nil {
		pod.Affinity = &corev1.Affinity{}
	}
	if pod.Affinity.NodeAffinity == nil {
		pod.Affinity.NodeAffinity = &corev1.NodeAffinity{}
	}
	preferred := &pod.Affinity.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution
	*preferred = append(*preferred, term)
}

// spellOutChain adds the empty values that Agones's webhook would add to a chain. A list is applied as a whole, so
// without them every sync sends the chain again, and Agones refuses that once a schedule in it has ended.
func spellOutChain(chain *tree.Node) {
	floors := map[string]string{"buffer": "minReplicas", "counter": "minCapacity", "list": "minCapacity"}
	for _, entry := range chain.Children() {
		entry.Default("", "id")
		entry.Walk(func(n *tree.Node) bool {
			if n.Kind != tree.Map {
				return true
			}
			if floor := floors[n.Key]; floor != "" && n.Get(floor) == nil {
				zero := tree.Encode(0)
				zero.Key = floor
				n.Add(zero)
			}
			if n.Key == "schedule" {
				for _, key := range []string{"timezone", "startCron", "duration"} {
					n.Default("", "activePeriod", key)
				}
			}
			return true
		})
	}
}
