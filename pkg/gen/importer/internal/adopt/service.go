package adopt

import (
	"slices"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/tree"
)

func (c *converter) service(e *entry, object *tree.Node) {
	s, workload, spec := e.want, e.from[0], object.Get("spec")
	template := spec.Get("template")
	if is(workload, kindRollout) {
		put(s, text(workload.Kind), "kind")
	}
	podLabels, selector := template.Get("metadata", "labels").Clone(), spec.Get("selector", "matchLabels").Clone()
	if len(selector.Kids) > 0 && !spec.Has("selector", "matchExpressions") && holdsAll(podLabels, selector) {
		for _, key := range selector.Keys() {
			take(template, "metadata", "labels", key)
		}
		labels := take(spec, "selector").Get("matchLabels")
		if len(labels.Kids) > 1 || labels.Str("app.kubernetes.io/name") != e.name() {
			put(s, labels, "selector")
		}
	}
	if main := pod(s, object, mapping.Service, e.name(), "ports"); main != e.name() {
		put(s, text(main), "containerName")
	}
	take(spec, "template")
	move(s, spec, "strategy")
	put(s, nonEmpty(spec), "spec")
	c.claimService(e, podLabels, selector)
	c.claimHPA(e)
}

// claimService takes in the Service that selects the workload's pods. Any further one is a plain object.
func (c *converter) claimService(e *entry, podLabels, selector *tree.Node) {
	object, service := c.companion(e, kindService, func(spec *tree.Node) bool {
		selects := spec.Get("selector")
		return nonEmpty(selects) != nil && spec.Has("ports") && holdsAll(podLabels, selects) && !c.selectsAnother(e, selects)
	})
	spec := object.Get("spec")
	if spec == nil {
		if e.want.Has("ports") {
			put(e.want, boolean(false), "service", "enabled")
		}
		return
	}
	if tree.Equal(spec.Get("selector"), selector) {
		take(spec, "selector")
	}
	ports, exposed := e.want.Get("ports").Children(), spec.Get("ports").Children()
	if slices.EqualFunc(ports, exposed, isDerivedPort) {
		for i, port := range ports {
			if exposed[i].Str("port") != port.Str("containerPort") {
				move(port, exposed[i], "port")
			}
		}
		take(spec, "ports")
	}
	put(service, nonEmpty(spec), "spec")
	put(e.want, nonEmpty(service), "service")
}

// selectsAnother reports whether a Service is shared between workloads, and so belongs to none.
func (c *converter) selectsAnother(e *entry, selector *tree.Node) bool {
	return slices.ContainsFunc(c.Objects, func(o *manifest.Object) bool {
		podLabels := o.Node.Get(mapping.Service.Path("podLabels")...)
		return o != e.from[0] && is(o, kindDeployment, kindRollout) && holdsAll(podLabels, selector)
	})
}

// isDerivedPort reports whether a Service's port is the one that fleetgen writes for a container's port.
func isDerivedPort(port, exposed *tree.Node) bool {
	name := port.Key
	if port.Has("name") {
		name = port.Str("name")
	}
	return exposed.Str("name") == name && exposed.Str("protocol") == port.Str("protocol") &&
		!exposed.Has("nodePort") && !exposed.Has("appProtocol") &&
		tree.Equal(exposed.Get("targetPort"), port.Get("containerPort"))
}

func (c *converter) claimHPA(e *entry) {
	object, autoscaler := c.companion(e, kindHPA, func(spec *tree.Node) bool { return scales(spec, e.from[0]) })
	if object == nil {
		return
	}
	movePlain(autoscaler, object, mapping.ServiceAutoscaler)
	spec := object.Get("spec")
	metrics := spec.Get("metrics").Children()
	for _, resource := range []string{"cpu", "memory"} {
		if len(metrics) == 0 {
			break
		}
		percent := metrics[0].Get("resource", "target", "averageUtilization")
		if tree.Equal(metrics[0], utilization(resource, percent)) {
			put(autoscaler, percent, resource+"Utilization")
			metrics = metrics[1:]
		}
	}
	put(autoscaler, nonEmpty(newList(metrics...)), "metrics")
	// An empty one keeps Kubernetes's own behaviour, in place of fleetgen's.
	put(autoscaler, newMap(), "behavior")
	move(autoscaler, spec, "behavior")
	put(e.want, autoscaler, "autoscaler")
}

// scales reports whether the spec of an autoscaler of any kind names a workload.
func scales(spec *tree.Node, workload *manifest.Object) bool {
	if is(workload, kindFleet) && spec.Str("fleetName") == workload.Name {
		return true
	}
	ref := spec.Get("scaleTargetRef")
	// KEDA's default kind is Deployment.
	sameKind := ref.Str("kind") == workload.Kind || !ref.Has("kind") && is(workload, kindDeployment)
	return sameKind && ref.Str("name") == workload.Name
}
