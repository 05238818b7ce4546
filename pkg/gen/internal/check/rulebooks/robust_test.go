package rulebooks

import (
	"slices"
	"testing"

	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Rules trust the shape check, so no value that is missing, empty or of another type may get past it and break one.
func TestNoEditOfACasePanics(t *testing.T) {
	edits := []tree.Node{{}, {Kind: tree.Map}, {Kind: tree.List}, {Kind: tree.String}, {Kind: tree.Int, Text: "0"}}
	validator := New(check.Options{})
	for _, rc := range allCases(t) {
		if rc.fails || len(rc.text) > 10_000 {
			continue
		}
		objects := parse(t, rc.text)
		for i, o := range objects {
			o.Node.Walk(func(n *tree.Node) bool {
				written, edited := *n, slices.Clone(objects)
				for _, edit := range edits {
					n.Kind, n.Text, n.Kids = edit.Kind, edit.Text, nil
					edited[i] = manifest.FromNode(o.Node)
					for _, f := range validator.Check(check.Set{Objects: edited}) {
						if f.Line == 0 || f.Remedy == "" {
							t.Errorf("a finding lacks its line or remedy: %+v", f)
						}
					}
				}
				*n = written
				return true
			})
		}
	}
}
