package resolve

import (
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// pod orders a workload's containers and their lists, and reports whether all are complete.
func (w *workloads) pod(source *tree.Node, pod *model.Pod, main *model.Container) bool {
	complete := w.container(source, main, "set image here, or pin one in images.yaml")
	model.Arrange(pod.InitContainers, main.Order.InitContainers, model.Sidecar.Keyed)
	complete = w.sidecars(source.Get("sidecars"), pod.Sidecars) && complete
	return w.sidecars(source.Get("initContainers"), pod.InitContainers) && complete
}

func (w *workloads) sidecars(source *tree.Node, sidecars []model.Sidecar) bool {
	complete := true
	for i := range sidecars {
		s := &sidecars[i]
		complete = w.container(s.Source, &s.Container, misspelling(s.Source, source)) && complete
		model.Arrange(s.Ports, s.Order.Ports, model.ContainerPort.Keyed)
	}
	return complete
}

func (w *workloads) container(source *tree.Node, c *model.Container, noImageRemedy string) bool {
	complete := w.require(source, "image", noImageRemedy)
	orderVariables(c)
	for _, mount := range c.SecretMounts {
		complete = w.require(mount.Source, "mountPath", misspelling(mount.Source, source.Get("secretMounts"))) && complete
	}
	for _, mount := range c.ConfigMounts {
		complete = w.require(mount.Source, "mountPath", misspelling(mount.Source, source.Get("configMounts"))) && complete
	}
	return complete
}
