// Package appset works out, with no cluster, the Applications that Argo CD makes of an ApplicationSet.
package appset

import (
	"io/fs"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

// Checkout returns the files of the repository that a git generator reads, or nil if they are not at hand.
type Checkout func(*argocd.GitGenerator) fs.FS

// Expansion is what can be known of an ApplicationSet offline.
type Expansion struct {
	// Applications come from the generators that need no cluster and no network, in order.
	Applications []argocd.Application
	// Examples come from the other generators. Where a value is not known, they hold a placeholder such as <name>.
	Examples []argocd.Application
	// ExampleLabels has the labels of each example. A value that cannot be known holds a template or a placeholder.
	ExampleLabels []map[string]string
	// Partial is true when Argo CD may make more Applications than are listed.
	Partial bool
	// Files are the files of the checkout that gave parameters.
	Files []string
	// Err stops Argo CD from making any Application. With it, the lists above are empty.
	Err *Problem
	// Problems do not stop Argo CD, but leave wrong text in an Application.
	Problems []Problem
}

// Problem is a mistake in one field of an ApplicationSet.
type Problem struct {
	// Path leads to the field, from the root of the ApplicationSet.
	Path            tree.Path
	Message, Remedy string
	// Harmless is true when the Application may work all the same.
	Harmless bool
}

func (p *Problem) Error() string { return p.Path.String() + ": " + p.Message }

// Expand returns the Applications of a set whose generators are lists. Any error is a *Problem.
func Expand(set *argocd.ApplicationSet) ([]argocd.Application, error) {
	expansion := Inspect(set, nil)
	if expansion.Err != nil {
		return nil, expansion.Err
	}
	if expansion.Partial {
		return nil, &Problem{Path: tree.Path{"spec", "generators"}, Message: "a generator cannot be expanded offline"}
	}
	return expansion.Applications, nil
}

// Inspect expands a set as far as that is possible offline, and finds its mistakes. The checkout may be nil.
func Inspect(set *argocd.ApplicationSet, checkout Checkout) *Expansion {
	r, err := newRenderer(&set.Spec)
	if err != nil {
		return &Expansion{Err: &Problem{Path: tree.Path{"spec", "goTemplateOptions"}, Message: err.Error()}}
	}
	e := &expander{renderer: r, set: set, checkout: checkout, reported: map[string]bool{}}
	for i := range set.Spec.Generators {
		problem := e.expand(&set.Spec.Generators[i], tree.Path{"spec", "generators"}.At(i))
		if problem != nil {
			return &Expansion{Err: problem}
		}
	}
	return &e.result
}

// expander is one run of Inspect.
type expander struct {
	*renderer
	set      *argocd.ApplicationSet
	checkout Checkout
	result   Expansion
	// reported holds the fields that have a Problem already.
	reported map[string]bool
	// unmatched leads to a git generator that matched nothing, within the present item of spec.generators.
	unmatched tree.Path
	// merged is true if that item holds a merge generator.
	merged bool
}

func (e *expander) expand(generator *argocd.ApplicationSetGenerator, at tree.Path) *Problem {
	e.unmatched, e.merged = nil, false
	elements, problem := e.generate(generator, at, 0)
	if problem != nil {
		return problem
	}
	if len(elements) == 0 && e.unmatched != nil {
		e.result.Problems = append(e.result.Problems, Problem{
			Path: e.unmatched, Message: "the generator matches nothing in this repository, so it makes no Application",
			Remedy: "write each path from the repository's root", Harmless: true,
		})
	}
	template := templateFor(e.set, generator)
	references, problem := e.references(template, templatePath(), e.set.Spec.TemplatePatch)
	if problem != nil {
		return problem
	}
	for _, element := range elements {
		e.checkReferences(references, element.values)
		rendered := template.Clone()
		app, problem := e.application(e.set, rendered, element.values)
		if element.example {
			e.result.ExampleLabels = append(e.result.ExampleLabels, e.exampleLabels(element.values))
		}
		switch {
		case problem != nil && !element.example:
			return problem
		case !element.example:
			e.checkRendered(rendered)
			e.result.Applications = append(e.result.Applications, app)
		case problem == nil: // a placeholder may fail where the real value would not
			e.result.Examples = append(e.result.Examples, app)
		}
	}
	return nil
}
