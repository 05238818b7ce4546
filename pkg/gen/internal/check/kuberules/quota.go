package kuberules

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/check"
)

func quotaRules() []check.Rule {
	return []check.Rule{
		check.Warning("sdk-quota",
			"No quota in a game namespace counts a resource that the SDK sidecar does not state, which would "+
				"refuse every pod.",
			"add a LimitRange with defaults, or set the sidecar's resources in the Agones chart", check.On(sidecarQuota)),
		check.Warning("pod-quota", "Every container states the CPU and memory that a quota of its namespace counts. "+
			"Unless a LimitRange fills them in, the pod is refused.",
			"state it, or add a LimitRange with defaults", check.OnPod(podQuota)),
	}
}

func sidecarQuota(c *check.Run, q *corev1.ResourceQuota) {
	if len(pods(c).byLabel[label{c.Self.CreatedIn, check.RoleLabel, check.RoleValue}]) == 0 ||
		len(c.NamesOf("LimitRange")) > 0 {
		return
	}
	for _, counted := range unstated(q, c.Cluster.Chart.SDKResources()) {
		c.At(check.Root("spec.hard").Key(string(counted))).
			Say("the SDK sidecar states no %s, so this quota refuses every game server's pod", counted)
	}
}

func podQuota(c *check.Run, p *check.Pod) {
	for _, o := range c.OfKind("ResourceQuota", c.Self.CreatedIn) {
		q, ok := check.ValueOf[corev1.ResourceQuota](o)
		// A quota with a scope may not apply, and the pod's own resources stand in for those of its containers.
		if !ok || len(q.Spec.Scopes) > 0 || q.Spec.ScopeSelector != nil || p.Spec.Resources != nil {
			continue
		}
		for _, one := range withDefaults(p.Containers, limitItems(c, corev1.LimitTypeContainer)) {
			if missing := unstated(q, &one.Resources); len(missing) > 0 {
				c.At(one.At.To("resources")).Say("the container states no %s, so %s refuses the pod", missing[0], o)
			}
		}
	}
}

// unstated lists the CPU and memory that a quota counts, and that a container with these resources does not state.
func unstated(q *corev1.ResourceQuota, r *corev1.ResourceRequirements) []corev1.ResourceName {
	return slices.DeleteFunc(check.SortedKeys(q.Spec.Hard), func(counted corev1.ResourceName) bool {
		text, isLimit := strings.CutPrefix(strings.TrimPrefix(string(counted), "requests."), "limits.")
		name := corev1.ResourceName(text)
		_, limited := r.Limits[name]
		return name != corev1.ResourceCPU && name != corev1.ResourceMemory || limited || !isLimit && requests(r, name)
	})
}
