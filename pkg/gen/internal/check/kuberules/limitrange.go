package kuberules

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/check"
)

// limitItems returns the items of one type from the LimitRanges of the present object's namespace.
func limitItems(c *check.Run, kind corev1.LimitType) []corev1.LimitRangeItem {
	var items []corev1.LimitRangeItem
	for _, o := range c.OfKind("LimitRange", c.Self.CreatedIn) {
		if limits, ok := check.ValueOf[corev1.LimitRange](o); ok {
			for _, item := range limits.Spec.Limits {
				if item.Type == kind {
					items = append(items, item)
				}
			}
		}
	}
	return items
}

// withDefaults returns copies of the containers, with the resources that the API server fills in.
func withDefaults(containers []check.Container, items []corev1.LimitRangeItem) []check.Container {
	filled := slices.Clone(containers)
	for i, one := range containers {
		copied := *one.Container
		r := &copied.Resources
		r.Requests = firstOfEach(r.Requests, r.Limits)
		for _, item := range items {
			r.Limits = firstOfEach(r.Limits, item.Default, item.Max)
			r.Requests = firstOfEach(r.Requests, item.DefaultRequest, item.Default, item.Max, item.Min)
		}
		filled[i].Container = &copied
	}
	return filled
}

// firstOfEach joins lists of resources. Where several have a resource, the earliest decides.
func firstOfEach(lists ...corev1.ResourceList) corev1.ResourceList {
	joined := corev1.ResourceList{}
	for _, list := range slices.Backward(lists) {
		maps.Copy(joined, list)
	}
	return joined
}

func podLimits(c *check.Run, p *check.Pod) {
	if len(c.OfKind("LimitRange", c.Self.CreatedIn)) == 0 {
		return
	}
	items := limitItems(c, corev1.LimitTypeContainer)
	containers := withDefaults(c.CreatedContainers(p), items)
	for _, one := range containers {
		switch problem := limitProblem(items, one.Resources); {
		case problem == "":
		case p.Server != nil && one.Name == check.SDKContainer:
			c.At(p.At).ErrorIf(c.Cluster.Chart.SDK != nil).
				Fix("set the sidecar's resources in the Agones chart, or change the LimitRange").
				Say("a LimitRange refuses the SDK sidecar, and so every pod: %s", problem)
		default:
			c.At(one.At.To("resources")).Say("a LimitRange refuses the container: %s", problem)
		}
	}
	total := totalResources(containers)
	if own := p.Spec.Resources; own != nil {
		total.Requests = firstOfEach(own.Requests, total.Requests, own.Limits)
		total.Limits = firstOfEach(own.Limits, total.Limits)
	}
	if problem := limitProblem(limitItems(c, corev1.LimitTypePod), total); problem != "" {
		c.At(p.At.To("containers")).Say("a LimitRange refuses the pod's total: %s", problem)
	}
}

func claimLimits(c *check.Run, claim *corev1.PersistentVolumeClaim) {
	for _, item := range limitItems(c, corev1.LimitTypePersistentVolumeClaim) {
		// A claim's request is held to both bounds, and its limit to neither.
		requested := claim.Spec.Resources.Requests
		bounds := []corev1.LimitRangeItem{{Min: item.Min, Max: item.Max}}
		resources := corev1.ResourceRequirements{Requests: requested, Limits: requested}
		if problem := limitProblem(bounds, resources); problem != "" {
			c.At(check.Root("spec.resources.requests")).Say("a LimitRange refuses the claim: %s", problem)
		}
	}
}

// limitProblem says why resources are outside some item of a LimitRange, or returns "".
func limitProblem(items []corev1.LimitRangeItem, r corev1.ResourceRequirements) string {
	for _, item := range items {
		named := firstOfEach(item.Min, item.Max, item.Default, item.DefaultRequest, item.MaxLimitRequestRatio)
		for _, name := range check.SortedKeys(named) {
			request, requested := r.Requests[name]
			limit, limited := r.Limits[name]
			least, hasMin := item.Min[name]
			most, hasMax := item.Max[name]
			ratio, hasRatio := item.MaxLimitRequestRatio[name]
			switch {
			case hasMin && (!requested || request.Cmp(least) < 0 || limited && limit.Cmp(least) < 0):
				return fmt.Sprintf("%s needs a request of at least %s", name, quantityText(least))
			case hasMax && (!limited || limit.Cmp(most) > 0 || request.Cmp(most) > 0):
				return fmt.Sprintf("%s must be limited to at most %s", name, quantityText(most))
			case item.Type == corev1.LimitTypeContainer && limited && request.Cmp(limit) > 0:
				return fmt.Sprintf("with its defaults, the %s request %s is above the limit %s", name, quantityText(request),
					quantityText(limit))
			case hasRatio && (request.IsZero() || limit.IsZero() ||
				float64(limit.MilliValue())/float64(request.MilliValue())*1000 > float64(ratio.MilliValue())):
				return fmt.Sprintf("%s needs a limit that is at most %s times its request", name, quantityText(ratio))
			}
		}
	}
	return ""
}
