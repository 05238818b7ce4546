package check

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/kubeschema"
)

func podResources(c *check, p *pod) {
	for _, one := range p.containers {
		requirements(c, &one.Resources, one.at)
	}
	if p.spec.Resources != nil {
		requirements(c, p.spec.Resources, p.at)
	}
}

func requirements(c *check, r *corev1.ResourceRequirements, parent *field) {
	at := func(side string, name corev1.ResourceName) *field {
		return parent.to("resources").to(side).key(string(name))
	}
	amount := func(side string, name corev1.ResourceName, q resource.Quantity) {
		switch standard := kubeschema.StandardResource(string(name)); {
		case !standard && (!strings.Contains(string(name), "/") || !c.hasFormat("qualified", string(name))):
			c.at(at(side, name)).fix("use cpu, memory, ephemeral-storage, or a device's full name such as nvidia.com/gpu").
				fix(diag.DidYouMean(string(name), []string{"cpu", "memory", "ephemeral-storage"})).say("%q is not a resource", name)
		case q.Sign() < 0:
			c.at(at(side, name)).fix("use 0 or more").say("%s is negative", name)
		case !standard && q.MilliValue()%1000 != 0:
			c.at(at(side, name)).fix("round it up").say("%s comes in whole numbers", name)
		}
	}
	for name, limit := range r.Limits {
		amount("limits", name, limit)
	}
	for name, request := range r.Requests {
		amount("requests", name, request)
		limit, limited := r.Limits[name]
		switch shared := name == corev1.ResourceCPU || name == corev1.ResourceMemory ||
			name == corev1.ResourceEphemeralStorage; {
		case limited && request.Cmp(limit) > 0:
			c.at(at("requests", name), at("limits", name)).
				say("the %s request %s is above its limit %s", name, quantityText(request), quantityText(limit))
		case !shared && (!limited || request.Cmp(limit) != 0):
			c.at(at("requests", name), at("limits", name)).fix("set a limit equal to the request").
				say("%s cannot be overcommitted", name)
		}
	}
}

// quantityText takes a copy, since String writes to its Quantity and objects are shared between goroutines.
func quantityText(q resource.Quantity) string { return q.String() }

func memoryUnits(c *check, _ *pod, one container) {
	const smallest = 64 << 10
	check := func(side string, list corev1.ResourceList) {
		if q := list[corev1.ResourceMemory]; q.Sign() > 0 && q.CmpInt64(smallest) < 0 {
			c.at(one.at.to(side).key("memory")).
				say("memory %s is less than any program needs; a bare number is bytes, and m is thousandths of one",
					quantityText(q))
		}
	}
	check("resources.requests", one.Resources.Requests)
	check("resources.limits", one.Resources.Limits)
}
