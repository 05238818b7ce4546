package check

import (
	"context"
	"strings"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	k8sfield "k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

var invalidCRD = diag.Rule{
	ID: "invalid-crd", Severity: diag.Error,
	Purpose: "Every CRD that objects are checked against has a schema that an API server could use.",
	Remedy:  "use the CRD as its project publishes it, in apiextensions.k8s.io/v1",
}

// CRDs are the user's own custom resource definitions. Nil holds none.
type CRDs struct {
	clusterScoped map[schema.GroupKind]bool
	schemas       map[kubeschema.TypeName]*crdSchema
}

// crdSchema is one served version. The validators are costly, so each is made when an object first needs it.
type crdSchema struct {
	structure *structural.Structural
	hasStatus bool
	values    func() (validation.SchemaValidator, error)
	rules     func() *cel.Validator
}

// IsCRD reports whether an object is a CustomResourceDefinition.
func IsCRD(o *manifest.Object) bool { return o.Kind == "CustomResourceDefinition" }

// ParseCRDs reads the CustomResourceDefinitions among objects, and passes over other kinds.
func ParseCRDs(objects []*manifest.Object) (*CRDs, diag.Findings) {
	crds := &CRDs{clusterScoped: map[schema.GroupKind]bool{}, schemas: map[kubeschema.TypeName]*crdSchema{}}
	var findings diag.Findings
	for _, o := range objects {
		if !IsCRD(o) {
			continue
		}
		if path, err := crds.add(o); err != nil {
			pos, at := o.Locate(path)
			finding := invalidCRD.At(pos, at, err.Error())
			finding.Object = o.String()
			findings = append(findings, finding)
		}
	}
	return crds, findings
}

func (c *CRDs) add(o *manifest.Object) (tree.Path, error) {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := json.Unmarshal(o.Node.JSON(), &crd); err != nil {
		return nil, err
	}
	kind := schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}
	c.clusterScoped[kind] = crd.Spec.Scope == apiextensionsv1.ClusterScoped
	if len(crd.Spec.Versions) == 0 {
		return tree.Path{"spec"}, k8sfield.Required(k8sfield.NewPath("versions"), "")
	}
	for i, version := range crd.Spec.Versions {
		if !version.Served {
			continue
		}
		s, err := newCRDSchema(version)
		if err != nil {
			return tree.Path{"spec", "versions"}.At(i), err
		}
		c.schemas[kubeschema.TypeName{APIVersion: crd.Spec.Group + "/" + version.Name, Kind: crd.Spec.Names.Kind}] = s
	}
	return nil, nil
}

func newCRDSchema(version apiextensionsv1.CustomResourceDefinitionVersion) (*crdSchema, error) {
	at := k8sfield.NewPath("schema", "openAPIV3Schema")
	if version.Schema == nil || version.Schema.OpenAPIV3Schema == nil {
		return nil, k8sfield.Required(at, "")
	}
	var props apiextensions.JSONSchemaProps
	if err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema,
		&props, nil); err != nil {
		return nil, err
	}
	structure, err := structural.NewStructural(&props)
	if err != nil {
		return nil, err
	}
	if errs := structural.ValidateStructural(at, structure); len(errs) > 0 {
		return nil, errs[0]
	}
	return &crdSchema{
		structure: structure,
		hasStatus: version.Subresources != nil && version.Subresources.Status != nil,
		values: sync.OnceValues(func() (validation.SchemaValidator, error) {
			validator, _, err := validation.NewSchemaValidator(&props)
			return validator, err
		}),
		rules: sync.OnceValue(func() *cel.Validator { return cel.NewValidator(structure, true, celconfig.PerCallLimit) }),
	}, nil
}

// ClusterScoped reports whether a kind's objects have no namespace, and whether the kind is defined.
func (c *CRDs) ClusterScoped(kind schema.GroupKind) (scoped, known bool) {
	if c != nil {
		scoped, known = c.clusterScoped[kind]
	}
	return scoped, known
}

func (c *CRDs) schemaOf(o *manifest.Object) *crdSchema {
	if c == nil {
		return nil
	}
	return c.schemas[kubeschema.TypeName{APIVersion: o.APIVersion, Kind: o.Kind}]
}

// check runs the API server's steps in its order, and reports whether the object passed. With typed,
// a Go type has already judged types, zeros and required fields, knowing what a webhook fills in.
func (s *crdSchema) check(c *Run, typed bool) bool {
	var content map[string]any
	validator, err := s.values()
	if err == nil {
		err = json.Unmarshal(c.Self.Node.JSON(), &content)
	}
	if err != nil {
		c.Report(invalidCRD, nil).Say("%v", err)
		return false
	}
	before := len(c.Findings)
	for _, text := range pruning.PruneWithOptions(content, s.structure, true,
		structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}) {
		path := Resolve(c.Self.Node, text)
		if len(path) == 0 {
			path = tree.Path{text}
		}
		name := path[len(path)-1]
		c.Report(unknownField, path).Fix(diag.Suggest(name, s.fieldsAt(path[:len(path)-1]))).Say("unknown field %q", name)
	}
	if len(c.Findings) > before {
		return false
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(content, s.structure)
	defaulting.Default(content, s.structure)
	if s.hasStatus {
		delete(content, "status")
	}
	ctx := context.Background()
	errs := validation.ValidateCustomResource(nil, content, validator)
	errs = append(errs, objectmeta.Validate(ctx, nil, content, s.structure, false)...)
	errs = append(errs, listtype.ValidateListSetsAndMaps(nil, s.structure, content)...)
	if len(errs) == 0 {
		errs, _ = s.rules().Validate(ctx, nil, s.structure, content, nil, celconfig.RuntimeCELCostBudget)
	}
	for _, e := range errs {
		rule := invalidValue
		switch e.Type {
		case k8sfield.ErrorTypeRequired:
			rule = missingField
		case k8sfield.ErrorTypeTypeInvalid:
			rule = wrongType
		}
		if !typed || rule == invalidValue && !strings.Contains(e.Detail, "anyOf") && e.BadValue != int64(0) {
			c.Report(rule, Resolve(c.Self.Node, e.Field)).Say("%s", e.ErrorBody())
		}
	}
	return len(c.Findings) == before
}

func (s *crdSchema) fieldsAt(path tree.Path) []string {
	at := s.structure
	for _, key := range path {
		if property, ok := at.Properties[key]; ok {
			at = &property
		} else if at.Items != nil {
			at = at.Items
		} else if at.AdditionalProperties != nil && at.AdditionalProperties.Structural != nil {
			at = at.AdditionalProperties.Structural
		}
	}
	return SortedKeys(at.Properties)
}

// Resolve reads a path as Kubernetes spells it. A key may hold dots, so the object's own keys decide where it splits.
func Resolve(n *tree.Node, text string) tree.Path {
	if text = strings.TrimLeft(text, ".[]"); text == "" || text == "<nil>" {
		return nil
	}
	var next *tree.Node
	for _, kid := range n.Children() {
		rest, ok := strings.CutPrefix(text, kid.Key)
		if ok && kid.Key != "" && (rest == "" || strings.IndexByte(".[]", rest[0]) >= 0) &&
			(next == nil || len(kid.Key) > len(next.Key)) {
			next = kid
		}
	}
	if next == nil {
		return tree.ParsePath(text)
	}
	return append(tree.Path{next.Key}, Resolve(next, text[len(next.Key):])...)
}

// IsPatchHint reports whether a field of a CRD's schema is one that Agones's chart has and no cluster knows.
func IsPatchHint(n *tree.Node) bool { return strings.HasPrefix(n.Key, "x-kubernetes-patch-") }
