// Package check is the engine that checks objects as the API server, Agones and Argo CD would, with no cluster.
// The rules are in the rule books below this folder, and package rulebooks joins them to the engine.
//
// An object's shape is checked first: its type, then the constraints on single
// fields. Only an object that is well formed goes on to the table of rules, which can
// therefore read its Go value, and look at the other objects of its Set.
package check

import (
	"reflect"
	"slices"
	"sync"
	"time"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/appset"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/manifest"
)

// Options hold for every Set that a Validator checks.
type Options struct {
	// Now decides whether a schedule has ended. Zero means the present.
	Now  time.Time
	CRDs *CRDs
	// Skip names kinds that are left unchecked.
	Skip []string
	// SkipUnknown leaves unchecked every custom kind for which there is no schema.
	SkipUnknown bool
	// Expansions has the ApplicationSets that were expanded with their repository at hand. It may be nil.
	Expansions map[*manifest.Object]*appset.Expansion
	// RequirePinnedImages makes an untagged or latest image an error. Without it that is a
	// warning for plain files, and nothing for a project, which has chosen to allow it.
	RequirePinnedImages bool
}

// Set is objects that are applied together to one cluster.
type Set struct {
	Objects  []*manifest.Object
	Platform manifest.Platform
	// Application and Project are what syncs the objects, if that is known.
	Application *argocd.Application
	Project     *argocd.AppProject
	// Elsewhere is what the repository's other Applications put on the same cluster. It may be nil.
	Elsewhere *Inventory
	// Projects are the AppProjects of the whole repository, by name. One that cannot be relied on is nil.
	Projects map[string]*argocd.AppProject
	// ChartOwnsSDKAccount says that the Agones chart made the SDK account and its binding.
	ChartOwnsSDKAccount bool
	// Generated says that fleetgen rendered the objects from a project.
	Generated bool
}

// Validator checks Sets, and may do so from several goroutines.
type Validator struct {
	Options Options
	rules   []Rule
	Schemas *kubeschema.Schemas
	// Kinds makes its table when it is first needed.
	Kinds func() map[kubeschema.TypeName]reflect.Type
}

// New returns a Validator that runs the rules in order. An error hides later findings about the same field.
func New(options Options, rules []Rule) *Validator {
	if options.Now.IsZero() {
		options.Now = time.Now()
	}
	return &Validator{
		Options: options, rules: rules, Schemas: kubeschema.New(),
		Kinds: sync.OnceValue(kubeschema.Kinds),
	}
}

// Skips reports whether an object is of a kind that is left unchecked.
func (v *Validator) Skips(o *manifest.Object) bool {
	return o.Kind != "" && (slices.Contains(v.Options.Skip, o.Kind) || v.Options.SkipUnknown && v.foreign(o))
}

// Check returns what is wrong with a Set, in no particular order. It changes no object.
func (v *Validator) Check(set Set) diag.Findings {
	c := &Run{Validator: v, Set: set, Cluster: newCluster(set.Platform)}
	objects := make([]Object, len(set.Objects))
	for i, o := range set.Objects {
		c.Self = &objects[i]
		*c.Self = Object{Object: o, CreatedIn: c.namespaceOf(o)}
		// In a project, skipping a kind does not apply to what fleetgen rendered, nor to plain Secrets.
		if !v.Skips(o) || o.Typed != nil || set.Generated && o.Kind == "Secret" {
			c.shape()
		}
	}
	c.index = newIndex(objects)
	for i := range objects {
		c.Self = &objects[i]
		if !c.Self.WellFormed {
			continue
		}
		for j := range v.rules {
			c.Rule = &v.rules[j].Rule
			v.rules[j].check(c)
		}
	}
	return c.Findings
}
