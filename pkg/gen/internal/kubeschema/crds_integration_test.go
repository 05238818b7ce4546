//go:build integration

package kubeschema

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func realCRDs(t *testing.T) []*tree.Node {
	files, _ := filepath.Glob(filepath.Join(os.Getenv("CRD_DIR"), "*.yaml"))
	var all []*tree.Node
	for _, file := range files {
		data, _ := os.ReadFile(file)
		docs, err := tree.ParseYAML(file, data)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, docs...)
	}
	return all
}

func TestTypesMatchTheRealCRDs(t *testing.T) {
	left := customKinds()
	delete(left, TypeName{"argoproj.io/v1alpha1", "ClusterAnalysisTemplate"}) // it shares the type of AnalysisTemplate
	for _, o := range realCRDs(t) {
		var crd apiextensionsv1.CustomResourceDefinition
		if err := json.Unmarshal(o.JSON(), &crd); err != nil {
			t.Fatal(err)
		}
		for _, version := range crd.Spec.Versions {
			name := TypeName{crd.Spec.Group + "/" + version.Name, crd.Spec.Names.Kind}
			if ours := left[name]; ours != nil {
				comparison{t, New()}.value(name.Kind, ours, version.Schema.OpenAPIV3Schema)
				delete(left, name)
			}
		}
	}
	if len(left) > 0 {
		t.Errorf("CRD_DIR has no CRD for %v", left)
	}
}

type comparison struct {
	t       *testing.T
	schemas *Schemas
}

type props = apiextensionsv1.JSONSchemaProps

func (c comparison) value(path string, t reflect.Type, s *props) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	want := "integer"
	switch {
	case reflect.PointerTo(t).Implements(of[json.Unmarshaler]()), s.Type == "":
		return // it has its own JSON form, or is free-form
	case t.Kind() == reflect.String, t == of[[]byte]():
		want = "string"
	case t.Kind() == reflect.Bool:
		want = "boolean"
	case t.Kind() == reflect.Slice:
		want = "array"
		if s.Items != nil {
			c.value(path+"[]", t.Elem(), s.Items.Schema)
		}
	case t.Kind() == reflect.Map:
		want = "object"
		if s.AdditionalProperties != nil {
			c.value(path+".*", t.Elem(), s.AdditionalProperties.Schema)
		}
	case t.Kind() == reflect.Struct:
		want = "object"
		c.structure(path, t, s)
	}
	if s.Type != want {
		c.t.Errorf("%s is %s in the CRD, but %s in ours", path, s.Type, t)
	}
}

func jsonFields(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for f := range t.Fields() {
		if name, _, _ := strings.Cut(f.Tag.Get("json"), ","); name != "" {
			fields[name] = f.Type
		} else if f.Anonymous {
			for name, t := range jsonFields(f.Type) {
				fields[name] = t
			}
		}
	}
	return fields
}

func (c comparison) structure(path string, t reflect.Type, s *props) {
	fields, p := jsonFields(t), c.schemas.Of(t)
	for name, field := range s.Properties {
		if fields[name] == nil {
			c.t.Errorf("%s.%s is in the CRD only", path, name)
			continue
		}
		c.value(path+"."+name, fields[name], &field)
		// A controller writes the status, ephemeral containers are refused outright, and a metric's Job is a template.
		if !strings.Contains(path, ".status") && !strings.Contains(path, ".ephemeralContainers") &&
			!strings.Contains(path, ".job.spec") {
			c.constraints(path+"."+name, p.Fields[name], &field, slices.Contains(s.Required, name))
		}
	}
	for name := range fields {
		_, known := s.Properties[name]
		implied := len(s.Properties) == 0 || t.Name() == "ObjectMeta" || !strings.Contains(path, ".")
		if !known && !implied && p.Fields[name].Since <= 34 && !excused(path+"."+name) {
			c.t.Errorf("%s.%s is in ours only", path, name)
		}
	}
}

// excused reports whether our types differ from the CRD at a path on purpose.
func excused(path string) bool {
	return slices.ContainsFunc([]string{
		// One type serves every depth, and a rule says what may nest.
		"chain[].chain", "schedule.policy.chain", "schedule.policy.schedule", "chain[].type", "schedule.policy.type",
		// A webhook fills these in, or they may be empty.
		"sync.type", "fixedInterval.seconds", "service.namespace", "list[].group", "httpHeaders[].value", "sysctls[].value",
		"sleep.seconds", "preference", "iscsi.lun", "scaleIO.secretRef",
		// Package check tests these.
		"ownerReferences[].apiVersion", "ownerReferences[].kind", "ownerReferences[].name", "ownerReferences[].uid",
		"template.engineVersion",
		// These belong to alpha features.
		"lifecycle.stopSignal", "syncSource.path",
	}, func(end string) bool { return strings.HasSuffix(path, end) })
}

func (c comparison) constraints(path string, k *Constraint, s *props, required bool) {
	var enum []string
	for _, value := range s.Enum {
		enum = append(enum, strings.Trim(string(value.Raw), `"`))
	}
	bound := func(none int64, number *float64, lengths ...*int64) int64 {
		if number != nil {
			return int64(*number)
		}
		for _, length := range lengths {
			if length != nil && *length > 0 {
				return *length
			}
		}
		return none
	}
	low := bound(math.MinInt64, s.Minimum, s.MinLength, s.MinItems, s.MinProperties)
	high := bound(math.MaxInt64, s.Maximum, s.MaxLength, s.MaxItems, s.MaxProperties)
	for gap, found := range map[string]bool{
		"is required in the CRD only": required && !k.Required,
		"has other choices": len(enum) > 0 &&
			!slices.Equal(slices.Sorted(slices.Values(enum)), slices.Sorted(slices.Values(k.Enum))),
		"has wider bounds": k.Min < low || k.Max > high && high <= math.MaxInt32,
		"has no format":    s.Pattern != "" && s.Type == "string" && k.Format == nil,
		"may repeat items": s.XListType != nil && *s.XListType == "set" && k.Unique == nil,
	} {
		if found && !excused(path) {
			c.t.Errorf("%s %s", path, gap)
		}
	}
}
