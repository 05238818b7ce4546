package check

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

func quotaRules() []rule {
	return []rule{
		warning("sdk-quota",
			"No quota in a game namespace counts a resource that the SDK sidecar does not state, which would "+
				"refuse every pod.",
			"add a LimitRange with defaults, or set the sidecar's resources in the Agones chart", on(sidecarQuota)),
	}
}

func sidecarQuota(c *check, q *corev1.ResourceQuota) {
	if c.index.podsByLabel == nil {
		c.indexPods()
	}
	if len(c.index.podsByLabel[label{c.self.namespace, roleLabel, roleValue}]) == 0 || len(c.namesOf("LimitRange")) > 0 {
		return
	}
	sdk := c.cluster.Chart.SDKResources()
	for _, counted := range sortedKeys(q.Spec.Hard) {
		text, isLimit := strings.CutPrefix(strings.TrimPrefix(string(counted), "requests."), "limits.")
		name := corev1.ResourceName(text)
		_, limited := sdk.Limits[name]
		_, requested := sdk.Requests[name]
		// A limit stands in for a missing request.
		if (name == corev1.ResourceCPU || name == corev1.ResourceMemory) && !limited && (isLimit || !requested) {
			c.at(root("spec.hard").key(string(counted))).
				say("the SDK sidecar states no %s, so this quota refuses every game server's pod", counted)
		}
	}
}
