package load

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

const allFleetsRemedy = "move allFleets beside fleets: to the top level, an environment, a region or a cluster"

// meant returns the field of s that an unknown name is a misspelling of, or "".
func meant(name string, s *shape) string { return diag.Closest(name, s.names) }

// fieldRemedy says where an unknown field belongs, or what was meant.
func (c *checker) fieldRemedy(n *tree.Node, s *shape) string {
	if remedy := c.misplacedRemedy(n, s); remedy != "" {
		return remedy
	}
	fitting := slices.DeleteFunc(slices.Clone(s.names), func(name string) bool { return !s.fields[name].takes(n) })
	closest := diag.Closest(n.Key, fitting)
	typo := closest != "" && max(len(closest)-len(n.Key), len(n.Key)-len(closest)) <= 2
	if path := findBelow(s, n); path != nil && !typo {
		return fmt.Sprintf("did you mean %s: …?", strings.Join(path, ": "))
	}
	return diag.Suggest(n.Key, fitting)
}

// misplacedRemedy covers the fields that people carry over from a manifest, or write at the wrong level.
func (c *checker) misplacedRemedy(n *tree.Node, s *shape) string {
	isOneOf := func(names ...string) bool { return slices.Contains(names, n.Key) }
	hasPod, isWorkload := s.fields["pod"] != nil, s.fields["syncWave"] != nil
	switch {
	case hasPod && isOneOf("spec", "template", "metadata"):
		return "leave out " + n.Key + ": the fields of the workload, its server and its main container " +
			"stand directly here, and other fields of the pod in pod"
	case isWorkload && isOneOf("apiVersion", "kind"):
		return "remove it: fleetgen writes it"
	case hasPod && n.Key == "containers":
		return "write the main container's fields, such as image, directly here, and each other one in sidecars: NAME: {…}"
	case hasPod && isOneOf("configs", "secrets"):
		return fmt.Sprintf("define them in %s at the top level or in a layer, and mount one here with "+
			`%sMounts: NAME: mountPath: "…"`, n.Key, strings.TrimSuffix(n.Key, "s"))
	case isWorkload && n.Key == "extends", n.Key == "allServices":
		return "only fleets have extends and allFleets: put the shared fields in a helper, and write NAME: _helper & {…}"
	case n.Key == "allFleets":
		return allFleetsRemedy
	case hasPod && tree.HasField(reflect.TypeFor[corev1.PodSpec](), n.Key):
		return fmt.Sprintf("it is a field of the pod: write pod: %s: …", n.Key)
	case isWorkload && c.settings.fields[n.Key] != nil:
		return fmt.Sprintf("all workloads of a cluster share it: move %s to the project, "+
			"an environment, a region or a cluster", n.Key)
	case s.fields["external"] != nil && isOneOf("data", "stringData", "value", "values", "plain"):
		return "anyone who can read the repository could read a plain Secret: use external or sealed"
	case s.fields["clusterResourceWhitelist"] != nil && isOneOf("sourceRepos", "destinations"):
		return "remove it: the scope is always project.git.url and the region's own servers and namespace"
	case isOneOf("valueFrom", "policy") && len(n.Kids) > 0 && s.fields[n.Kids[len(n.Kids)-1].Key] != nil:
		return fmt.Sprintf("leave out %s, and write %s directly here", n.Key, n.Kids[len(n.Kids)-1].Key)
	}
	return ""
}

// takes reports whether n is of a kind that the shape allows. It does not tell one scalar from another.
func (s *shape) takes(n *tree.Node) bool {
	switch n.Kind {
	case tree.Map:
		return s.isStruct
	case tree.List:
		return s.element != nil || s.key != nil // the next message says how to key the entries
	case tree.Null:
		return true
	}
	return len(s.scalars) > 0
}

// findBelow returns the shortest path, through at most two structs below s, to a field that could hold n.
func findBelow(s *shape, n *tree.Node) []string {
	for depth := 1; depth <= 2; depth++ {
		if path := findAt(s, n, depth); path != nil {
			return path
		}
	}
	return nil
}

func findAt(s *shape, n *tree.Node, depth int) []string {
	if s.value != nil {
		if path := findAt(s.value, n, depth); path != nil {
			return append([]string{"NAME"}, path...)
		}
	}
	for _, name := range s.names {
		if depth == 0 && name == n.Key && s.fields[name].takes(n) {
			return []string{name}
		}
		if depth > 0 {
			if path := findAt(s.fields[name], n, depth-1); path != nil {
				return append([]string{name}, path...)
			}
		}
	}
	return nil
}

func kindRemedy(n *tree.Node, s *shape, want tree.Kind) string {
	switch {
	case n.Kind != tree.Null && s.key != nil:
		return keyedRemedy(n.Key)
	case n.Kind == tree.Null:
		return "give a value; null only removes what an earlier layer set"
	case n.Parent.Key == "ports" && want == tree.Map && n.Kind == tree.Int:
		return fmt.Sprintf("write %q: containerPort: %s", n.Key, n.Text)
	case s.fields["mountPath"] != nil && n.Kind == tree.String:
		return fmt.Sprintf("write %q: mountPath: %q", n.Key, n.Text)
	case n.Key == "extends":
		return "give the name of one fleet, in quotes"
	}
	return n.RemedyFor(want)
}

// keyedRemedy is for a field whose entries are named, where Kubernetes has a list.
func keyedRemedy(field string) string {
	entry := cmp.Or(map[string]string{
		"ports":          "game: containerPort: 7777",
		"containerPorts": "metrics: containerPort: 9100",
		"env":            `LOG_LEVEL: "info"`,
		"mirrors":        `"registry.example.com": "eu.example.com/cache"`,
	}[field], "NAME: …")
	return fmt.Sprintf("key the entries by name, so that layers can merge them: %s: {%s}", field, entry)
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
