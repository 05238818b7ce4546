package render

import (
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// localize replaces the names that the input uses with those that the cluster knows, in every pod below n.
// An image gets the name of its mirror, and a config gets the name of its ConfigMap.
func (c *cluster) localize(n *tree.Node) {
	mirror := func(image *tree.Node) {
		if image.Str() != "" {
			image.Text = c.Cluster.Mirrors.Apply(image.Text)
		}
	}
	n.Walk(func(n *tree.Node) bool {
		switch n.Key {
		case "containers", "initContainers":
			for _, container := range n.Kids {
				mirror(container.Get("image"))
			}
		case "volumes":
			for _, volume := range n.Kids {
				mirror(volume.Get("image", "reference"))
			}
		case "configMap", "configMapRef", "configMapKeyRef":
			if config := c.Cluster.Config(n.Str("name")); config != nil {
				n.Get("name").Text = config.ObjectName
			}
		}
		return true
	})
}

// localized returns a localized copy of a pod template, which shares nothing with the model.
func (c *cluster) localized(template corev1.PodTemplateSpec) corev1.PodTemplateSpec {
	if len(c.Cluster.Mirrors)+len(c.Cluster.Configs) == 0 {
		return template
	}
	spec := tree.Encode(&template.Spec)
	c.localize(spec)
	template.Spec = corev1.PodSpec{}
	tree.Decode(spec, &template.Spec) // it was encoded from this type
	return template
}
