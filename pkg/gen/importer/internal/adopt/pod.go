package adopt

import (
	"cmp"
	"slices"

	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// pod moves a workload's pod, and every plain field of its table, from an object into its definition. The container
// called main, or else the first, is the main one: its fields go directly in the definition, and its ports under
// portsField. pod returns that container's name.
func pod(to, object *tree.Node, fields mapping.Table, main, portsField string) string {
	spec := object.Get(fields.Path("pod")...)
	containers := take(spec, "containers").Children()
	if len(containers) == 0 {
		return ""
	}
	var order []string
	for _, c := range containers {
		order = append(order, c.Str("name"))
	}
	first := max(0, slices.Index(order, main))
	container(to, containers[first], portsField)

	movePlain(to, object, fields)
	trim(to, "podLabels")
	put(to, templateMetadata(object.Get(fields.Path("podMetadata")...)), "podMetadata")
	put(to, sidecars(slices.Delete(containers, first, first+1)), "sidecars")
	put(to, sidecars(take(spec, "initContainers").Children()), "initContainers")
	if first > 0 {
		put(to, tree.Encode(order), "order", "containers")
	}
	put(to, nonEmpty(spec), "pod")
	return order[first]
}

// movePlain moves the plain fields of a table from a manifest into a definition.
func movePlain(to, object *tree.Node, fields mapping.Table) {
	for _, field := range fields {
		if field.Plain {
			put(to, take(object, field.Manifest...), field.Input...)
		}
	}
}

// templateMetadata takes what the schema has a place for. The proof reports anything else.
func templateMetadata(meta *tree.Node) *tree.Node {
	rest := newMap()
	move(rest, meta, "name", "generateName", "namespace", "finalizers")
	return nonEmpty(rest)
}

func sidecars(containers []*tree.Node) *tree.Node {
	byName := newMap()
	for _, c := range containers {
		name, sidecar := c.Str("name"), &tree.Node{Kind: tree.Map, Pos: c.Pos}
		container(sidecar, c, "ports")
		put(byName, sidecar, name)
	}
	return nonEmpty(byName)
}

func container(to, c *tree.Node, portsField string) {
	take(c, "name")
	move(to, c, "image", "imagePullPolicy", "command", "args")
	put(to, keyed(take(c, "ports")), portsField)
	env := keyed(take(c, "env"))
	for _, variable := range env.Children() {
		source := take(variable, "valueFrom")
		move(variable, source, source.Keys()...)
		if len(variable.Kids) == 0 || len(variable.Kids) == 1 && variable.Has("value") {
			variable.Kind, variable.Text, variable.Kids = tree.String, variable.Str("value"), nil
		}
	}
	put(to, env, "env")
	move(to, c, c.Keys()...)
	model.Arrange(to.Get("resources").Children(), []string{"requests"}, keyOf)
}

// keyed turns a list into a struct by its items' names. An item whose name is
// missing or repeated gets another key, and keeps its name as a field.
func keyed(list *tree.Node) *tree.Node {
	names := map[string]bool{}
	for _, item := range list.Children() {
		names[item.Str("name")] = true
	}
	byName, used := newMap(), map[string]bool{}
	for _, item := range list.Children() {
		name := item.Str("name")
		key := unique(cmp.Or(name, "unnamed"), func(key string) bool { return used[key] || key != name && names[key] })
		take(item, "name")
		if key != name {
			put(item, text(name), "name")
		}
		used[key], byName.Pos = true, list.Pos
		byName.Add(item).Key = key
	}
	return nonEmpty(byName)
}
