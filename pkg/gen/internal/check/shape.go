package check

import (
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/tree"
)

var (
	unknownKind = diag.Rule{
		ID: diag.UnknownKind, Severity: diag.Error,
		Purpose: "Every object has a schema to be checked against. " +
			"In a folder of manifests, another project's kind is only a not-checked warning.",
		Remedy: "give its CRD with --crds or project.crds, or leave the kind unchecked with --skip or project.skipKinds; " +
			"--skip-unknown leaves all such kinds unchecked",
	}
	unknownField = diag.Rule{
		ID: "unknown-field", Severity: diag.Error,
		Purpose: "Every field exists, spelt with the right case.",
		Remedy:  "remove the field, or move it to where it belongs",
	}
	duplicateKey = diag.Rule{
		ID: "duplicate-key", Severity: diag.Error,
		Purpose: "No key is written twice, which would silently lose the first value.",
		Remedy:  "keep one of the two; if they belong to two objects, put a --- line between those",
	}
	wrongType = diag.Rule{
		ID: "wrong-type", Severity: diag.Error,
		Purpose: "Every value has its field's type.",
		Remedy:  "write a value of the field's type",
	}
	missingField = diag.Rule{
		ID: "missing-field", Severity: diag.Error,
		Purpose: "Every required field is set.",
		Remedy:  "add the field",
	}
	invalidValue = diag.Rule{
		ID: "invalid-value", Severity: diag.Error,
		Purpose: "Every value is within its field's bounds, choices and format, and agrees with the fields beside it.",
		Remedy:  "change the value",
	}
	kubernetesTooOld = diag.Rule{
		ID: "field-too-new", Severity: diag.Error,
		Purpose: "Every pod field exists in the cluster's Kubernetes version, and in the CRDs of its Agones version.",
		Remedy:  "remove the field, or give the cluster's real versions",
	}
)

// shape checks the present object against its Go type, its CRD, or both.
func (c *Run) shape() {
	o := c.Self
	if !c.identified() {
		return
	}
	c.reportPatchLosses()
	value, crd := o.Typed, c.Options.CRDs.schemaOf(o.Object)
	if value == nil {
		if value = c.decode(crd != nil); value == nil {
			return
		}
	}
	_, untyped := value.(*metav1.PartialObjectMetadata)
	w := walk{c: c, path: make(tree.Path, 0, 16), kubernetes: c.Cluster.KubernetesMinor, ownCRD: crd != nil}
	if strings.HasSuffix(o.GroupKind().Group, agones.Group) {
		w.kubernetes = min(w.kubernetes, agones.PodSchema(c.Cluster.AgonesMinor))
	}
	pod := podOf(value)
	if pod != nil && pod.Server != nil && !c.Set.Generated {
		w.podSpec = pod.At.Path()
	}
	w.value(o.Node, c.Schemas.Of(reflect.TypeOf(value).Elem()))
	if w.incomplete || crd != nil && !crd.check(c, !untyped) {
		return
	}
	o.WellFormed, o.Value, o.Pod = true, value, pod
}

func (c *Run) identified() bool {
	o := c.Self
	if o.Node.Kind != tree.Map {
		c.Report(wrongType, nil).Fix("a manifest starts with apiVersion and kind").
			Say("want an object, got %s", o.Node.Describe())
		return false
	}
	if o.APIVersion != "" && o.Kind != "" {
		return true
	}
	name := "kind"
	if o.Kind != "" {
		name = "apiVersion"
	}
	c.Report(missingField, tree.Path{name}).Fix("add it; if the file is not a manifest, leave it out").
		Say("%s is required", name)
	return false
}

// decode returns the object's Go value, or nil if it cannot be relied on.
// A kind that has only a CRD gives its metadata alone.
func (c *Run) decode(hasCRD bool) any {
	o := c.Self
	t := c.Kinds()[kubeschema.TypeName{APIVersion: o.APIVersion, Kind: o.Kind}]
	if t == nil && !hasCRD {
		c.reportUnknownKind()
		return nil
	}
	if t == nil {
		t = reflect.TypeFor[metav1.PartialObjectMetadata]()
	}
	if repeated := o.Node.RepeatedKeys(); len(repeated) > 0 {
		for _, n := range repeated {
			// A path would lead to the first of the two.
			finding := duplicateKey.At(n.Pos, c.PathTo(n).String(), "the key "+Quoted(n.Key)+" is written twice")
			finding.Object = o.String()
			c.Findings = append(c.Findings, finding)
		}
		return nil
	}
	value, before := reflect.New(t).Interface(), len(c.Findings)
	for _, problem := range tree.Decode(o.Node, value) {
		path, rule := c.PathTo(problem.Node), wrongType
		if problem.Unknown {
			if hasCRD && path[0] != "metadata" || IsCRD(o.Object) && IsPatchHint(problem.Node) ||
				c.Schemas.Of(t).Open(path[:len(path)-1]) {
				continue
			}
			rule = unknownField
		}
		c.Report(rule, path).Fix(problem.Remedy).Say("%s", problem.Message)
	}
	if len(c.Findings) > before || !o.Node.Valid() {
		return nil
	}
	return value
}

// PathTo returns where n is in the present object. A node that was merged
// into the object keeps its old parent, so its own Path may lead elsewhere.
func (c *Run) PathTo(n *tree.Node) tree.Path {
	path := n.Path()
	for i := range path {
		if c.Self.Node.Get(path[i:]...) == n {
			return path[i:]
		}
	}
	return search(c.Self.Node, n)
}

func search(from, target *tree.Node) tree.Path {
	for _, kid := range from.Kids {
		if kid == target {
			return tree.Path{kid.Key}
		}
		if path := search(kid, target); path != nil {
			return slices.Insert(path, 0, kid.Key)
		}
	}
	return nil
}

// Quoted writes a user's text for a message, and shortens it if it is long.
func Quoted(text string) string { return (&tree.Node{Kind: tree.String, Text: text}).Describe() }

// Parses turns a parser into a test of a string.
func Parses[T any](parse func(string) (T, error)) func(string) bool {
	return func(s string) bool {
		_, err := parse(s)
		return err == nil
	}
}
