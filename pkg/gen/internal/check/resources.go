package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/kubeschema"
)

func containerResources(c *check, p *pod, one container) {
	requirements(c, &one.Resources, one.at)
	claims := one.Resources.Claims
	for i, claim := range claims {
		at := one.at.to("resources.claims").item(i)
		overlaps := func(earlier corev1.ResourceClaim) bool {
			return earlier.Name == claim.Name &&
				(earlier.Request == claim.Request || earlier.Request == "" || claim.Request == "")
		}
		if !slices.ContainsFunc(p.spec.ResourceClaims,
			func(own corev1.PodResourceClaim) bool { return own.Name == claim.Name }) {
			c.at(at.to("name")).fix("add it to the pod's resourceClaims").say("the pod has no resource claim %q", claim.Name)
		} else if slices.ContainsFunc(claims[:i], overlaps) {
			c.at(at).fix("keep one of them").say("the container has the claim %q twice", claim.Name)
		}
	}
}

func requirements(c *check, r *corev1.ResourceRequirements, parent *field) {
	at := func(side string, name corev1.ResourceName) *field {
		return parent.to("resources").to(side).key(string(name))
	}
	amount := func(side string, name corev1.ResourceName, q resource.Quantity) {
		problem, remedy := kubeschema.AmountProblem(string(name), q)
		switch {
		case !c.hasFormat("resource", string(name)):
			c.at(at(side, name)).fix(c.schemas.Format("resource").Remedy).
				fix(diag.DidYouMean(string(name), []string{"cpu", "memory", "ephemeral-storage"})).
				say("%q is not a resource", name)
		case problem != "":
			c.at(at(side, name)).fix(remedy).say("%s", problem)
		case kubeschema.HugePages(string(name)) && !requests(r, corev1.ResourceCPU) && !requests(r, corev1.ResourceMemory):
			c.at(at(side, name)).fix("add one of them").say("huge pages need a request or a limit for cpu or memory")
		}
	}
	for name, limit := range r.Limits {
		amount("limits", name, limit)
	}
	for name, request := range r.Requests {
		amount("requests", name, request)
		switch limit, limited := r.Limits[name]; {
		case limited && request.Cmp(limit) > 0:
			c.at(at("requests", name), at("limits", name)).
				say("the %s request %s is above its limit %s", name, quantityText(request), quantityText(limit))
		case !kubeschema.Overcommittable(string(name)) && (!limited || request.Cmp(limit) != 0):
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
