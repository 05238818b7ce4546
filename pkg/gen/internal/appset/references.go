package appset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template/parse"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

const (
	// noValue is what a Go template prints for a missing parameter.
	noValue      = "<no value>"
	addParameter = "give every element this parameter, or use one that the generator has"
)

// reference is a template's use of a parameter that it has no fallback for.
type reference struct {
	// name is dotted, as in path.basename.
	name string
	at   tree.Path
	// printed is true when the value goes into the text as it is, through no function.
	printed bool
}

// references lists the parameters that a template and its patch need. The patch may be nil, and root leads from the
// ApplicationSet to the template. It fails on a text that does not parse.
func (r *renderer) references(template *tree.Node, root tree.Path, patch *string) (all []reference, failure *Problem) {
	add := func(text string, at tree.Path) {
		found, err := r.referencesIn(text)
		if err != nil && failure == nil {
			failure = cannotRender(at, err)
		}
		for _, one := range found {
			one.at = at
			all = append(all, one)
		}
	}
	template.Walk(func(n *tree.Node) bool {
		at := root.To(n.Path()...)
		add(n.Key, at)
		add(n.Text, at)
		return true
	})
	if patch != nil {
		add(*patch, tree.Path{"spec", "templatePatch"})
	}
	return all, failure
}

func (r *renderer) referencesIn(text string) ([]reference, error) {
	if !strings.Contains(text, "{{") {
		return nil, nil
	}
	var found []reference
	if !r.goTemplate() {
		for _, tag := range legacyTag.FindAllStringSubmatch(text, -1) {
			found = append(found, reference{name: strings.TrimSpace(tag[1]), printed: true})
		}
		return found, nil
	}
	parsed, err := r.parse(text)
	if err != nil || parsed.Tree == nil {
		return nil, err
	}
	// What stands inside an if, a range or a with may never run, so only the outermost actions count.
	for _, node := range parsed.Root.Nodes {
		if action, ok := node.(*parse.ActionNode); ok && len(action.Pipe.Decl) == 0 {
			found = append(found, referencesOf(action.Pipe)...)
		}
	}
	return found, nil
}

func referencesOf(pipe *parse.PipeNode) []reference {
	acceptsMissing := []string{
		"default", "coalesce", "empty", "ternary", "or", "and", "not", "eq", "ne", "toJson", "toYaml", "quote", "kindIs",
	}
	var found []reference
	for _, command := range pipe.Cmds {
		for _, argument := range command.Args {
			if slices.Contains(acceptsMissing, argument.String()) {
				return nil
			}
			switch argument.(type) {
			case *parse.FieldNode, *parse.VariableNode:
				// Outside range and with, $.name is the same as .name.
				if name, ok := strings.CutPrefix(strings.TrimPrefix(argument.String(), "$"), "."); ok {
					found = append(found, reference{name: name, printed: len(pipe.Cmds) == 1 && len(command.Args) == 1})
				}
			}
		}
	}
	return found
}

// checkReferences records a Problem for each field that needs a parameter which an element lacks.
func (e *expander) checkReferences(references []reference, params parameters) {
	problemOf := legacyProblem
	if e.goTemplate() {
		problemOf = goProblem
	}
	for _, ref := range references {
		if problem := problemOf(ref, params); problem != nil && !e.reported[ref.at.String()] {
			e.reported[ref.at.String()] = true
			problem.Path, problem.Harmless = ref.at, !essential(ref.at) && !e.strict
			e.result.Problems = append(e.result.Problems, *problem)
		}
	}
}

// checkRendered finds a missing parameter by the text that it leaves, which covers index, variables and branches too.
func (e *expander) checkRendered(app *tree.Node) {
	app.Walk(func(n *tree.Node) bool {
		if len(e.result.Problems) == 0 && strings.Contains(n.Text, noValue) {
			at := templatePath().To(n.Path()...)
			e.result.Problems = append(e.result.Problems, Problem{
				Path: at, Message: fmt.Sprintf("a generated element lacks a parameter, so this renders as %q", n.Text),
				Remedy: addParameter, Harmless: !essential(at),
			})
		}
		return true
	})
}

// essential reports whether wrong text in a field of the template keeps the Application from syncing.
func essential(at tree.Path) bool {
	names := []string{"name", "namespace", "project", "server", "repoURL", "targetRevision", "path", "chart"}
	return slices.Contains(names, at[len(at)-1]) && !freeText(at)
}

// freeText reports whether a field may hold templates that are meant for Helm or another tool.
func freeText(at tree.Path) bool {
	tools := []string{"values", "valuesObject", "parameters", "patches", "plugin", "annotations", "info", "templatePatch"}
	return slices.ContainsFunc(at, func(key string) bool { return slices.Contains(tools, key) })
}

func goProblem(ref reference, params parameters) *Problem {
	var value any = params
	for key := range strings.SplitSeq(ref.name, ".") {
		within, isStruct := value.(parameters)
		if !isStruct {
			return nil // running the template shows whether this works
		}
		value = within[key]
		if value == nil && within[anyName] == nil {
			return &Problem{
				Message: fmt.Sprintf("a generated element has no parameter .%s, so the template has no value for it", ref.name),
				Remedy:  suggest(key, within),
			}
		}
	}
	if within, isStruct := value.(parameters); isStruct && ref.printed && !freeText(ref.at) {
		return &Problem{
			Message: fmt.Sprintf(".%s is a struct, so it renders as map[…]", ref.name),
			Remedy:  "name one of its fields: " + strings.Join(slices.Sorted(maps.Keys(within)), ", "),
		}
	}
	return nil
}

func legacyProblem(ref reference, params parameters) *Problem {
	name, dotted := strings.CutPrefix(ref.name, ".")
	goSyntax := dotted || strings.ContainsAny(name, " |")
	switch {
	case !goSyntax && hasLegacy(params, name):
		return nil
	case freeText(ref.at) && params[name] == nil && diag.Closest(name, slices.Collect(maps.Keys(params))) == "":
		return nil
	case goSyntax:
		return &Problem{
			Message: fmt.Sprintf("{{%s}} is a Go template, and stays as it is because goTemplate is off", ref.name),
			Remedy:  "write a parameter as {{name}}, or set goTemplate: true and write every one as {{ .name }}",
		}
	}
	return &Problem{
		Message: fmt.Sprintf("a generated element has no parameter %q, so {{%[1]s}} stays as it is", name),
		Remedy:  suggest(name, params),
	}
}

func hasLegacy(params parameters, name string) bool {
	for key := range params {
		prefix, open := strings.CutSuffix(key, anyName)
		if key == name || open && strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

func suggest(name string, params parameters) string {
	return cmp.Or(diag.DidYouMean(name, slices.Sorted(maps.Keys(params))), addParameter)
}
