// Package manifest holds Kubernetes objects and files in memory.
package manifest

import (
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// Object is one Kubernetes object, read from a file or rendered from input.
type Object struct {
	APIVersion, Kind, Namespace, Name string
	// Role says what fleetgen made the object for. It is empty for an object that fleetgen did not make.
	Role Role
	// Fleet is the name of the Fleet that the object is or serves, or "" if the object serves no single Fleet.
	// A canary serves the Fleet that it stands beside.
	Fleet string
	// Node is the object exactly as it is written.
	Node *tree.Node
	// Typed points to the Go struct that Node was encoded from or decoded into.
	// It is nil for an object that has only been read.
	Typed any
	// Origin is set on a rendered object. Given the paths of fields in the object
	// that are at fault together, it returns the input that is most to blame, and
	// what of the path could not be followed there.
	Origin func(paths ...tree.Path) (*tree.Node, tree.Path)
	// FormerName is set where Kustomize has renamed the object. It is the name in the source file.
	FormerName string
	// Losses are what Kustomize's merge patches have removed from the object without saying so.
	Losses []PatchLoss
}

// PatchLoss is a list that a merge patch has replaced, where its author would expect a merge.
type PatchLoss struct {
	// Patch is where the patch has the list, and Path leads to the list in the object.
	Patch diag.Pos
	Path  tree.Path
	// Lost names the items and fields that are gone, as in "server.args".
	Lost []string
}

// FromNode wraps a parsed document. The object's Role and Fleet come from the labels that SetRole wrote.
func FromNode(n *tree.Node) *Object {
	metadata := n.Get("metadata")
	labels := metadata.Get("labels")
	o := &Object{
		APIVersion: n.Str("apiVersion"), Kind: n.Str("kind"),
		Namespace: metadata.Str("namespace"), Name: metadata.Str("name"),
		Role: Role(labels.Str(RoleLabel)), Fleet: labels.Str(FleetLabel),
		Node: n,
	}
	// An earlier release's out/ has a trial Fleet and Jobs for each fleet, which must not be taken for the user's.
	if fleet := labels.Str(TrialLabel); fleet != "" {
		o.Role, o.Fleet = RoleTrial, fleet
	}
	return o
}

// FromTyped wraps a pointer to an API struct, which must not change afterwards.
func FromTyped(typed any) *Object {
	o := FromNode(tree.Encode(typed))
	o.Typed = typed
	return o
}

// ID is what makes two objects on one cluster the same object.
type ID struct{ Group, Kind, Namespace, Name string }

// ID returns the object's identity.
func (o *Object) ID() ID { return ID{o.GroupKind().Group, o.Kind, o.Namespace, o.Name} }

// GroupKind returns the object's API group and kind.
func (o *Object) GroupKind() schema.GroupKind {
	group, _, named := strings.Cut(o.APIVersion, "/")
	if !named {
		group = ""
	}
	return schema.GroupKind{Group: group, Kind: o.Kind}
}

// String returns "Kind/name".
func (o *Object) String() string { return o.Kind + "/" + o.Name }

// Annotation returns one of the object's own annotations, or "".
func (o *Object) Annotation(key string) string { return o.Node.Str("metadata", "annotations", key) }

// Locate returns the user's position and field path for a fault at path. Where
// other fields share the fault, as a minimum does with its maximum, name them in
// also: a rendered object then blames the one that the latest layer set.
func (o *Object) Locate(path tree.Path, also ...tree.Path) (diag.Pos, string) {
	if o.Origin != nil {
		if n, rest := o.Origin(append([]tree.Path{path}, also...)...); n != nil {
			return n.Pos, n.Path().To(rest...).String()
		}
	}
	n, _ := o.Node.Nearest(path)
	return n.Pos, path.String()
}
