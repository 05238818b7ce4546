package check

import (
	"cmp"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/appset"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// check is one run over a Set. self is the present object, and rule is the present rule.
type check struct {
	*Validator
	set      Set
	cluster  cluster
	index    index
	self     *object
	rule     *diag.Rule
	findings diag.Findings
}

// object is what one run knows about an object.
type object struct {
	*manifest.Object
	// namespace is where the object is created, even if its metadata names none.
	namespace string
	// wellFormed is true once its shape has been checked and can be relied on.
	wellFormed bool
	// value points to its Go value, if it is well formed and of a kind that has one.
	value any
	pod   *pod
	// encoded is value written out again, once a rule has asked for it.
	encoded *tree.Node
	// expansion is the Applications of an ApplicationSet, once a rule has asked for them.
	expansion *appset.Expansion
	// errorPaths are the fields that have an error already.
	errorPaths map[string]bool
}

func (c *check) namespaceOf(o *manifest.Object) string {
	if c.clusterScoped(o) {
		return ""
	}
	if o.Namespace == "" && c.set.Application != nil {
		return c.set.Application.Spec.Destination.Namespace
	}
	return cmp.Or(o.Namespace, "default")
}
