package model

import (
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/tree"
)

// Config is an immutable ConfigMap that is named after its content.
type Config struct {
	Workload
	// Files are patterns from the project's root.
	Files []string          `json:"files"`
	Data  map[string]string `json:"data"`
	// Revision has the files of the patterns in the shared and environment layers. If it is nil, the disk has them.
	Revision *revision.Revision

	// Contents holds Data and the files, by key. It is set once the files have been read, and so is ObjectName.
	Contents map[string]string
	// ObjectName is the ConfigMap's name: Name, followed by a digest of Contents.
	ObjectName string
}

// Config returns the config that pods mean by a name, or nil. Pods use either the config's key or its Name.
func (c *Cluster) Config(name string) *Config {
	var named *Config
	for _, config := range c.Configs {
		switch name {
		case config.Key:
			return config
		case config.Name:
			named = config
		}
	}
	return named
}

// ConfigReferences returns the names of the configs and ConfigMaps that the pods in some input ask for.
func ConfigReferences(input *tree.Node) map[string]bool {
	names := map[string]bool{}
	input.Walk(func(n *tree.Node) bool {
		switch n.Key {
		case "configMounts":
			for _, mount := range n.Kids {
				names[mount.Key] = true
			}
		case "configMap", "configMapRef", "configMapKeyRef":
			names[n.Str("name")] = true
		}
		return true
	})
	return names
}
