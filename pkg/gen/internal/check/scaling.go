package check

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
)

func scalingRules() []rule {
	return []rule{
		refusal("autoscaler-key", "A Counter or List policy names a counter or list that its Fleet has, with room in it.",
			"add it to the Fleet's template", on(autoscalerKeys)),
		refusal("hpa", "A HorizontalPodAutoscaler's bounds agree, and its target is given by the right API group.",
			"correct the value", hpaSettings),
		warning("hpa-requests",
			"The pods of an HPA that aims at a utilization request that resource. Unless a LimitRange fills it in, the "+
				"HPA never scales.",
			"request the resource in every container", hpaRequests),
		warning("two-autoscalers", "No workload has two autoscalers, which would undo each other.", "keep one of them",
			twoAutoscalers),
		warning("replicas-beside-autoscaler",
			"No autoscaled workload has replicas, unless an ignore rule is respected for it. "+
				"Each sync would reset the count.",
			"remove replicas; if it has been applied, that first empties the workload, so ignore /spec/replicas with "+
				"RespectIgnoreDifferences=true instead",
			replicasBesideAutoscaler),
		warning("static-port", "No Fleet of several servers has a Static port, since a node has room for only one of them.",
			"use portPolicy: Dynamic", on(staticPorts)),
		warning("step-exceeds-buffer",
			"One step of a rolling update cannot take more servers than the autoscaler keeps Ready.",
			`set maxUnavailable to a count below the buffer, or to "25%"`, on(stepAgainstBuffer)),
		warning("small-pool",
			"A Fleet keeps more servers Ready than one step of a rolling update removes. Agones removes at least one "+
				"before the first new one is up.",
			"keep at least two servers Ready, and keep maxUnavailable below their number",
			on(smallPool), onPolicy(bufferOfOne)),
	}
}

// scaled returns the workload that an autoscaler of either kind names.
func (o *object) scaled() (manifest.ID, bool) {
	switch o.Kind {
	case "FleetAutoscaler":
		return manifest.ID{Group: agones.Group, Kind: "Fleet", Namespace: o.namespace,
			Name: o.Node.Str("spec", "fleetName")}, true
	case "HorizontalPodAutoscaler", "ScaledObject":
		ref := o.Node.Get("spec", "scaleTargetRef")
		target := manifest.Object{APIVersion: ref.Str("apiVersion"), Kind: ref.Str("kind"), Namespace: o.namespace,
			Name: ref.Str("name")}
		if o.Kind == "ScaledObject" && target.Kind == "" {
			target.APIVersion, target.Kind = "apps/v1", "Deployment"
		}
		return target.ID(), true
	}
	return manifest.ID{}, false
}

// autoscalerOf returns the first autoscaler of a workload, or nil.
func (c *check) autoscalerOf(workload manifest.ID) *object {
	if c.index.autoscalers == nil {
		c.index.autoscalers = map[manifest.ID]*object{}
		for i := range slices.Backward(c.index.objects) {
			if target, ok := c.index.objects[i].scaled(); ok {
				c.index.autoscalers[target] = &c.index.objects[i]
			}
		}
	}
	return c.index.autoscalers[workload]
}

func autoscalerKeys(c *check, a *agones.FleetAutoscaler) {
	fleet, ok := valueOf[agones.Fleet](c.refer(agones.Group, "Fleet", a.Spec.FleetName, root("spec.fleetName")))
	if !ok {
		return
	}
	policyOf(a).each(func(p scalingPolicy) {
		if p.ByCapacity() == nil {
			return
		}
		key, noun, keys := p.ByCapacity().Key, strings.ToLower(p.Type), keysOf(&fleet.Spec.Template.Spec, p.Type)
		if !slices.Contains(keys, key) {
			c.at(p.block().to("key")).fix(diag.Suggest(key, keys)).
				say("the Fleet has no %s %q, so the autoscaler never scales", noun, key)
		} else if fleet.Sizings(p.Policy)[0].Capacity == 0 {
			c.at(p.block().to("key")).fix("give it a capacity").
				say("the Fleet's %s %q has capacity 0, so no number of servers makes room", noun, key)
		}
	})
}

func twoAutoscalers(c *check) {
	target, ok := c.self.scaled()
	if !ok {
		return
	}
	if first := c.autoscalerOf(target); first != c.self && first.id() != c.self.id() {
		c.at(root("spec")).say("%s scales the same %s", first, target.Kind)
	}
}

func (o *object) scalable() bool {
	return o.Kind == "Fleet" || o.Kind == "Deployment" || o.Kind == "Rollout" || o.Kind == "StatefulSet"
}

func replicasBesideAutoscaler(c *check) {
	o := c.self
	if o.scalable() && has(o.Node, "spec", "replicas") && c.autoscalerOf(o.id()) != nil && !c.replicasLeftAlone() {
		c.at(root("spec.replicas")).
			say("replicas is set beside an autoscaler, so each sync resets the count to %s", o.Node.Str("spec", "replicas"))
	}
}

func staticPorts(c *check, f *agones.Fleet) {
	s := c.self.pod.server
	i := slices.IndexFunc(s.Ports, func(port agones.GameServerPort) bool { return port.PortPolicy == agones.Static })
	if i >= 0 && (f.Spec.Replicas != nil && *f.Spec.Replicas > 1 || c.autoscalerOf(c.self.id()) != nil) {
		c.at(s.portAt(i, "portPolicy"), s.portAt(i, "hostPort")).
			say("a Static port fits one server on each node, and the rest stay Starting")
	}
}
