package resolve

import "fleetgen/pkg/gen/internal/model"

// config only merges. The files are read, and the contents checked, by the stage that follows.
func (w *workloads) config(layers stack) {
	config := &model.Config{Workload: newWorkload(layers, w.cluster.SyncWaves.Access)}
	if w.view != nil {
		config.Revision = w.view.Revision
	}
	if w.decode(layers.merged, config) {
		w.cluster.Configs = append(w.cluster.Configs, config)
	}
}
