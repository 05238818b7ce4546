package tree

import (
	"strconv"

	yaml "go.yaml.in/yaml/v2"
)

// YAML returns n as one YAML document, with fields in order.
//
// The writer is version 2 of the library because kubectl reads with it: whatever
// kubectl would take for a boolean or a number, such as no or 012, gets quotes.
func (n *Node) YAML() []byte {
	data, err := yaml.Marshal(n.yamlValue())
	if err != nil {
		panic("tree: " + err.Error()) // only scalars, slices and ordered maps go in
	}
	return data
}

func (n *Node) yamlValue() any {
	switch n.Kind {
	case Map:
		fields := make(yaml.MapSlice, len(n.Kids))
		for i, kid := range n.Kids {
			fields[i] = yaml.MapItem{Key: kid.Key, Value: kid.yamlValue()}
		}
		return fields
	case List:
		items := make([]any, len(n.Kids))
		for i, kid := range n.Kids {
			items[i] = kid.yamlValue()
		}
		return items
	case String:
		return n.Text
	case Bool:
		return n.Text == "true"
	case Int, Float:
		if i, err := strconv.ParseInt(n.Text, 10, 64); err == nil {
			return i
		}
		f, _ := strconv.ParseFloat(n.Text, 64)
		return f
	default:
		return nil
	}
}
