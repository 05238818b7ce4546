package check

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

func quotaRules() []rule {
	return []rule{
		warning("sdk-quota",
			"No quota in a game namespace counts a resource that the SDK sidecar does not state, which would "+
				"refuse every pod.",
			"add a LimitRange with defaults, or set the sidecar's resources in the Agones chart", on(sidecarQuota)),
		warning("pod-quota", "Every container states the CPU and memory that a quota of its namespace counts. "+
			"Unless a LimitRange fills them in, the pod is refused.",
			"state it, or add a LimitRange with defaults", onPod(podQuota)),
	}
}

func sidecarQuota(c *check, q *corev1.ResourceQuota) {
	if c.index.podsByLabel == nil {
		c.indexPods()
	}
	if len(c.index.podsByLabel[label{c.self.namespace, roleLabel, roleValue}]) == 0 || len(c.namesOf("LimitRange")) > 0 {
		return
	}
	for _, counted := range unstated(q, c.cluster.Chart.SDKResources()) {
		c.at(root("spec.hard").key(string(counted))).
			say("the SDK sidecar states no %s, so this quota refuses every game server's pod", counted)
	}
}

func podQuota(c *check, p *pod) {
	for _, o := range c.ofKind("ResourceQuota", c.self.namespace) {
		q, ok := valueOf[corev1.ResourceQuota](o)
		// A quota with a scope may not apply, and the pod's own resources stand in for those of its containers.
		if !ok || len(q.Spec.Scopes) > 0 || q.Spec.ScopeSelector != nil || p.spec.Resources != nil {
			continue
		}
		for _, one := range withDefaults(p.containers, c.limitItems(corev1.LimitTypeContainer)) {
			if missing := unstated(q, &one.Resources); len(missing) > 0 {
				c.at(one.at.to("resources")).say("the container states no %s, so %s refuses the pod", missing[0], o)
			}
		}
	}
}

// unstated lists the CPU and memory that a quota counts, and that a container with these resources does not state.
func unstated(q *corev1.ResourceQuota, r *corev1.ResourceRequirements) []corev1.ResourceName {
	return slices.DeleteFunc(sortedKeys(q.Spec.Hard), func(counted corev1.ResourceName) bool {
		text, isLimit := strings.CutPrefix(strings.TrimPrefix(string(counted), "requests."), "limits.")
		name := corev1.ResourceName(text)
		_, limited := r.Limits[name]
		return name != corev1.ResourceCPU && name != corev1.ResourceMemory || limited || !isLimit && requests(r, name)
	})
}
