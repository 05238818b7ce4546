package resolve

import (
	"slices"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// orderVariables moves a variable in front of the first one that refers to it as $(NAME), because Kubernetes expands
// only references to earlier variables. It changes no order that works, and none that order.env asks for.
func orderVariables(c *model.Container) {
	model.Arrange(c.Env, c.Order.Env, model.EnvVar.Keyed)
	ordered, reached := make([]model.EnvVar, 0, len(c.Env)), make([]bool, len(c.Env))
	var place func(i int)
	place = func(i int) {
		if i < 0 || reached[i] {
			return
		}
		reached[i] = true
		if !slices.Contains(c.Order.Env, c.Env[i].Key) {
			for _, name := range manifest.VariablesIn(c.Env[i].Value) {
				place(slices.IndexFunc(c.Env, func(v model.EnvVar) bool { return v.Named() == name }))
			}
		}
		ordered = append(ordered, c.Env[i])
	}
	for i := range c.Env {
		place(i)
	}
	copy(c.Env, ordered)
}
