package check

import (
	"slices"

	"fleetgen/pkg/gen/internal/tree"
)

type label struct{ namespace, key, value string }

// addedLater reports whether a controller gives pods the label, so that no template shows it.
func addedLater(key string) bool {
	switch key {
	case "agones.dev/gameserver", safeToEvict, "pod-template-hash", "rollouts-pod-template-hash",
		"controller-revision-hash",
		"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "job-name", "batch.kubernetes.io/job-name":
		return true
	}
	return false
}

const roleLabel, roleValue = "agones.dev/role", "gameserver"

func (p *pod) hasLabel(key, value string) bool {
	written, ok := p.meta.Labels[key]
	return ok && written == value || p.server != nil && key == roleLabel && value == roleValue || addedLater(key)
}

// selected returns the workloads whose pods a selector matches, and whether that can be told.
func (c *check) selected(selector map[string]string) (workloads []*object, known bool) {
	if c.index.podsByLabel == nil {
		c.indexPods()
	}
	for key, value := range selector {
		if candidates := c.index.podsByLabel[label{c.self.namespace, key, value}]; !addedLater(key) &&
			(!known || len(candidates) < len(workloads)) {
			workloads, known = candidates, true
		}
	}
	workloads = slices.DeleteFunc(slices.Clone(workloads), func(o *object) bool {
		for key, value := range selector {
			if !o.pod.hasLabel(key, value) {
				return true
			}
		}
		return false
	})
	// An object that is not well formed may be the one that was meant.
	return workloads, known && (len(workloads) > 0 || c.index.allWellFormed)
}

func (c *check) indexPods() {
	pods := map[label][]*object{}
	c.index.podsByLabel, c.index.allWellFormed = pods, true
	c.index.serverLabels = map[label]bool{}
	for i := range c.index.objects {
		o := &c.index.objects[i]
		c.index.allWellFormed = c.index.allWellFormed && (o.wellFormed || c.Skips(o.Object))
		if o.pod == nil {
			continue
		}
		add := func(key, value string) {
			pods[label{o.namespace, key, value}] = append(pods[label{o.namespace, key, value}], o)
		}
		for key, value := range o.pod.meta.Labels {
			add(key, value)
		}
		if o.pod.server != nil {
			add(roleLabel, roleValue)
			for _, own := range []*tree.Node{o.Node.Get("metadata", "labels"),
				o.Node.Get("spec", "template", "metadata", "labels")} {
				for _, n := range own.Children() {
					if !o.pod.hasLabel(n.Key, n.Text) {
						c.index.serverLabels[label{o.namespace, n.Key, n.Text}] = true
					}
				}
			}
		}
	}
}
