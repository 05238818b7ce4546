package tree

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"

	yaml "go.yaml.in/yaml/v3"

	"fleetgen/pkg/gen/diag"
)

// SyntaxError is YAML or JSON that cannot be read as data.
type SyntaxError struct {
	Pos     diag.Pos
	Message string
}

func (e *SyntaxError) Error() string { return e.Pos.String() + ": " + e.Message }

// Aliases may grow a file to this many values beyond one for each of its bytes.
const aliasAllowance = 100_000

// ParseYAML reads every non-empty document of a YAML or JSON file as kubectl
// would: a bare no is a boolean, 012 is octal, and aliases and merge keys expand.
// A repeated key is kept twice, for the caller to refuse. On a *SyntaxError the
// documents before it are still returned.
func ParseYAML(file string, data []byte) ([]*Node, error) {
	r := yamlReader{file: file, budget: len(data) + aliasAllowance}
	var docs []*Node
	for decoder := yaml.NewDecoder(bytes.NewReader(data)); ; {
		var doc yaml.Node
		if err := decoder.Decode(&doc); errors.Is(err, io.EOF) {
			return docs, nil
		} else if err != nil {
			return docs, syntaxError(file, err)
		}
		n := r.convert(doc.Content[0])
		if r.err != nil {
			return docs, r.err
		}
		if n.Kind != Null {
			docs = append(docs, n)
		}
	}
}

func syntaxError(file string, err error) error {
	parts := regexp.MustCompile(`(?s)^(?:yaml: )?(?:line (\d+): )?(.*)`).FindStringSubmatch(err.Error())
	line, _ := strconv.Atoi(parts[1])
	return &SyntaxError{Pos: diag.Pos{File: file, Line: max(line, 1), Column: 1}, Message: parts[2]}
}

type yamlReader struct {
	file   string
	budget int
	err    *SyntaxError
}

func (r *yamlReader) pos(y *yaml.Node) diag.Pos {
	return diag.Pos{File: r.file, Line: y.Line, Column: y.Column}
}

func (r *yamlReader) fail(y *yaml.Node, message string) {
	if r.err == nil {
		r.err = &SyntaxError{Pos: r.pos(y), Message: message}
	}
}

func (r *yamlReader) convert(y *yaml.Node) *Node {
	n := &Node{Pos: r.pos(y)}
	// A long text counts as several values, since each copy of it takes memory once it is written out.
	r.budget -= 1 + len(y.Value)/64
	if r.budget < 0 {
		r.fail(y, fmt.Sprintf("aliases expand to more than %d values", aliasAllowance))
	}
	if r.err != nil {
		return n
	}
	switch y.Kind {
	case yaml.AliasNode:
		return r.alias(y)
	case yaml.SequenceNode:
		n.Kind, n.Kids = List, make([]*Node, 0, len(y.Content))
		for _, item := range y.Content {
			n.Add(r.convert(item))
		}
	case yaml.MappingNode:
		r.mapping(y, n)
	default:
		n.Kind, n.Text = r.scalar(y)
	}
	return n
}

// alias expands a reference. The alias is unhooked meanwhile, so a cycle meets it empty.
func (r *yamlReader) alias(y *yaml.Node) *Node {
	target := y.Alias
	if target == nil {
		r.fail(y, fmt.Sprintf("the anchor %q contains itself", y.Value))
		return &Node{}
	}
	y.Alias = nil
	n := r.convert(target)
	y.Alias = target
	return n
}

func (r *yamlReader) mapping(y *yaml.Node, n *Node) {
	n.Kind, n.Kids = Map, make([]*Node, 0, len(y.Content)/2)
	var merged []*Node
	for i := 0; i < len(y.Content); i += 2 {
		key, kid := y.Content[i], r.convert(y.Content[i+1])
		switch {
		case key.Tag == "!!merge" && kid.Kind == List:
			merged = append(merged, kid.Kids...)
		case key.Tag == "!!merge":
			merged = append(merged, kid)
		case key.Kind != yaml.ScalarNode:
			r.fail(key, "a key must be plain text; this looks like an unrendered {{ template }}")
		default:
			_, kid.Key = r.scalar(key)
			kid.Pos = r.pos(key)
			n.Add(kid)
		}
	}
	for _, source := range merged {
		if source.Kind != Map {
			r.fail(y, "a << merge key takes mappings only")
		}
		for _, kid := range source.Kids {
			if n.Get(kid.Key) == nil {
				n.Add(kid)
			}
		}
	}
}

func (r *yamlReader) scalar(y *yaml.Node) (Kind, string) {
	if y.Style == 0 {
		switch y.Value {
		case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON":
			return Bool, "true"
		case "n", "N", "no", "No", "NO", "off", "Off", "OFF":
			return Bool, "false"
		}
	}
	if y.Tag == "!!str" || y.Tag == "!!timestamp" {
		return String, y.Value
	}
	var value any
	if err := y.Decode(&value); err != nil {
		r.fail(y, err.Error())
	}
	switch v := value.(type) {
	case nil:
		return Null, ""
	case bool:
		return Bool, strconv.FormatBool(v)
	case int, int64, uint64:
		return Int, fmt.Sprint(v)
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			r.fail(y, y.Value+" is not a number that JSON can carry; quote it")
		}
		return Float, strconv.FormatFloat(v, 'g', -1, 64)
	default:
		return String, fmt.Sprint(v)
	}
}
