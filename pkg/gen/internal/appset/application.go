package appset

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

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
