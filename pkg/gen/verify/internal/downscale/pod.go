package downscale

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fleetgen/pkg/gen/internal/manifest"
)

const maxGraceSeconds = 5

// DropForeignClasses removes a priority or runtime class that objects do not
// define. It belongs to the real cluster, and a test cluster would refuse the pod for it.
func DropForeignClasses(pod *corev1.PodSpec, objects []*manifest.Object) (dropped []string) {
	foreign := func(kind, name string) bool {
		if name == "" || strings.HasPrefix(name, "system-") ||
			slices.ContainsFunc(objects, func(o *manifest.Object) bool { return o.Kind == kind && o.Name == name }) {
			return false
		}
		dropped = append(dropped, kind+" "+name)
		return true
	}
	if foreign("PriorityClass", pod.PriorityClassName) {
		pod.PriorityClassName, pod.Priority = "", nil
	}
	if pod.RuntimeClassName != nil && foreign("RuntimeClass", *pod.RuntimeClassName) {
		pod.RuntimeClassName, pod.Overhead = nil, nil
	}
	return dropped
}

// pod lets a pod run on one small node, and applies the user's overrides.
// The argument game names the game's container, if there is one.
func (s *scaler) pod(pod *corev1.PodSpec, workload string, game *string) {
	removed := DropForeignClasses(pod, s.objects)
	for _, field := range []struct {
		name string
		set  bool
	}{
		{"nodeSelector", len(pod.NodeSelector) > 0},
		{"nodeName", pod.NodeName != ""},
		{"affinity", pod.Affinity != nil},
		{"topologySpreadConstraints", len(pod.TopologySpreadConstraints) > 0},
		{"schedulerName", pod.SchedulerName != ""},
		{"the pod's own resources", pod.Resources != nil},
	} {
		if field.set {
			removed = append(removed, field.name)
		}
	}
	pod.NodeSelector, pod.NodeName, pod.Affinity = nil, "", nil
	pod.TopologySpreadConstraints, pod.SchedulerName, pod.Resources = nil, "", nil
	if len(removed) > 0 {
		s.note(strings.Join(removed, ", ") + " removed")
	}
	if grace := pod.TerminationGracePeriodSeconds; grace != nil && *grace > maxGraceSeconds {
		s.note(fmt.Sprintf("terminationGracePeriodSeconds %d is %d", *grace, maxGraceSeconds))
		*grace = maxGraceSeconds
	}

	limitRanges := s.limitRanges()
	scale := func(c *corev1.Container, main bool) {
		s.note(shrink(c, limitRanges)...)
		if !pod.HostNetwork {
			s.note(dropHostPorts(c)...)
		}
		s.note(s.overrides.apply(container{c, workload, main, main && game != nil})...)
		s.images = append(s.images, c.Image)
	}
	for i := range pod.Containers {
		c := &pod.Containers[i]
		scale(c, i == 0 && (game == nil || *game == "" || len(pod.Containers) == 1) || game != nil && *game == c.Name)
	}
	for i := range pod.InitContainers {
		scale(&pod.InitContainers[i], false)
	}
	// The stand-in never exits, so nothing could start after it.
	pod.InitContainers = slices.DeleteFunc(pod.InitContainers, func(c corev1.Container) bool {
		blocks := c.Image == standInOther && c.RestartPolicy == nil
		if blocks {
			s.note("init container " + c.Name + " removed")
		}
		return blocks
	})
}

// dropHostPorts lets several pods share the one node.
func dropHostPorts(c *corev1.Container) (changes []string) {
	for i, port := range c.Ports {
		if port.HostPort != 0 {
			changes = append(changes, fmt.Sprintf("hostPort %d of %s removed", port.HostPort, c.Name))
			c.Ports[i].HostPort, c.Ports[i].HostIP = 0, ""
		}
	}
	return changes
}

// shrink lowers requests and drops devices. It keeps the limits on CPU, memory and disk, which the test
// should meet too.
func shrink(c *corev1.Container, limitRanges []corev1.LimitRangeItem) (changes []string) {
	ceilings := corev1.ResourceList{
		corev1.ResourceCPU:              resource.MustParse("20m"),
		corev1.ResourceMemory:           resource.MustParse("64Mi"),
		corev1.ResourceEphemeralStorage: resource.MustParse("64Mi"),
	}
	// A limit with no request is also the request.
	requests := corev1.ResourceList{}
	maps.Copy(requests, c.Resources.Limits)
	maps.Copy(requests, c.Resources.Requests)
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		ceiling, known := ceilings[name]
		if least := leastRequest(c, name, limitRanges); least.Cmp(ceiling) > 0 {
			ceiling = least
		}
		switch request := requests[name]; {
		case !known:
			delete(requests, name)
			delete(c.Resources.Limits, name)
			changes = append(changes, fmt.Sprintf("%s of %s removed", name, c.Name))
		case request.Cmp(ceiling) > 0:
			requests[name] = ceiling
			changes = append(changes, fmt.Sprintf("%s request of %s lowered from %s to %s", name, c.Name, &request, &ceiling))
		}
	}
	c.Resources.Requests = requests
	return changes
}

// limitRanges returns what the target's LimitRanges ask of containers and pods.
func (s *scaler) limitRanges() (items []corev1.LimitRangeItem) {
	for _, o := range s.objects {
		var limits corev1.LimitRange
		if o.Kind == "LimitRange" && json.Unmarshal(o.Node.JSON(), &limits) == nil {
			items = append(items, limits.Spec.Limits...)
		}
	}
	return items
}

// leastRequest returns the smallest request that meets the LimitRanges' minimums, and their ratios of limit to request.
// A rule for a whole pod is met if each container meets it.
func leastRequest(c *corev1.Container, name corev1.ResourceName, items []corev1.LimitRangeItem) resource.Quantity {
	limit := c.Resources.Limits[name]
	for _, item := range items {
		for _, defaults := range []corev1.ResourceList{item.Default, item.Max} {
			if limit.IsZero() && item.Type == corev1.LimitTypeContainer {
				limit = defaults[name]
			}
		}
	}
	var least resource.Quantity
	for _, item := range items {
		bounds := []resource.Quantity{item.Min[name]}
		if ratio := item.MaxLimitRequestRatio[name]; !ratio.IsZero() {
			scale := resource.Scale(0) // whole bytes
			if name == corev1.ResourceCPU {
				scale = resource.Milli
			}
			share := math.Ceil(float64(limit.ScaledValue(scale)) / ratio.AsApproximateFloat64())
			bounds = append(bounds, *resource.NewScaledQuantity(int64(share), scale))
		}
		for _, bound := range bounds {
			if bound.Cmp(least) > 0 {
				least = bound
			}
		}
	}
	return least
}
