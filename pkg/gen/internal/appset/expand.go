// Package appset works out the Applications that Argo CD makes of an ApplicationSet.
package appset

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

// ErrNotOffline marks a generator whose parameters fleetgen does not work out, which is any but a list.
var ErrNotOffline = errors.New("only list generators can be expanded offline")

// ExpandError is a part of an ApplicationSet that Argo CD could not render.
type ExpandError struct {
	// Path is the field at fault, from the root of the ApplicationSet.
	Path tree.Path
	Err  error
}

func (e *ExpandError) Error() string { return e.Path.String() + ": " + e.Err.Error() }
func (e *ExpandError) Unwrap() error { return e.Err }

// Expand returns the Applications that Argo CD makes of a set's list generators, in order.
// Any error is an *ExpandError.
func Expand(set *argocd.ApplicationSet) ([]argocd.Application, error) {
	r, err := newRenderer(&set.Spec)
	if err != nil {
		return nil, &ExpandError{tree.Path{"spec", "goTemplateOptions"}, err}
	}
	var apps []argocd.Application
	for i, generator := range set.Spec.Generators {
		elements, err := parametersOf(&generator, set.Spec.GoTemplate)
		if err != nil {
			return nil, &ExpandError{tree.Path{"spec", "generators"}.At(i), err}
		}
		template := tree.Encode(&set.Spec.Template)
		if generator.List.Template != nil {
			override := tree.Encode(generator.List.Template)
			// An override must spell out the required fields, but empty ones do not count.
			override.Walk(func(n *tree.Node) bool {
				n.Kids = slices.DeleteFunc(n.Kids, func(kid *tree.Node) bool { return kid.Kind == tree.String && kid.Text == "" })
				return true
			})
			merge(template, override)
		}
		for _, params := range elements {
			app, err := r.application(set, template.Clone(), params)
			if err != nil {
				return nil, err
			}
			apps = append(apps, app)
		}
	}
	return apps, nil
}

type parameters = map[string]any

func parametersOf(g *argocd.ApplicationSetGenerator, goTemplate bool) ([]parameters, error) {
	if g.List == nil {
		return nil, ErrNotOffline
	}
	var more []parameters
	if err := yaml.Unmarshal([]byte(g.List.ElementsYaml), &more); err != nil {
		return nil, fmt.Errorf("elementsYaml: %w", err)
	}
	all := make([]parameters, len(g.List.Elements))
	for i, element := range g.List.Elements {
		if err := json.Unmarshal(element.JSON(), &all[i]); err != nil {
			return nil, fmt.Errorf("element %d is not a struct", i)
		}
		if goTemplate {
			continue
		}
		if values, ok := all[i]["values"].(parameters); ok {
			delete(all[i], "values")
			for key, value := range values {
				all[i]["values."+key] = value
			}
		}
		for _, value := range all[i] {
			if _, ok := value.(string); !ok {
				return nil, fmt.Errorf("element %d holds more than strings, which needs goTemplate: true", i)
			}
		}
	}
	return slices.DeleteFunc(append(all, more...), func(p parameters) bool { return !selects(g.Selector, p) }), nil
}

// selects is a label selector over dotted parameter names, whose values may be any text.
func selects(selector *metav1.LabelSelector, params parameters) bool {
	if selector == nil {
		return true
	}
	flat := map[string]string{}
	tree.Encode(params).Walk(func(n *tree.Node) bool {
		flat[dotted(n.Path())] = n.Text
		return true
	})
	for key, want := range selector.MatchLabels {
		if value, ok := flat[key]; !ok || value != want {
			return false
		}
	}
	return !slices.ContainsFunc(selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) bool {
		value, holds := flat[e.Key]
		if e.Operator == metav1.LabelSelectorOpIn || e.Operator == metav1.LabelSelectorOpNotIn {
			holds = holds && slices.Contains(e.Values, value)
		}
		return holds == (e.Operator == metav1.LabelSelectorOpNotIn || e.Operator == metav1.LabelSelectorOpDoesNotExist)
	})
}

func (r *renderer) application(set *argocd.ApplicationSet, n *tree.Node, params parameters) (argocd.Application, error) {
	var app argocd.Application
	if err := r.renderTree(n, params); err != nil {
		return app, err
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
		return app, &ExpandError{tree.Path{"spec", "templatePatch"}, err}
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
	for _, change := range patch.Kids {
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
