package tree

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/diag"
)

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

// ParseJSON reads a file of JSON objects, one after another, and reports whether it is one.
// YAML cannot read all of those: it has no streams without ---, and no \/ or surrogate escapes.
func ParseJSON(file string, data []byte) ([]*Node, bool) {
	if !bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		return nil, false
	}
	// This pass also refuses nesting that is too deep for the next.
	for decoder := json.NewDecoder(bytes.NewReader(data)); ; {
		if err := decoder.Decode(&json.RawMessage{}); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, false
		}
	}
	start := diag.Pos{File: file, Line: 1, Column: 1}
	r := jsonReader{Decoder: json.NewDecoder(bytes.NewReader(data)), data: data, pos: start}
	r.UseNumber()
	var docs []*Node
	for r.More() {
		docs = append(docs, r.value())
	}
	return docs, true
}

// jsonReader reads JSON that is known to be valid.
type jsonReader struct {
	*json.Decoder
	data []byte
	// pos is the place of offset.
	offset int
	pos    diag.Pos
}

func (r *jsonReader) next() (json.Token, diag.Pos) {
	for end := int(r.InputOffset()); r.offset < end || strings.IndexByte(" \t\r\n,:", r.data[r.offset]) >= 0; r.offset++ {
		r.pos.Column++
		if r.data[r.offset] == '\n' {
			r.pos.Line, r.pos.Column = r.pos.Line+1, 1
		}
	}
	token, _ := r.Token()
	return token, r.pos
}

func (r *jsonReader) value() *Node {
	token, pos := r.next()
	n := &Node{Pos: pos}
	switch token := token.(type) {
	case string:
		n.Kind, n.Text = String, token
	case bool:
		n.Kind, n.Text = Bool, strconv.FormatBool(token)
	case json.Number:
		n.Kind, n.Text = Int, token.String()
		if strings.ContainsAny(n.Text, ".eE") {
			n.Kind = Float
		}
	case json.Delim:
		n.Kind = List
		if token == '{' {
			n.Kind = Map
		}
		for r.More() {
			if n.Kind == List {
				n.Add(r.value())
				continue
			}
			key, kid := r.value(), r.value()
			kid.Key, kid.Pos = key.Text, key.Pos
			n.Add(kid)
		}
		r.next()
	}
	return n
}
