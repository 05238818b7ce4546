package adopt

import (
	"cmp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Trace moves a finding about the draft, which will not be written, to the line of the source that it stems from.
// One that stems from a flag is left without a position.
func (d *Draft) Trace(f diag.Finding) diag.Finding {
	inOwnFile := slices.ContainsFunc(d.project.Sources, func(file manifest.File) bool { return file.Path == f.File })
	if inOwnFile && !d.project.New {
		return f
	}
	f.Pos, f.Regions = diag.Pos{}, nil
	field, longest := strings.TrimPrefix(f.Path, "regions."+d.source.Region+"."), 0
	follow := func(root *tree.Node, prefix tree.Path, from *manifest.Object) {
		root.Walk(func(n *tree.Node) bool {
			path := prefix.To(n.Path()...).String()
			if path != "" && !strings.HasPrefix(field+".", path+".") && !strings.HasPrefix(field, path+"[") {
				return false
			}
			if n.Pos.File != "" && len(path) > longest {
				f.Pos, f.Object, longest = n.Pos, cmp.Or(f.Object, from.String()), len(path)
			}
			return true
		})
	}
	for _, e := range d.entries {
		follow(e.want, tree.Path{e.collection, e.key}, e.from[0])
	}
	if d.source.Application != nil {
		follow(d.region, nil, d.source.Application)
	}
	return f
}
