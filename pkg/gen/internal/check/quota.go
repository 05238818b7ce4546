package check

import corev1 "k8s.io/api/core/v1"

func quotaRules() []rule {
	return []rule{
		warning("sdk-quota",
			"No quota in a game namespace counts a resource that the SDK sidecar does not state by default, which would "+
				"refuse every pod.",
			"add a LimitRange with defaults, or set the sidecar's resources in the Agones chart", on(sidecarQuota)),
	}
}

// servers returns the game server pods of the present object's namespace.
func (c *check) servers() []*pod {
	if c.index.podsByLabel == nil {
		c.indexPods()
	}
	var pods []*pod
	for _, o := range c.index.podsByLabel[label{c.self.namespace, roleLabel, roleValue}] {
		pods = append(pods, o.pod)
	}
	return pods
}

func sidecarQuota(c *check, q *corev1.ResourceQuota) {
	if len(c.servers()) == 0 || len(c.namesOf("LimitRange")) > 0 {
		return
	}
	for _, name := range []corev1.ResourceName{"memory", "requests.memory", "limits.memory", "limits.cpu"} {
		if _, counted := q.Spec.Hard[name]; counted {
			c.at(root("spec.hard").key(string(name))).
				say("the SDK sidecar states no %s by default, so this quota refuses every game server's pod", name)
		}
	}
}
