package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/appset"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// AppSpec is an Application, whether it is written out or made by an ApplicationSet.
type AppSpec struct {
	*argocd.ApplicationSpec
	// At leads to the spec, or to its template.
	At *Field
}

// ApplicationsOf returns what an object makes Argo CD sync. Where the parameters
// of an ApplicationSet cannot be known, that includes its bare template.
func (c *Run) ApplicationsOf(o *Object) []AppSpec {
	switch v := o.Value.(type) {
	case *argocd.Application:
		return []AppSpec{{&v.Spec, Root("spec")}}
	case *argocd.ApplicationSet:
		var specs []AppSpec
		at, expansion := Root("spec.template.spec"), c.Expand(o, v)
		for i := range expansion.Applications {
			specs = append(specs, AppSpec{&expansion.Applications[i].Spec, at})
		}
		if expansion.Partial && v.Spec.TemplatePatch == nil && !OverridesTemplate(o.Node) {
			specs = append(specs, AppSpec{&v.Spec.Template.Spec, at})
		}
		return specs
	}
	return nil
}

// AppSpecs returns the Applications that may sync the present object.
func (c *Run) AppSpecs() []AppSpec {
	if app := c.Set.Application; app != nil {
		return []AppSpec{{ApplicationSpec: &app.Spec}}
	}
	if c.index.appSpecs == nil {
		c.index.appSpecs = map[string][]AppSpec{}
		for i := range c.index.objects {
			for _, app := range c.ApplicationsOf(&c.index.objects[i]) {
				c.index.appSpecs[app.Destination.Namespace] = append(c.index.appSpecs[app.Destination.Namespace], app)
				c.index.appSpecs["*"] = append(c.index.appSpecs["*"], app)
			}
		}
	}
	if c.Self.Namespace == "" {
		return c.index.appSpecs["*"]
	}
	return c.index.appSpecs[c.Self.Namespace]
}

// Expand returns the Applications that an ApplicationSet makes.
func (c *Run) Expand(o *Object, set *argocd.ApplicationSet) *appset.Expansion {
	switch {
	case o.expansion != nil:
	case o.Typed != nil: // generate checks each Application that it rendered the set from
		o.expansion = &appset.Expansion{}
	case c.Options.Expansions[o.Object] != nil:
		o.expansion = c.Options.Expansions[o.Object]
	default:
		o.expansion = appset.Inspect(set, nil)
	}
	return o.expansion
}

// OverridesTemplate reports whether any generator of an ApplicationSet has a template of its own.
func OverridesTemplate(set *tree.Node) bool {
	return slices.ContainsFunc(set.Get("spec", "generators").Children(), func(generator *tree.Node) bool {
		return slices.ContainsFunc(generator.Kids, func(kind *tree.Node) bool { return kind.Has("template") })
	})
}

// SyncsWith reports whether the present object, or the Application that syncs it, has a sync option.
func (c *Run) SyncsWith(option string) bool {
	return argocd.HasOption(c.Self.Annotation(argocd.SyncOptionsAnnotation), option) ||
		c.Set.Application != nil && c.Set.Application.Spec.HasSyncOption(option)
}

// NamespaceLabels returns the labels of the present object's namespace, as far as they are known.
func (c *Run) NamespaceLabels() map[string]string {
	o, _ := c.Lookup(manifest.ID{Kind: "Namespace", Name: c.Self.CreatedIn})
	if namespace, ok := ValueOf[corev1.Namespace](o); ok {
		return namespace.Labels
	}
	for _, app := range c.AppSpecs() {
		if app.SyncPolicy != nil && app.SyncPolicy.ManagedNamespaceMetadata != nil {
			return app.SyncPolicy.ManagedNamespaceMetadata.Labels
		}
	}
	return nil
}
