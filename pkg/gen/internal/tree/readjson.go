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
