package diff

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// otherVersion returns the ConfigMap that stands for the same config as o on the other side, or nil. The two have
// different names, since a config is named after its content. A version that o's own side has too does not count.
func otherVersion(o *manifest.Object, side, own *Target) *manifest.Object {
	if o.ConfigOf() == "" || side == nil {
		return nil
	}
	for _, other := range side.Objects {
		if other.ConfigOf() == o.ConfigOf() && own.index().objects[other.String()] == nil {
			return other
		}
	}
	return nil
}

// describeConfig lists what differs between two versions of a config. Its effect is graded at the workloads, whose
// templates name the new version.
func describeConfig(c *Change, old, now *manifest.Object) {
	c.Name = now.ConfigOf()
	content := func(o *manifest.Object, key string) (n *tree.Node, isText bool) {
		if text := o.Node.Get("data", key); text != nil {
			return text, true
		}
		return o.Node.Get("binaryData", key), false
	}
	keys := func(o *manifest.Object) []string {
		return slices.Concat(o.Node.Get("data").Keys(), o.Node.Get("binaryData").Keys())
	}
	for _, key := range union(keys(now), keys(old)) {
		from, wasText := content(old, key)
		to, isText := content(now, key)
		switch {
		case from == nil:
			c.detail("%s: added", key)
		case to == nil:
			c.detail("%s: removed", key)
		case from.Text == to.Text:
		case wasText && isText:
			c.detail("%s: %s", key, changedLines(diag.Redact(from.Text), diag.Redact(to.Text)))
		default:
			c.detail("%s: the binary content changes", key)
		}
	}
	c.callOut("a new version of the config: running matches keep the old one, which `fleetgen cleanup` deletes later")
}

// changedLines quotes the lines that only one of two texts has.
func changedLines(old, now string) string {
	oldLines, nowLines := strings.Split(old, "\n"), strings.Split(now, "\n")
	quote := func(lines []string) string {
		return brief(&tree.Node{Kind: tree.String, Text: strings.Join(lines, " | ")})
	}
	gone, come := without(oldLines, nowLines), without(nowLines, oldLines)
	switch {
	case len(gone) > 0 && len(come) > 0:
		return quote(gone) + " → " + quote(come)
	case len(come) > 0:
		return "adds " + quote(come)
	case len(gone) > 0:
		return "drops " + quote(gone)
	}
	return "lines are moved or repeated"
}
