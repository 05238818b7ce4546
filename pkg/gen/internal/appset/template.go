package appset

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

// renderer fills in one ApplicationSet's templates, parsing each text once.
type renderer struct {
	// base is nil for the legacy {{name}} syntax.
	base   *template.Template
	parsed map[string]*template.Template
}

func newRenderer(spec *argocd.ApplicationSetSpec) (*renderer, error) {
	if !spec.GoTemplate {
		return &renderer{}, nil
	}
	for _, option := range spec.GoTemplateOptions {
		if !slices.Contains([]string{"missingkey=error", "missingkey=zero", "missingkey=default", "missingkey=invalid"}, option) {
			return nil, fmt.Errorf("unknown option %q", option)
		}
	}
	base := template.New("").Option(spec.GoTemplateOptions...).Funcs(functions())
	return &renderer{base: base, parsed: map[string]*template.Template{}}, nil
}

// renderTree fills in every string and key of a template.
func (r *renderer) renderTree(n *tree.Node, params parameters) (err error) {
	if n.Key, err = r.render(n.Key, params); err == nil && n.Kind == tree.String {
		n.Text, err = r.render(n.Text, params)
	}
	if err != nil {
		return &ExpandError{tree.Path{"spec", "template"}.To(n.Path()...), err}
	}
	for _, kid := range n.Kids {
		if err := r.renderTree(kid, params); err != nil {
			return err
		}
	}
	return nil
}

func (r *renderer) render(text string, params parameters) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	if r.base == nil {
		return substitute(text, params), nil
	}
	t := r.parsed[text]
	if t == nil {
		var err error
		if t, err = r.base.New(fmt.Sprint(len(r.parsed))).Parse(text); err != nil {
			return "", err
		}
		r.parsed[text] = t
	}
	var out strings.Builder
	err := t.Execute(&out, params)
	return out.String(), err
}

// substitute fills in each {{name}} that is a parameter, and leaves the others as they are.
func substitute(text string, params parameters) string {
	before, rest, _ := strings.Cut(text, "{{")
	name, after, closed := strings.Cut(rest, "}}")
	if !closed {
		return text
	}
	value, ok := params[strings.TrimSpace(name)].(string)
	if !ok {
		value = "{{" + name + "}}"
	}
	return before + value + substitute(after, params)
}

func dotted(path tree.Path) string { return strings.Join(path, ".") }

// functions are Sprig's, less those that read the machine, plus Argo CD's own.
func functions() template.FuncMap {
	funcs := sprig.TxtFuncMap()
	for _, name := range []string{"env", "expandenv", "getHostByName"} {
		delete(funcs, name)
	}
	funcs["normalize"], funcs["slugify"] = normalize, slugify
	funcs["toYaml"] = func(value any) (string, error) {
		data, err := yaml.Marshal(value)
		return strings.TrimSuffix(string(data), "\n"), err
	}
	funcs["fromYaml"], funcs["fromYamlArray"] = fromYAML[parameters], fromYAML[[]any]
	return funcs
}

func fromYAML[T any](text string) (T, error) {
	var value T
	err := yaml.Unmarshal([]byte(text), &value)
	return value, err
}

// normalize makes any text a valid object name.
func normalize(text string) string {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || '0' <= r && r <= '9' || r == '.' {
			return r
		}
		return '-'
	}, strings.ToLower(text))
	return strings.Trim(name[:min(len(name), 253)], "-.")
}

// slugify takes an optional length, an optional switch for cutting between words, and the text.
func slugify(args ...any) (string, error) {
	length, betweenWords, text := 50, true, ""
	for _, arg := range args {
		switch arg := arg.(type) {
		case int:
			length = arg
		case bool:
			betweenWords = arg
		case string:
			text = arg
		default:
			return "", errors.New("slugify takes a length, a boolean and a string")
		}
	}
	slug := strings.Join(strings.FieldsFunc(normalize(text), func(r rune) bool { return r == '-' || r == '.' }), "-")
	if length <= 0 || len(slug) <= length {
		return slug, nil
	}
	if end := strings.LastIndexByte(slug[:length+1], '-'); betweenWords && end > 0 {
		return slug[:end], nil
	}
	return slug[:length], nil
}
