package appset

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

// parameters are nested for a Go template. For the older {{name}} syntax they are strings under dotted names.
type parameters = map[string]any

// element is the parameters of one Application.
type element struct {
	values parameters
	// example marks an element that stands for whatever a generator would return on a live Argo CD.
	example bool
}

// anyName is a key of an example's parameters. It says that more keys may stand beside it.
const anyName = "*"

// generate returns a generator's elements. depth counts the matrix and merge generators around it.
func (e *expander) generate(g *argocd.ApplicationSetGenerator, at tree.Path, depth int) ([]element, *Problem) {
	var all []element
	var problem *Problem
	switch {
	case g.List != nil:
		all, problem = e.list(g.List, at.To("list"))
	case g.Git != nil:
		all, problem = e.git(g.Git, at.To("git"))
	case g.Matrix != nil:
		all, problem = e.matrix(g.Matrix, at.To("matrix"), depth)
	case g.Merge != nil:
		all, problem = e.join(g.Merge, at.To("merge"), depth)
	default:
		all = e.example(liveParameters(g))
	}
	rejected := func(one element) bool { return !one.example && !selects(g.Selector, one.values) }
	return slices.DeleteFunc(all, rejected), problem
}

func (e *expander) list(g *argocd.ListGenerator, at tree.Path) ([]element, *Problem) {
	var all []element
	for i, written := range g.Elements {
		var values parameters
		if json.Unmarshal(written.JSON(), &values) != nil {
			return nil, &Problem{Path: at.To("elements").At(i), Message: "an element must be a struct"}
		}
		if !e.goTemplate() {
			if !holdsOnlyStrings(written) {
				return nil, &Problem{
					Path: at.To("elements").At(i), Message: "the element holds more than strings, which needs goTemplate: true",
					Remedy: "quote each value, or set goTemplate: true and write each parameter as {{ .name }}",
				}
			}
			values = flatten(values)
		}
		all = append(all, element{values: values})
	}
	var more []parameters
	if err := yaml.Unmarshal([]byte(g.ElementsYaml), &more); err != nil {
		return nil, cannotRender(at.To("elementsYaml"), err)
	}
	for _, values := range more {
		all = append(all, element{values: values})
	}
	return all, nil
}

// holdsOnlyStrings allows one struct of strings too, under the key "values".
func holdsOnlyStrings(n *tree.Node) bool {
	isOther := func(kid *tree.Node) bool { return kid.Kind != tree.String }
	return !slices.ContainsFunc(n.Kids, func(kid *tree.Node) bool {
		if kid.Key == "values" {
			return kid.Kind != tree.Map || slices.ContainsFunc(kid.Kids, isOther)
		}
		return isOther(kid)
	})
}

// flatten puts every scalar under its dotted name, as text.
func flatten(nested parameters) parameters {
	flat := parameters{}
	for key, value := range nested {
		switch value := value.(type) {
		case parameters:
			for name, text := range flatten(value) {
				flat[key+"."+name] = text
			}
		case []any:
			for i, item := range value {
				maps.Copy(flat, flatten(parameters{fmt.Sprint(key, ".", i): item}))
			}
		default:
			flat[key] = fmt.Sprint(value)
		}
	}
	return flat
}

// selects applies a label selector to dotted parameter names, whose values may be any text.
func selects(selector *metav1.LabelSelector, params parameters) bool {
	if selector == nil {
		return true
	}
	flat := flatten(params)
	for key, want := range selector.MatchLabels {
		if flat[key] != want {
			return false
		}
	}
	return !slices.ContainsFunc(selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) bool {
		value, holds := flat[e.Key].(string)
		if e.Operator == metav1.LabelSelectorOpIn || e.Operator == metav1.LabelSelectorOpNotIn {
			holds = holds && slices.Contains(e.Values, value)
		}
		return holds == (e.Operator == metav1.LabelSelectorOpNotIn || e.Operator == metav1.LabelSelectorOpDoesNotExist)
	})
}

// liveParameters returns the dotted names of the parameters that a generator gets from a cluster or
// another service, and the generator's own values.
func liveParameters(g *argocd.ApplicationSetGenerator) (names []string, values map[string]string) {
	switch {
	case g.Clusters != nil && g.Clusters.FlatList:
		return []string{"clusters." + anyName}, nil
	case g.Clusters != nil:
		return []string{
			"name", "nameNormalized", "server", "project", "metadata.labels." + anyName, "metadata.annotations." + anyName,
		}, g.Clusters.Values
	case g.PullRequest != nil:
		return []string{
			"number", "title", "author", "labels", "branch", "branch_slug", "target_branch", "target_branch_slug",
			"head_sha", "head_short_sha", "head_short_sha_7",
		}, g.PullRequest.Values
	case g.SCMProvider != nil:
		return []string{
			"organization", "repository", "repository_id", "url", "labels", "branch", "branchNormalized",
			"sha", "short_sha", "short_sha_7",
		}, g.SCMProvider.Values
	}
	return []string{anyName}, nil
}

// example returns one element in which each parameter is a placeholder.
func (e *expander) example(names []string, values map[string]string) []element {
	e.result.Partial = true
	params := parameters{}
	for _, name := range names {
		e.put(params, strings.Split(name, "."), "<"+name+">")
	}
	for key := range values {
		e.put(params, []string{"values", key}, "<"+key+">")
	}
	return []element{{values: params, example: true}}
}

var loneParameter = regexp.MustCompile(`^\{\{ *[\w.]+ *\}\}$`)

// exampleLabels fills in only the labels that are one parameter each, since a function may hide a placeholder.
// After a merge it fills in none, since any element may have overridden a value.
func (e *expander) exampleLabels(params parameters) map[string]string {
	labels := maps.Clone(e.set.Spec.Template.Labels)
	for key, written := range labels {
		if text, err := e.render(written, params); err == nil && !e.merged && loneParameter.MatchString(written) {
			labels[key] = text
		}
	}
	return labels
}

// put sets a parameter, in the form that the set's template syntax reads.
func (e *expander) put(params parameters, name []string, value any) {
	if !e.goTemplate() {
		params[strings.Join(name, ".")] = value
		return
	}
	for _, key := range name[:len(name)-1] {
		inner, ok := params[key].(parameters)
		if !ok {
			inner = parameters{}
			params[key] = inner
		}
		params = inner
	}
	params[name[len(name)-1]] = value
}
