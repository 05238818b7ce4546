package check

import (
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/kubeschema"
)

// podResources tests the requests and limits of the pod as a whole against those of its containers.
func podResources(c *check, p *pod) {
	own, at := p.spec.Resources, p.at.to("resources")
	// An older API server drops the field.
	if own == nil || c.cluster.kubernetes < 34 {
		return
	}
	if len(own.Claims) > 0 || own.Claims != nil && p.server == nil {
		c.at(at.to("claims")).fix("move them to a container").say("the pod's own resources cannot have claims")
	}
	containers := withDefaults(c.createdContainers(p), c.limitItems(corev1.LimitTypeContainer))
	total, sidecar := totalResources(containers), ""
	if p.server != nil {
		sidecar = ", with the SDK sidecar"
	}
	for side, list := range map[string]corev1.ResourceList{"requests": own.Requests, "limits": own.Limits} {
		for name, amount := range list {
			at := at.to(side).key(string(name))
			needed := total.Requests[name]
			switch {
			case name != corev1.ResourceCPU && name != corev1.ResourceMemory && !kubeschema.HugePages(string(name)):
				c.at(at).fix("move it to a container").say("the pod's own resources can only be cpu, memory and huge pages")
			case needed.Cmp(amount) > 0 && amount.Sign() >= 0:
				c.at(at).fix("raise it").
					say("%s is %s, but the containers together request %s%s", name, quantityText(amount), quantityText(needed),
						sidecar)
			}
		}
	}
	for _, one := range containers {
		for name, most := range own.Limits {
			if limit := one.Resources.Limits[name]; !one.init && limit.Cmp(most) > 0 {
				c.at(at.to("limits").key(string(name))).fix("raise it").
					say("the pod's %s limit is below the %s of the container %q", name, quantityText(limit), one.Name)
			}
		}
	}
	// Where the pod has limits, the API server fills in its requests from those of the containers.
	filled := corev1.ResourceRequirements{Limits: own.Limits, Requests: firstOfEach(own.Requests)}
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		if amount, ok := total.Requests[name]; ok && len(own.Limits) > 0 && !requests(own, name) {
			filled.Requests[name] = amount
		}
	}
	requirements(c, &filled, p.at)
}

// totalResources returns what containers need together at their peak. The init containers run one at a time,
// each beside the sidecars that started before it.
func totalResources(containers []container) corev1.ResourceRequirements {
	total := func(side func(container) corev1.ResourceList) corev1.ResourceList {
		running, peak := corev1.ResourceList{}, corev1.ResourceList{}
		for _, one := range containers {
			for name, amount := range side(one) {
				sum := amount.DeepCopy()
				sum.Add(running[name])
				if one.keepsRunning() {
					running[name] = sum
				}
				if most, ok := peak[name]; !ok || sum.Cmp(most) > 0 {
					peak[name] = sum
				}
			}
		}
		return peak
	}
	return corev1.ResourceRequirements{
		Requests: total(func(one container) corev1.ResourceList { return one.Resources.Requests }),
		Limits:   total(func(one container) corev1.ResourceList { return one.Resources.Limits }),
	}
}
