package tree

import "encoding/json"

// JSON returns n as compact JSON, with fields in order.
func (n *Node) JSON() []byte { return n.appendJSON(nil) }

// MarshalJSON lets a struct that holds a subtree go through encoding/json.
func (n *Node) MarshalJSON() ([]byte, error) { return n.JSON(), nil }

// UnmarshalJSON is the reverse of MarshalJSON.
func (n *Node) UnmarshalJSON(data []byte) error {
	docs, err := ParseYAML("", data)
	if err == nil && len(docs) > 0 {
		*n = *docs[0]
	}
	return err
}

func (n *Node) appendJSON(b []byte) []byte {
	if n == nil {
		return append(b, "null"...)
	}
	switch n.Kind {
	case Null, Invalid:
		return append(b, "null"...)
	case String:
		return appendQuoted(b, n.Text)
	case List, Map:
		brackets := "[]"
		if n.Kind == Map {
			brackets = "{}"
		}
		b = append(b, brackets[0])
		for i, kid := range n.Kids {
			if i > 0 {
				b = append(b, ',')
			}
			if n.Kind == Map {
				b = append(appendQuoted(b, kid.Key), ':')
			}
			b = kid.appendJSON(b)
		}
		return append(b, brackets[1])
	default:
		return append(b, n.Text...)
	}
}

func appendQuoted(b []byte, s string) []byte {
	quoted, _ := json.Marshal(s) // a string always encodes
	return append(b, quoted...)
}
