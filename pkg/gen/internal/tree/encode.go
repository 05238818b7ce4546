package tree

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
)

// Encode turns a Go value into a tree by its json tags, in field order, with map keys sorted.
//
// It leaves out what a manifest should not say: nulls, optional zero values, and
// structs with nothing in them. A pointer to an empty struct is kept, as in `emptyDir: {}`.
func Encode(value any) *Node {
	return encode(reflect.ValueOf(value))
}

func encode(v reflect.Value) *Node {
	if v.Type() == nodeType {
		return v.Interface().(*Node).Clone()
	}
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if v.IsNil() {
			return &Node{}
		}
		return encode(v.Elem())
	case reflect.Struct:
		return encodeStruct(v)
	case reflect.Map:
		n := &Node{Kind: Map, Kids: make([]*Node, 0, v.Len())}
		for it := v.MapRange(); it.Next(); {
			n.Add(encode(it.Value())).Key = it.Key().String()
		}
		slices.SortFunc(n.Kids, func(a, b *Node) int { return cmp.Compare(a.Key, b.Key) })
		return n
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return &Node{Kind: String, Text: base64.StdEncoding.EncodeToString(v.Bytes())}
		}
		n := &Node{Kind: List, Kids: make([]*Node, 0, v.Len())}
		for i := range v.Len() {
			n.Add(encode(v.Index(i)))
		}
		return n
	case reflect.String:
		return &Node{Kind: String, Text: v.String()}
	case reflect.Bool:
		return &Node{Kind: Bool, Text: strconv.FormatBool(v.Bool())}
	case reflect.Float32, reflect.Float64:
		return &Node{Kind: Float, Text: strconv.FormatFloat(v.Float(), 'g', -1, 64)}
	default:
		return &Node{Kind: Int, Text: strconv.FormatInt(v.Int(), 10)}
	}
}

func encodeStruct(v reflect.Value) *Node {
	l := layoutOf(v.Type())
	if l.custom {
		return encodeCustom(v)
	}
	n := &Node{Kind: Map}
	kids := make([]*Node, 0, 48) // This stays on the stack, so that Kids is allocated once and at its size.
	for i := range l.fields {
		f := &l.fields[i]
		value := v.FieldByIndex(f.index)
		if omitted(value, f.optional) {
			continue
		}
		kid := encode(value)
		if kid.Kind == Null || value.Kind() == reflect.Struct && kid.Kind == Map && len(kid.Kids) == 0 {
			continue
		}
		kid.Key, kid.Parent = f.name, n
		kids = append(kids, kid)
	}
	n.Kids = append(n.Kids, kids...)
	return n
}

func omitted(v reflect.Value, optional bool) bool {
	switch v.Kind() {
	case reflect.Map, reflect.Slice:
		return v.IsNil() || optional && v.Len() == 0
	case reflect.Pointer, reflect.Interface:
		return v.IsNil()
	default:
		return optional && v.IsZero()
	}
}

// encodeCustom reads back the JSON of a type that spells itself.
func encodeCustom(v reflect.Value) *Node {
	data, err := v.Interface().(json.Marshaler).MarshalJSON()
	if err != nil {
		panic("tree: " + err.Error())
	}
	if text, err := strconv.Unquote(string(data)); err == nil {
		return &Node{Kind: String, Text: text}
	}
	if _, err := strconv.Atoi(string(data)); err == nil {
		return &Node{Kind: Int, Text: string(data)}
	}
	docs, _ := ParseYAML("", data)
	if len(docs) == 0 {
		return &Node{}
	}
	return docs[0]
}

// Clone returns a deep copy of n that has no parent.
func (n *Node) Clone() *Node {
	if n == nil {
		return &Node{}
	}
	clone := &Node{Kind: n.Kind, Key: n.Key, Text: n.Text, Pos: n.Pos}
	for _, kid := range n.Kids {
		clone.Add(kid.Clone())
	}
	return clone
}
