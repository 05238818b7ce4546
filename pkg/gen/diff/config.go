package diff

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// earlierVersion returns the ConfigMap that a new version of a config takes over from, or nil.
// The two have different names, since a config is named after its content.
func (p *pair) earlierVersion(now *manifest.Object) *manifest.Object {
	return otherVersion(now, p.old, p.now)
}

// laterVersion is the reverse of earlierVersion.
func (p *pair) laterVersion(old *manifest.Object) *manifest.Object {
	return otherVersion(old, p.now, p.old)
}

// otherVersion looks in side for another version of the config that o is a version of. It skips the versions that
// own, which is the target that holds o, has too.
func otherVersion(o *manifest.Object, side, own *Target) *manifest.Object {
	if o.ConfigOf() == "" || side == nil {
		return nil
	}
	for _, other := range side.Objects {
		same := func(kept *manifest.Object) bool { return kept.Kind == other.Kind && kept.Name == other.Name }
		if other.ConfigOf() == o.ConfigOf() && !slices.ContainsFunc(own.Objects, same) {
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
