package resolve

import (
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// config only merges. The files are read, and the contents checked, by the stage that follows.
func (w *workloads) config(layers stack) {
	config := &model.Config{Workload: newWorkload(layers, w.cluster.SyncWaves.Access)}
	if w.decode(layers.merged, config) {
		w.cluster.Configs = append(w.cluster.Configs, config)
	}
}

// configReferences returns the names of the configs and ConfigMaps that any layer's pods ask for.
func configReferences(input *tree.Node) map[string]bool {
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
