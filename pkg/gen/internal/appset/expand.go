// Package appset works out, with no cluster, the Applications that Argo CD makes of an ApplicationSet.
package appset

import (
	"fmt"
	"io/fs"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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

func templatePath() tree.Path { return tree.Path{"spec", "template"} }

// templateFor returns the set's template, with the fields that a generator's own template overrides.
func templateFor(set *argocd.ApplicationSet, generator *argocd.ApplicationSetGenerator) *tree.Node {
	template := tree.Encode(&set.Spec.Template)
	for _, kind := range tree.Encode(generator).Kids {
		override := kind.Get("template")
		// An override must spell out the required fields, but empty ones do not count.
		override.Walk(func(n *tree.Node) bool {
			n.Kids = slices.DeleteFunc(n.Kids, func(kid *tree.Node) bool { return kid.Kind == tree.String && kid.Text == "" })
			return true
		})
		merge(template, override)
	}
	return template
}

// application fills in a template, which it changes, and then applies the set's templatePatch.
func (r *renderer) application(
	set *argocd.ApplicationSet, n *tree.Node, params parameters,
) (argocd.Application, *Problem) {
	var app argocd.Application
	if problem := r.renderTree(n, params, templatePath()); problem != nil {
		return app, problem
	}
	project := n.Str("spec", "project")
	preserved := set.Spec.SyncPolicy != nil && set.Spec.SyncPolicy.PreserveResourcesOnDeletion
	if !preserved && n.Get("metadata", "finalizers") == nil {
		merge(n, tree.Encode(parameters{"metadata": parameters{"finalizers": []string{argocd.ResourcesFinalizer}}}))
	}
	err := r.patch(n, set.Spec.TemplatePatch, params)
	for _, problem := range tree.Decode(n, &app) {
		// Argo CD drops a field that it does not know.
		if err == nil && !problem.Unknown {
			err = fmt.Errorf("%s: %s", problem.Node.Path(), problem.Message)
		}
	}
	if err != nil {
		return app, cannotRender(tree.Path{"spec", "templatePatch"}, err)
	}
	app.TypeMeta = metav1.TypeMeta{APIVersion: argocd.Version, Kind: "Application"}
	app.Namespace, app.Spec.Project = set.Namespace, project
	return app, nil
}

func (r *renderer) patch(app *tree.Node, template *string, params parameters) error {
	if template == nil {
		return nil
	}
	text, err := r.render(*template, params)
	if err != nil {
		return err
	}
	docs, err := tree.ParseYAML("rendered", []byte(text))
	switch {
	case err != nil || len(docs) == 0:
		return err
	case docs[0].Kind != tree.Map:
		return fmt.Errorf("the patch renders to %s, not a struct", docs[0].Describe())
	}
	merge(app, docs[0])
	return nil
}

// merge applies a strategic merge patch to an Application. Null removes a
// field, structs merge, and finalizers are the only list that is not replaced.
func merge(into, patch *tree.Node) {
	for _, change := range patch.Children() {
		old := into.Get(change.Key)
		switch {
		case old != nil && old.Kind == tree.Map && change.Kind == tree.Map:
			merge(old, change)
		case old != nil && old.Kind == tree.List && change.Kind == tree.List && change.Key == "finalizers":
			for _, item := range change.Kids {
				if !slices.ContainsFunc(old.Kids, func(kid *tree.Node) bool { return tree.Equal(kid, item) }) {
					old.Add(item)
				}
			}
		default:
			into.Kids = slices.DeleteFunc(into.Kids, func(kid *tree.Node) bool { return kid == old })
			if change.Kind != tree.Null {
				into.Add(change)
			}
		}
	}
}
