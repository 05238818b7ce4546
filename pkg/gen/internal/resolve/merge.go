package resolve

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/tree"
)

// merge lays over on base, changing neither. Structs merge by key and keep their
// order; anything else is replaced. A null stays in the result, where it decodes
// as absent and shows who removed the value. A merged struct keeps the position
// of the layer that first defined it.
func merge(base, over *tree.Node) *tree.Node {
	if over == nil {
		return base
	}
	if base == nil || base.Kind != tree.Map || over.Kind != tree.Map {
		return over
	}
	merged := *base
	merged.Kids = slices.Clone(base.Kids)
	if choices := choicesIn(over); slices.ContainsFunc(choices, func(key string) bool { return over.Has(key) }) {
		merged.Kids = slices.DeleteFunc(merged.Kids, func(kid *tree.Node) bool {
			return slices.Contains(choices, kid.Key) && over.Get(kid.Key) == nil
		})
	}
	for _, kid := range over.Kids {
		if i := slices.IndexFunc(merged.Kids, func(k *tree.Node) bool { return k.Key == kid.Key }); i >= 0 {
			merged.Kids[i] = merge(merged.Kids[i], kid)
		} else {
			merged.Kids = append(merged.Kids, kid)
		}
	}
	return &merged
}

// choicesIn lists the fields of n that exclude each other, so that naming one drops the inherited one.
func choicesIn(n *tree.Node) []string {
	within := ""
	if n.Parent != nil {
		within = n.Parent.Key
	}
	switch {
	case n.Key == "autoscaler", within == "schedules":
		return []string{"buffer", "counter", "list", "webhook", "wasm", "chain", "schedule"}
	case within == "env":
		return []string{"value", "secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"}
	case within == "secrets":
		return []string{"external", "sealed"}
	case n.Key == "webhook":
		return []string{"url", "service"}
	case n.Key == "strategy":
		return []string{"canary", "blueGreen"}
	case within == "lifecycle", strings.HasSuffix(n.Key, "Probe"):
		return []string{"exec", "httpGet", "tcpSocket", "grpc", "sleep"}
	}
	return nil
}

// pick returns a copy of n with only the fields that keep accepts.
func pick(n *tree.Node, keep func(key string) bool) *tree.Node {
	if n == nil || n.Kind != tree.Map {
		return nil
	}
	picked := *n
	picked.Kids = slices.DeleteFunc(slices.Clone(n.Kids), func(kid *tree.Node) bool { return !keep(kid.Key) })
	return &picked
}

// wrap returns a layer that sets nothing but value, at a path. The value still says where it was written.
func wrap(value *tree.Node, path ...string) *tree.Node {
	if value == nil {
		return nil
	}
	n := &tree.Node{Kind: value.Kind, Text: value.Text, Kids: value.Kids, Pos: value.Pos, Parent: value.Parent, Key: value.Key}
	for _, key := range slices.Backward(path) {
		if n.Key != key {
			n.Key, n.Alias = key, value
		}
		n = &tree.Node{Kind: tree.Map, Kids: []*tree.Node{n}, Pos: value.Pos, Alias: value}
	}
	return n
}
