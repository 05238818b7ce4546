package capacity

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fleetgen/pkg/gen/internal/agones"
)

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
