package resolve

import (
	"slices"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// pod completes a workload's containers, and reports whether all are whole.
func (w *workloads) pod(source *tree.Node, pod *model.Pod, main *model.Container) bool {
	whole := w.container(source, main, "set image here, or pin one in images.yaml")
	model.Arrange(pod.InitContainers, main.Order.InitContainers, model.Sidecar.Keyed)
	for field, sidecars := range slices.All([][]model.Sidecar{pod.Sidecars, pod.InitContainers}) {
		siblings := source.Get([]string{"sidecars", "initContainers"}[field])
		for i := range sidecars {
			s := &sidecars[i]
			whole = w.container(s.Source, &s.Container, misspelling(s.Source, siblings)) && whole
			model.Arrange(s.Ports, s.Order.Ports, model.ContainerPort.Keyed)
		}
	}
	return whole
}

func (w *workloads) container(source *tree.Node, c *model.Container, noImage string) bool {
	whole := w.require(source, "image", noImage)
	model.Arrange(c.Env, c.Order.Env, model.EnvVar.Keyed)
	for _, mount := range c.SecretMounts {
		whole = w.require(mount.Source, "mountPath", misspelling(mount.Source, source.Get("secretMounts"))) && whole
	}
	for _, mount := range c.ConfigMounts {
		whole = w.require(mount.Source, "mountPath", misspelling(mount.Source, source.Get("configMounts"))) && whole
	}
	return whole
}
