package kuberules

import (
	"k8s.io/apimachinery/pkg/labels"

	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/tree"
)

func hasLabel(p *check.Pod, key, value string) bool {
	written, ok := p.Meta.Labels[key]
	return ok && written == value || p.Server != nil && key == check.RoleLabel && value == check.RoleValue ||
		check.AddedLater(key)
}

// selection is what a Service's selector matches.
type selection struct {
	// known is false if the answer depends on what is not in the Set.
	known, found bool
	// portNames are those of the containers of the matching pods.
	portNames map[string]bool
}

// selected works out each selector once, since many Services may select the same pods.
func selected(c *check.Run, selector map[string]string) selection {
	key := c.Self.CreatedIn + "/" + labels.Set(selector).String()
	s, done := pods(c).selections[key]
	if !done {
		s = selectPods(c, selector)
		pods(c).selections[key] = s
	}
	return s
}

func selectPods(c *check.Run, selector map[string]string) selection {
	s := selection{portNames: map[string]bool{}}
	var fewest []*check.Object
	for key, value := range selector {
		candidates := pods(c).byLabel[label{c.Self.CreatedIn, key, value}]
		if !check.AddedLater(key) && (!s.known || len(candidates) < len(fewest)) {
			fewest, s.known = candidates, true
		}
	}
	for _, o := range fewest {
		if !hasLabels(o.Pod, selector) {
			continue
		}
		s.found = true
		for _, one := range o.Pod.Containers {
			for _, port := range one.Ports {
				s.portNames[port.Name] = true
			}
		}
	}
	// An object that is not well formed may be the one that was meant.
	s.known = s.known && (s.found || pods(c).allWellFormed)
	return s
}

func hasLabels(p *check.Pod, selector map[string]string) bool {
	for key, value := range selector {
		if !hasLabel(p, key, value) {
			return false
		}
	}
	return true
}

// podIndex finds the pods of a Set by their labels.
type podIndex struct {
	byLabel       map[label][]*check.Object
	allWellFormed bool
	// selections are by namespace and selector.
	selections map[string]selection
	// serverLabels are the labels that a Fleet or its GameServers have, and that their pods do not.
	serverLabels map[label]bool
}

func pods(c *check.Run) *podIndex { return check.Kept(c, func() *podIndex { return indexPods(c) }) }

func indexPods(c *check.Run) *podIndex {
	pods := map[label][]*check.Object{}
	x := &podIndex{pods, true, map[string]selection{}, map[label]bool{}}
	for o := range c.Objects() {
		x.allWellFormed = x.allWellFormed && (o.WellFormed || c.Skips(o.Object))
		if o.Pod == nil {
			continue
		}
		add := func(key, value string) {
			pods[label{o.CreatedIn, key, value}] = append(pods[label{o.CreatedIn, key, value}], o)
		}
		for key, value := range o.Pod.Meta.Labels {
			add(key, value)
		}
		if o.Pod.Server != nil {
			add(check.RoleLabel, check.RoleValue)
			for _, own := range []*tree.Node{o.Node.Get("metadata", "labels"),
				o.Node.Get("spec", "template", "metadata", "labels")} {
				for _, n := range own.Children() {
					if !hasLabel(o.Pod, n.Key, n.Text) {
						x.serverLabels[label{o.CreatedIn, n.Key, n.Text}] = true
					}
				}
			}
		}
	}
	return x
}

type label struct{ namespace, key, value string }
