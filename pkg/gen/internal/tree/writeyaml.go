package tree

import (
	"bytes"
	"slices"
	"strconv"
	"sync"

	yaml "go.yaml.in/yaml/v2"
)

// YAML returns n as one YAML document, with fields in order.
func (n *Node) YAML() []byte { return n.AppendYAML(nil) }

// AppendYAML appends what YAML returns.
//
// The bytes are those of one call of the YAML library. The library is slow and most lines come up again in every
// region, so it is asked to spell each line only once.
func (n *Node) AppendYAML(text []byte) []byte {
	if len(n.Kids) == 0 {
		return append(text, marshal(n.yamlValue())...)
	}
	lines := spellings.Get().(spelledLines)
	defer spellings.Put(lines)
	return lines.appendChildren(text, n, 0, false)
}

// spellings gives each goroutine a table of its own.
var spellings = sync.Pool{New: func() any { return spelledLines{} }}

// spelledLines holds the library's text for a field or a list item, without the indentation of its first line.
type spelledLines map[yamlLine][]byte

// yamlLine is all that the text of a scalar or an empty value depends on. The depth decides where a long one folds.
type yamlLine struct {
	key, text    string
	depth        int32
	parent, kind Kind
}

// appendChildren appends the fields or items of n. afterDash says that the first one continues a list item's line.
func (s spelledLines) appendChildren(text []byte, n *Node, depth int, afterDash bool) []byte {
	for i, kid := range n.Kids {
		if i > 0 || !afterDash {
			for range depth {
				text = append(text, ' ', ' ')
			}
		}
		if len(kid.Kids) == 0 {
			text = append(text, s.line(yamlLine{kid.Key, kid.Text, int32(depth), n.Kind, kid.Kind})...)
			continue
		}
		if n.Kind == List {
			text = s.appendChildren(append(text, "- "...), kid, depth+1, true)
			continue
		}
		key, onOneLine := bytes.CutSuffix(s.line(yamlLine{kid.Key, "", int32(depth), Map, Null}), []byte(" null\n"))
		switch {
		case !onOneLine || bytes.HasPrefix(key, []byte("? ")): // A long or multi-line key has a layout of its own.
			text = append(text, spell(Map, kid.Key, kid, depth)...)
		case kid.Kind == List: // A list is not indented below its key.
			text = s.appendChildren(append(append(text, key...), '\n'), kid, depth, false)
		default:
			text = s.appendChildren(append(append(text, key...), '\n'), kid, depth+1, false)
		}
	}
	return text
}

func (s spelledLines) line(id yamlLine) []byte {
	if id.parent == List {
		id.key = ""
	}
	text, known := s[id]
	if !known {
		text = spell(id.parent, id.key, &Node{Kind: id.kind, Text: id.text}, int(id.depth))
		s[id] = text
	}
	return text
}

// spell has the library write one field or item at a depth. It nests the value in that many lists, and cuts
// their dashes off again.
func spell(parent Kind, key string, n *Node, depth int) []byte {
	var value any = yaml.MapSlice{{Key: key, Value: n.yamlValue()}}
	if parent == List {
		value = []any{n.yamlValue()}
	}
	for range depth {
		value = []any{value}
	}
	return slices.Clone(marshal(value)[2*depth:])
}

// marshal uses version 2 of the library because kubectl reads with it. Whatever kubectl would take for a boolean
// or a number, such as no or 012, gets quotes.
func marshal(value any) []byte {
	data, err := yaml.Marshal(value)
	if err != nil {
		panic("tree: " + err.Error()) // Only scalars, slices and ordered maps go in.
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
