package tree

import (
	"slices"
	"strconv"
	"strings"
)

// Path names a value by the keys that lead to it. List indexes are decimal keys.
type Path []string

// ParsePath splits a dotted path such as "spec.ports.0.name". Keys that hold a dot need To.
func ParsePath(dotted string) Path {
	if dotted == "" {
		return nil
	}
	return strings.Split(dotted, ".")
}

// To returns a new path that continues with keys.
func (p Path) To(keys ...string) Path { return slices.Concat(p, keys) }

// At returns a new path that continues with a list index.
func (p Path) At(index int) Path { return p.To(strconv.Itoa(index)) }

// CutPrefix returns p without prefix, and whether p began with it.
func (p Path) CutPrefix(prefix Path) (Path, bool) {
	if len(p) < len(prefix) || !slices.Equal(p[:len(prefix)], prefix) {
		return p, false
	}
	return p[len(prefix):], true
}

// String spells the path as Kubernetes does: spec.ports[0].name.
func (p Path) String() string {
	var b strings.Builder
	for i, key := range p {
		switch {
		case key != "" && strings.Trim(key, "0123456789") == "":
			b.WriteString("[" + key + "]")
		case i > 0:
			b.WriteString("." + key)
		default:
			b.WriteString(key)
		}
	}
	return b.String()
}
