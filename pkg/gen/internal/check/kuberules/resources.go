package kuberules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/kubeschema"
)

func containerResources(c *check.Run, p *check.Pod, one check.Container) {
	requirements(c, &one.Resources, one.At)
	claims := one.Resources.Claims
	for i, claim := range claims {
		at := one.At.To("resources.claims").Item(i)
		overlaps := func(earlier corev1.ResourceClaim) bool {
			return earlier.Name == claim.Name &&
				(earlier.Request == claim.Request || earlier.Request == "" || claim.Request == "")
		}
		if !slices.ContainsFunc(p.Spec.ResourceClaims,
			func(own corev1.PodResourceClaim) bool { return own.Name == claim.Name }) {
			c.At(at.To("name")).Fix("add it to the pod's resourceClaims").Say("the pod has no resource claim %q", claim.Name)
		} else if slices.ContainsFunc(claims[:i], overlaps) {
			c.At(at).Fix("keep one of them").Say("the container has the claim %q twice", claim.Name)
		}
	}
}

func requirements(c *check.Run, r *corev1.ResourceRequirements, parent *check.Field) {
	at := func(side string, name corev1.ResourceName) *check.Field {
		return parent.To("resources").To(side).Key(string(name))
	}
	amount := func(side string, name corev1.ResourceName, q resource.Quantity) {
		problem, remedy := kubeschema.AmountProblem(string(name), q)
		switch {
		case !c.HasFormat("resource", string(name)):
			c.At(at(side, name)).Fix(c.Schemas.Format("resource").Remedy).
				Fix(diag.DidYouMean(string(name), []string{"cpu", "memory", "ephemeral-storage"})).
				Say("%q is not a resource", name)
		case problem != "":
			c.At(at(side, name)).Fix(remedy).Say("%s", problem)
		case kubeschema.HugePages(string(name)) && !requests(r, corev1.ResourceCPU) && !requests(r, corev1.ResourceMemory):
			c.At(at(side, name)).Fix("add one of them").Say("huge pages need a request or a limit for cpu or memory")
		}
	}
	for name, limit := range r.Limits {
		amount("limits", name, limit)
	}
	for name, request := range r.Requests {
		amount("requests", name, request)
		switch limit, limited := r.Limits[name]; {
		case limited && request.Cmp(limit) > 0:
			c.At(at("requests", name), at("limits", name)).
				Say("the %s request %s is above its limit %s", name, quantityText(request), quantityText(limit))
		case !kubeschema.Overcommittable(string(name)) && (!limited || request.Cmp(limit) != 0):
			c.At(at("requests", name), at("limits", name)).Fix("set a limit equal to the request").
				Say("%s cannot be overcommitted", name)
		}
	}
}

// quantityText takes a copy, since String writes to its Quantity and objects are shared between goroutines.
func quantityText(q resource.Quantity) string { return q.String() }

func memoryUnits(c *check.Run, _ *check.Pod, one check.Container) {
	const smallest = 64 << 10
	check := func(side string, list corev1.ResourceList) {
		if q := list[corev1.ResourceMemory]; q.Sign() > 0 && q.CmpInt64(smallest) < 0 {
			c.At(one.At.To(side).Key("memory")).
				Say("memory %s is less than any program needs; a bare number is bytes, and m is thousandths of one",
					quantityText(q))
		}
	}
	check("resources.requests", one.Resources.Requests)
	check("resources.limits", one.Resources.Limits)
}

// podResources tests the requests and limits of the pod as a whole against those of its containers.
func podResources(c *check.Run, p *check.Pod) {
	own, at := p.Spec.Resources, p.At.To("resources")
	// An older API server drops the field.
	if own == nil || c.Cluster.KubernetesMinor < 34 {
		return
	}
	if len(own.Claims) > 0 || own.Claims != nil && p.Server == nil {
		c.At(at.To("claims")).Fix("move them to a container").Say("the pod's own resources cannot have claims")
	}
	containers := withDefaults(c.CreatedContainers(p), limitItems(c, corev1.LimitTypeContainer))
	total, sidecar := totalResources(containers), ""
	if p.Server != nil {
		sidecar = ", with the SDK sidecar"
	}
	for side, list := range map[string]corev1.ResourceList{"requests": own.Requests, "limits": own.Limits} {
		for name, amount := range list {
			at := at.To(side).Key(string(name))
			needed := total.Requests[name]
			switch {
			case name != corev1.ResourceCPU && name != corev1.ResourceMemory && !kubeschema.HugePages(string(name)):
				c.At(at).Fix("move it to a container").Say("the pod's own resources can only be cpu, memory and huge pages")
			case needed.Cmp(amount) > 0 && amount.Sign() >= 0:
				c.At(at).Fix("raise it").
					Say("%s is %s, but the containers together request %s%s", name, quantityText(amount), quantityText(needed),
						sidecar)
			}
		}
	}
	for _, one := range containers {
		for name, most := range own.Limits {
			if limit := one.Resources.Limits[name]; !one.Init && limit.Cmp(most) > 0 {
				c.At(at.To("limits").Key(string(name))).Fix("raise it").
					Say("the pod's %s limit is below the %s of the container %q", name, quantityText(limit), one.Name)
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
	requirements(c, &filled, p.At)
}

// totalResources returns what containers need together at their peak. The init containers run one at a time,
// each beside the sidecars that started before it.
func totalResources(containers []check.Container) corev1.ResourceRequirements {
	total := func(side func(check.Container) corev1.ResourceList) corev1.ResourceList {
		running, peak := corev1.ResourceList{}, corev1.ResourceList{}
		for _, one := range containers {
			for name, amount := range side(one) {
				sum := amount.DeepCopy()
				sum.Add(running[name])
				if one.KeepsRunning() {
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
		Requests: total(func(one check.Container) corev1.ResourceList { return one.Resources.Requests }),
		Limits:   total(func(one check.Container) corev1.ResourceList { return one.Resources.Limits }),
	}
}
