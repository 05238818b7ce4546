package capacity

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// Rendered is one Fleet on one cluster, with what sizes it and what it costs.
type Rendered struct {
	agones.Fleet
	Cluster *model.Cluster
	// Input is empty for a Fleet that the input has only under objects, or no longer has.
	Input *model.Fleet
	// Autoscaler is nil for a fixed size. SizedBy is the autoscaler's object, or else the Fleet's.
	Autoscaler *agones.FleetAutoscalerSpec
	SizedBy    *manifest.Object
	Sizings    agones.Sizings
	// PerServer is what one server requests, and Unsized names the containers that lack a request.
	PerServer Usage
	Unsized   []string
	// Hourly is what one server costs for an hour, in the cluster's currency. It is nil where there are no prices.
	Hourly *float64
	spot   bool
}

// FleetsOf reads the Fleets among a cluster's objects, which have been validated.
func FleetsOf(c *model.Cluster, objects []*manifest.Object) []*Rendered {
	autoscalers := map[string]*manifest.Object{}
	for _, o := range objects {
		if o.APIVersion == agones.AutoscalingVersion {
			autoscalers[o.Node.Str("spec", "fleetName")] = o
		}
	}
	var fleets []*Rendered
	for _, o := range objects {
		if o.Kind != "Fleet" || !manifest.SizesFleet(o) {
			continue
		}
		f := &Rendered{Cluster: c, Input: &model.Fleet{}, SizedBy: cmp.Or(autoscalers[o.Name], o)}
		if i := slices.IndexFunc(c.Fleets, func(input *model.Fleet) bool { return input.Name == o.Name }); i >= 0 {
			f.Input = c.Fleets[i]
		}
		tree.Decode(o.Node, &f.Fleet)
		var policy *agones.Policy
		if f.SizedBy != o {
			f.Autoscaler = &agones.FleetAutoscalerSpec{}
			tree.Decode(f.SizedBy.Node.Get("spec"), f.Autoscaler)
			policy = &f.Autoscaler.Policy
		}
		f.Sizings = f.Fleet.Sizings(policy)
		f.PerServer, f.Unsized = perServer(&f.Spec.Template.Spec, c.Chart.SDKResources())
		f.spot = prefersSpot(&f.Spec.Template.Spec.Template.Spec, c.SpotPool)
		f.Hourly = hourly(f.PerServer, c.Prices, f.spot)
		fleets = append(fleets, f)
	}
	return fleets
}

// prefersSpot reads from a pod what spot: true has written. The input does not say what an earlier out/ had.
func prefersSpot(pod *corev1.PodSpec, pool model.SpotPool) bool {
	nodes := cmp.Or(cmp.Or(pod.Affinity, &corev1.Affinity{}).NodeAffinity, &corev1.NodeAffinity{})
	return slices.ContainsFunc(pod.Tolerations, func(t corev1.Toleration) bool {
		return t.Key != "" && t.Key == pool.Taint.Key && t.Value == pool.Taint.Value
	}) && (len(pool.NodeLabels) == 0 || len(nodes.PreferredDuringSchedulingIgnoredDuringExecution) > 0)
}

// hourly prices some requests, or returns nil. A spot rate that is not given is the on-demand one.
func hourly(u Usage, prices *model.Prices, spot bool) *float64 {
	if prices == nil {
		return nil
	}
	perCore, perGiB := prices.CPUHour, prices.MemoryGiBHour
	if spot {
		perCore, perGiB = cmp.Or(prices.Spot.CPUHour, perCore), cmp.Or(prices.Spot.MemoryGiBHour, perGiB)
	}
	if perCore == nil && perGiB == nil {
		return nil
	}
	free := new(0.0)
	return new(float64(u.MilliCPU)/1000**cmp.Or(perCore, free) + float64(u.MemoryBytes)/(1<<30)**cmp.Or(perGiB, free))
}

// perServer returns what the scheduler sets aside for one server, and the containers that lack a request.
// sdk is the resources of the sidecar that Agones adds.
func perServer(server *agones.GameServerSpec, sdk *corev1.ResourceRequirements) (u Usage, unsized []string) {
	pod := &server.Template.Spec
	u = Usage{
		Servers:     1,
		MilliCPU:    requested(pod, corev1.ResourceCPU, resource.Milli, sdk),
		MemoryBytes: requested(pod, corev1.ResourceMemory, 0, sdk),
	}
	for _, port := range server.Ports {
		if port.OnHost() {
			u.HostPorts++ // TCPUDP shares one number
		}
	}
	for _, c := range slices.Concat(pod.Containers, slices.DeleteFunc(slices.Clone(pod.InitContainers), exits)) {
		for _, port := range c.Ports {
			if port.HostPort != 0 {
				u.HostPorts++
			}
		}
		if pod.Resources == nil && (request(&c.Resources, corev1.ResourceCPU, resource.Milli) == 0 ||
			request(&c.Resources, corev1.ResourceMemory, 0) == 0) {
			unsized = append(unsized, c.Name)
		}
	}
	return u, unsized
}

// exits reports whether an init container ends before the next starts. The others are sidecars.
func exits(c corev1.Container) bool {
	return c.RestartPolicy == nil || *c.RestartPolicy != corev1.ContainerRestartPolicyAlways
}

// requested is the larger of what runs together and what any init container needs beside the sidecars before it.
func requested(
	pod *corev1.PodSpec, name corev1.ResourceName, scale resource.Scale, sdk *corev1.ResourceRequirements,
) int64 {
	running, starting := request(sdk, name, scale), int64(0)
	for _, c := range pod.InitContainers {
		need := request(&c.Resources, name, scale)
		if exits(c) {
			starting = max(starting, running+need)
		} else {
			running += need
		}
	}
	for _, c := range pod.Containers {
		running += request(&c.Resources, name, scale)
	}
	if pod.Resources != nil {
		running = max(running, pod.Resources.Requests.Name(name, resource.DecimalSI).ScaledValue(scale))
	}
	return max(running, starting) + pod.Overhead.Name(name, resource.DecimalSI).ScaledValue(scale)
}

// request falls back on the limit, as Kubernetes does.
func request(r *corev1.ResourceRequirements, name corev1.ResourceName, scale resource.Scale) int64 {
	quantity, set := r.Requests[name]
	if !set {
		quantity = r.Limits[name]
	}
	return quantity.ScaledValue(scale)
}
