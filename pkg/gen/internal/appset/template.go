package appset

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

var (
	// legacyTag is a parameter in the syntax that applies unless goTemplate is set.
	legacyTag = regexp.MustCompile(`(?s)\{\{(.*?)\}\}`)
	// templatePrefix starts each error of text/template, and says nothing that a user could look up.
	templatePrefix = regexp.MustCompile(`^template: [\d:]+ (executing "\d+" )?`)
)

// renderer fills in one ApplicationSet's templates, parsing each text once.
type renderer struct {
	// base is nil for the older {{name}} syntax.
	base   *template.Template
	parsed map[string]*template.Template
	// strict is true when a missing parameter is an error.
	strict bool
}

func newRenderer(spec *argocd.ApplicationSetSpec) (*renderer, error) {
	if !spec.GoTemplate {
		return &renderer{}, nil
	}
	known := []string{"missingkey=error", "missingkey=zero", "missingkey=default", "missingkey=invalid"}
	for _, option := range spec.GoTemplateOptions {
		if !slices.Contains(known, option) {
			return nil, fmt.Errorf("%q is not an option of Go templates", option)
		}
	}
	return &renderer{
		base:   template.New("").Option(spec.GoTemplateOptions...).Funcs(functions()),
		parsed: map[string]*template.Template{}, strict: slices.Contains(spec.GoTemplateOptions, "missingkey=error"),
	}, nil
}

func (r *renderer) goTemplate() bool { return r.base != nil }

// renderTree fills in every string and key below n. root leads from the ApplicationSet to the root of n's tree.
func (r *renderer) renderTree(n *tree.Node, params parameters, root tree.Path) *Problem {
	key, err := r.render(n.Key, params)
	if err == nil && n.Kind == tree.String {
		n.Text, err = r.render(n.Text, params)
	}
	if err != nil {
		return cannotRender(root.To(n.Path()...), err)
	}
	for _, kid := range n.Kids {
		if problem := r.renderTree(kid, params, root); problem != nil {
			return problem
		}
	}
	n.Key = key
	return nil
}

func (r *renderer) render(text string, params parameters) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	if !r.goTemplate() {
		return substitute(text, params), nil
	}
	parsed, err := r.parse(text)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = parsed.Execute(&out, params)
	return out.String(), err
}

func (r *renderer) parse(text string) (*template.Template, error) {
	if parsed := r.parsed[text]; parsed != nil {
		return parsed, nil
	}
	parsed, err := r.base.New(fmt.Sprint(len(r.parsed))).Parse(text)
	r.parsed[text] = parsed
	return parsed, err
}

// substitute fills in each {{name}} that is a parameter, and leaves the others as they are.
func substitute(text string, params parameters) string {
	return legacyTag.ReplaceAllStringFunc(text, func(tag string) string {
		if value, ok := params[strings.TrimSpace(tag[2:len(tag)-2])].(string); ok {
			return value
		}
		return tag
	})
}

func cannotRender(at tree.Path, err error) *Problem {
	cause := templatePrefix.ReplaceAllString(err.Error(), "")
	problem := &Problem{Path: at, Message: "Argo CD cannot render this: " + cause}
	if strings.HasPrefix(cause, "function ") || strings.HasPrefix(cause, "bad character") {
		problem.Remedy = "with goTemplate: true, a parameter starts with a dot, as in {{ .name }} or {{ .path.basename }}"
	}
	return problem
}

// functions returns Sprig's functions and Argo CD's own. Like Argo CD, it leaves out those that read the machine.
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
