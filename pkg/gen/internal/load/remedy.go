package load

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// meant returns the field of s that an unknown name is a misspelling of, or "".
func meant(name string, s *shape) string {
	return diag.Closest(name, slices.Collect(maps.Keys(s.fields)))
}

// fieldRemedy says where an unknown field belongs, or what was meant.
func fieldRemedy(n *tree.Node, s *shape) string {
	names := slices.Sorted(maps.Keys(s.fields))
	switch {
	case s.fields["pod"] != nil && tree.HasField(reflect.TypeFor[corev1.PodSpec](), n.Key):
		return fmt.Sprintf("it is a field of the pod: write pod: %s: …", n.Key)
	case s.fields["external"] != nil && slices.Contains([]string{"data", "stringData", "value", "values", "plain"}, n.Key):
		return "a plain Secret would stand readable in git: use external or sealed"
	case s.fields["clusterResourceWhitelist"] != nil && (n.Key == "sourceRepos" || n.Key == "destinations"):
		return "remove it: the scope is always project.git.url and the region's own servers and namespace"
	case meant(n.Key, s) != "":
		return diag.Suggest(n.Key, names)
	}
	for _, name := range names {
		if s.fields[name].fields[n.Key] != nil {
			return fmt.Sprintf("did you mean %s: %s: …?", name, n.Key)
		}
	}
	return diag.Suggest(n.Key, names)
}

func kindRemedy(n *tree.Node, s *shape, want tree.Kind) string {
	switch {
	case n.Kind == tree.List && s.key != nil:
		return "key the entries by name, so that layers can merge them: {first: …, second: …}"
	case n.Kind == tree.Null:
		return "give a value; null only removes what an earlier layer set"
	}
	return n.RemedyFor(want)
}

func requiredRemedy(n *tree.Node, name string) string {
	switch name {
	case "project":
		return `add project: {name: "…", git: url: "…"}, or start from "fleetgen init"`
	case "clusters":
		others := slices.DeleteFunc(n.Parent.Keys(), func(key string) bool { return key == n.Key })
		if hint := diag.DidYouMean(n.Key, others); hint != "" {
			return hint + " If it is a new region, add its clusters"
		}
		return `add clusters: main: server: "https://…"`
	}
	return "add " + name + ": …"
}
