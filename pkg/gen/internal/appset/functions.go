package appset

import (
	"errors"
	"strings"
	"text/template"

	"github.com/Masterminds/sprig/v3"
	"sigs.k8s.io/yaml"
)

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
