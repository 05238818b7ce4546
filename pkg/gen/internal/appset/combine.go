package appset

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

// maxElements keeps a small file from taking all memory, since each matrix multiplies its elements.
const maxElements = 20_000

func tooDeep(at tree.Path) *Problem {
	return &Problem{
		Path: at, Message: "matrix and merge generators can be nested only once",
		Remedy: "split the ApplicationSet in two, or write some combinations as a list",
	}
}

// matrix returns each combination of two generators' elements. The second may use the parameters of the first.
func (e *expander) matrix(g *argocd.MatrixGenerator, at tree.Path, depth int) ([]element, *Problem) {
	if depth > 1 {
		return nil, tooDeep(at)
	}
	at = at.To("generators")
	if len(g.Generators) != 2 {
		return nil, &Problem{
			Path: at, Message: fmt.Sprintf("a matrix takes exactly 2 generators, and this has %d", len(g.Generators)),
			Remedy: "keep two; for three, make one of the two a matrix of its own",
		}
	}
	firsts, problem := e.generate(&g.Generators[0], at.At(0), depth+1)
	if problem != nil {
		return nil, problem
	}
	var all []element
	for _, first := range firsts {
		seconds, problem := e.generateSecond(&g.Generators[1], first, at.At(1), depth+1)
		if problem != nil {
			return nil, problem
		}
		if len(all)+len(seconds) > maxElements {
			return nil, &Problem{
				Path: at, Message: fmt.Sprintf("the matrix makes more than %d Applications, which is the limit", maxElements),
				Remedy: "split the ApplicationSet",
			}
		}
		for _, second := range seconds {
			example := first.example || second.example
			if name := conflict(first.values, second.values); name != "" && !e.goTemplate() && !example {
				return nil, &Problem{
					Path: at, Message: fmt.Sprintf("the two generators give different values for %q", name),
					Remedy: "rename one of them; for two git generators, set pathParamPrefix",
				}
			}
			all = append(all, element{combine(second.values, first.values), example})
		}
	}
	return all, nil
}

// generateSecond fills in the second generator of a matrix with one element of the first, and runs it.
func (e *expander) generateSecond(
	g *argocd.ApplicationSetGenerator, first element, at tree.Path, depth int,
) ([]element, *Problem) {
	n := tree.Encode(g)
	dependent := strings.Contains(string(n.JSON()), "{{")
	if !dependent {
		return e.generate(g, at, depth)
	}
	// A generator's values may use that generator's own parameters. Such values are filled in when the generator runs.
	values := map[*tree.Node]string{}
	for _, kind := range n.Kids {
		// Inside a matrix, Argo CD does not use a generator's own template.
		kind.Kids = slices.DeleteFunc(kind.Kids, func(kid *tree.Node) bool { return kid.Key == "template" })
		for _, value := range kind.Get("values").Children() {
			values[value], value.Text = value.Text, ""
		}
	}
	if g.Git != nil {
		references, problem := e.references(n, at, nil)
		if problem != nil {
			return nil, problem
		}
		e.checkReferences(references, first.values)
	}
	if first.example {
		return e.example([]string{anyName}, nil), nil
	}
	if problem := e.renderTree(n, first.values, at); problem != nil {
		return nil, problem
	}
	for value, written := range values {
		text, err := e.render(written, first.values)
		value.Text = text
		if err != nil || strings.Contains(text, noValue) {
			value.Text = written
		}
	}
	var filled argocd.ApplicationSetGenerator
	tree.Decode(n, &filled) // only strings have changed
	return e.generate(&filled, at, depth)
}

// conflict returns the first name to which two flat sets of parameters give different values, or "".
func conflict(a, b parameters) string {
	for _, name := range slices.Sorted(maps.Keys(a)) {
		if other, both := b[name]; both && fmt.Sprint(other) != fmt.Sprint(a[name]) {
			return name
		}
	}
	return ""
}

// combine returns base with the values of override, struct by struct. It changes neither.
func combine(base, override parameters) parameters {
	all := parameters{}
	maps.Copy(all, base)
	for key, value := range override {
		inner, isStruct := value.(parameters)
		if old, wasStruct := all[key].(parameters); isStruct && wasStruct {
			value = combine(old, inner)
		}
		all[key] = value
	}
	return all
}

// join runs a merge generator: the elements of the first, overridden by later ones that have the same merge keys.
func (e *expander) join(g *argocd.MergeGenerator, at tree.Path, depth int) ([]element, *Problem) {
	switch {
	case depth > 1:
		return nil, tooDeep(at)
	case len(g.Generators) < 2:
		return nil, &Problem{Path: at.To("generators"), Message: "a merge needs at least 2 generators", Remedy: "add one"}
	case len(g.MergeKeys) == 0:
		return nil, &Problem{Path: at.To("mergeKeys"), Message: "a merge needs a key", Remedy: "name a parameter"}
	}
	e.merged = true
	var all []element
	for i := range g.Generators {
		elements, problem := e.generate(&g.Generators[i], at.To("generators").At(i), depth+1)
		if problem != nil {
			return nil, problem
		}
		byKey, anyElement := map[string]parameters{}, parameters{}
		for _, one := range elements {
			key := mergeKey(g.MergeKeys, one.values)
			if byKey[key] != nil && !one.example {
				return nil, &Problem{
					Path: at.To("generators").At(i), Message: "two elements have the merge key " + key,
					Remedy: "choose mergeKeys that tell the elements apart",
				}
			}
			byKey[key] = one.values
			maps.Copy(anyElement, one.values)
		}
		if i == 0 {
			all = elements
			continue
		}
		// Which elements meet is not known where either side is an example.
		live := slices.ContainsFunc(elements, func(one element) bool { return one.example })
		for j, base := range all {
			if live || base.example {
				all[j] = element{combine(anyElement, base.values), true}
			} else {
				all[j].values = combine(base.values, byKey[mergeKey(g.MergeKeys, base.values)])
			}
		}
	}
	return all, nil
}

func mergeKey(names []string, params parameters) string {
	key := parameters{}
	for _, name := range names {
		key[name] = params[name]
	}
	text, _ := json.Marshal(key) // parameters come from JSON
	return string(text)
}
