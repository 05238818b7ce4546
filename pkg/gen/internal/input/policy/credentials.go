package policy

import (
	"cmp"
	"maps"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// privateKeys reports each value of the input that holds a private key.
func privateKeys(r *reporter, p *model.Project) {
	p.Input.Walk(func(n *tree.Node) bool {
		if n.Kind == tree.String && diag.HoldsPrivateKey(n.Text) && !isChartKey(n) {
			r.at(n, nil, "", "this private key would be in out/ and in the plan")
		}
		return n.Kind != tree.Map || n.Str("kind") != "Secret" // a plain Secret has a rule of its own
	})
}

// isChartKey reports whether a value is the tlsKey of a part of the Agones chart, which has a rule of its own.
func isChartKey(n *tree.Node) bool {
	path := n.Path()
	i := slices.Index(path, "installAgones")
	return i >= 0 && slices.ContainsFunc([]string{"allocator", "controller", "extensions"}, func(part string) bool {
		return slices.Equal(path[i+1:], tree.Path{"values", "agones", part, "tlsKey"})
	})
}

// privateKeysInFiles reports each file of a config that holds a private key.
func privateKeysInFiles(r *reporter, c *model.Cluster) {
	for _, config := range c.Configs {
		for _, key := range slices.Sorted(maps.Keys(config.Contents)) {
			if content := config.Contents[key]; content != config.Data[key] && diag.HoldsPrivateKey(content) {
				r.at(cmp.Or(config.Source.Get("files"), config.Source), nil, "ConfigMap/"+config.Name,
					"the file "+key+" holds a private key, which would be in out/ and in the plan")
			}
		}
	}
}
