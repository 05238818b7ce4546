package check

import (
	"k8s.io/apimachinery/pkg/labels"

	"fleetgen/pkg/gen/internal/tree"
)

type label struct{ namespace, key, value string }

// addedLater reports whether a controller gives pods the label, so that no template shows it.
func addedLater(key string) bool {
	switch key {
	case gameServerLabel, safeToEvict, "pod-template-hash", "rollouts-pod-template-hash", "controller-revision-hash",
		"statefulset.kubernetes.io/pod-name", "apps.kubernetes.io/pod-index", "job-name", "batch.kubernetes.io/job-name":
		return true
	}
	return false
}

// Agones gives these labels to every game server's pod.
const (
	roleLabel, roleValue = "agones.dev/role", "gameserver"
	gameServerLabel      = "agones.dev/gameserver"
)

// createdLabels returns the pod's labels with those that Agones adds. A Fleet's servers have no known names.
func (p *pod) createdLabels() labels.Set {
	if p.server == nil {
		return p.meta.Labels
	}
	return labels.Merge(p.meta.Labels, labels.Set{roleLabel: roleValue, gameServerLabel: p.server.meta.Name})
}

func (p *pod) hasLabel(key, value string) bool {
	written, ok := p.meta.Labels[key]
	return ok && written == value || p.server != nil && key == roleLabel && value == roleValue || addedLater(key)
}

// selection is what a Service's selector matches.
type selection struct {
	// known is false if the answer depends on what is not in the Set.
	known, found bool
	// portNames are those of the containers of the matching pods.
	portNames map[string]bool
}

// selected works out each selector once, since many Services may select the same pods.
func (c *check) selected(selector map[string]string) selection {
	if c.index.podsByLabel == nil {
		c.indexPods()
	}
	key := c.self.namespace + "/" + labels.Set(selector).String()
	s, done := c.index.selections[key]
	if !done {
		s = c.selectPods(selector)
		c.index.selections[key] = s
	}
	return s
}

func (c *check) selectPods(selector map[string]string) selection {
	s := selection{portNames: map[string]bool{}}
	var fewest []*object
	for key, value := range selector {
		candidates := c.index.podsByLabel[label{c.self.namespace, key, value}]
		if !addedLater(key) && (!s.known || len(candidates) < len(fewest)) {
			fewest, s.known = candidates, true
		}
	}
	for _, o := range fewest {
		if !o.pod.hasLabels(selector) {
			continue
		}
		s.found = true
		for _, one := range o.pod.containers {
			for _, port := range one.Ports {
				s.portNames[port.Name] = true
			}
		}
	}
	// An object that is not well formed may be the one that was meant.
	s.known = s.known && (s.found || c.index.allWellFormed)
	return s
}

func (p *pod) hasLabels(selector map[string]string) bool {
	for key, value := range selector {
		if !p.hasLabel(key, value) {
			return false
		}
	}
	return true
}

func (c *check) indexPods() {
	pods := map[label][]*object{}
	c.index.podsByLabel, c.index.allWellFormed = pods, true
	c.index.serverLabels, c.index.selections = map[label]bool{}, map[string]selection{}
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
