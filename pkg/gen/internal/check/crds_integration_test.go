//go:build integration

package check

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

	"fleetgen/pkg/gen/internal/manifest"
)

func realCRDs(t *testing.T) []*manifest.Object {
	files, _ := filepath.Glob(filepath.Join(os.Getenv("CRD_DIR"), "*.yaml"))
	if len(files) == 0 {
		t.Fatal("point CRD_DIR at a folder with the real CRDs")
	}
	var objects []*manifest.Object
	for _, file := range files {
		data, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		objects = append(objects, parse(t, string(data))...)
	}
	return objects
}

func TestTypesMatchTheRealCRDs(t *testing.T) {
	left := customKinds()
	delete(left, typeName{argo, "ClusterAnalysisTemplate"}) // it shares the type of AnalysisTemplate
	for _, o := range realCRDs(t) {
		var crd apiextensionsv1.CustomResourceDefinition
		if err := json.Unmarshal(o.Node.JSON(), &crd); err != nil {
			t.Fatal(err)
		}
		for _, version := range crd.Spec.Versions {
			name := typeName{crd.Spec.Group + "/" + version.Name, crd.Spec.Names.Kind}
			if ours := left[name]; ours != nil {
				comparison{t, newPlans()}.value(name.kind, ours, version.Schema.OpenAPIV3Schema)
				delete(left, name)
			}
		}
	}
	if len(left) > 0 {
		t.Errorf("no CRD was found for %v", left)
	}
}

type comparison struct {
	t     *testing.T
	plans plans
}

type props = apiextensionsv1.JSONSchemaProps

func (c comparison) value(path string, t reflect.Type, s *props) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	want := "integer"
	switch {
	case reflect.PointerTo(t).Implements(of[json.Unmarshaler]()), s.Type == "":
		return // it spells itself, or is free-form
	case t.Kind() == reflect.String, t == of[[]byte]():
		want = "string"
	case t.Kind() == reflect.Bool:
		want = "boolean"
	case t.Kind() == reflect.Slice:
		if want = "array"; s.Items != nil {
			c.value(path+"[]", t.Elem(), s.Items.Schema)
		}
	case t.Kind() == reflect.Map:
		if want = "object"; s.AdditionalProperties != nil {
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
	fields, p := jsonFields(t), c.plans.of(t)
	for name, field := range s.Properties {
		if fields[name] == nil {
			c.t.Errorf("%s.%s is in the CRD only", path, name)
			continue
		}
		c.value(path+"."+name, fields[name], &field)
		// A controller writes the status, ephemeral containers are refused outright, and a metric's Job is a template.
		if !strings.Contains(path, ".status") && !strings.Contains(path, ".ephemeralContainers") && !strings.Contains(path, ".job.spec") {
			c.constraints(path+"."+name, p.fields[name], &field, slices.Contains(s.Required, name))
		}
	}
	for name := range fields {
		_, known := s.Properties[name]
		implied := len(s.Properties) == 0 || t.Name() == "ObjectMeta" || !strings.Contains(path, ".")
		if !known && !implied && p.fields[name].since <= 34 && !excused(path+"."+name) {
			c.t.Errorf("%s.%s is in ours only", path, name)
		}
	}
}

// excused lists the gaps that are meant.
func excused(path string) bool {
	return slices.ContainsFunc([]string{
		// One type serves every depth, and a rule says what may nest.
		"chain[].chain", "schedule.policy.chain", "schedule.policy.schedule", "chain[].type", "schedule.policy.type",
		// A webhook fills these in, or they may be empty.
		"sync.type", "fixedInterval.seconds", "service.namespace", "list[].group", "httpHeaders[].value", "sysctls[].value",
		// These belong to alpha features.
		"lifecycle.stopSignal", "syncSource.path",
	}, func(end string) bool { return strings.HasSuffix(path, end) })
}

func (c comparison) constraints(path string, k *constraint, s *props, required bool) {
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
		"is required in the CRD only": required && !k.required,
		"has other choices":           len(enum) > 0 && !slices.Equal(slices.Sorted(slices.Values(enum)), slices.Sorted(slices.Values(k.enum))),
		"has wider bounds":            k.min < low || k.max > high && high <= math.MaxInt32,
		"has no format":               s.Pattern != "" && s.Type == "string" && k.format == nil,
		"may repeat items":            s.XListType != nil && *s.XListType == "set" && k.unique == nil,
	} {
		if found && !excused(path) {
			c.t.Errorf("%s %s", path, gap)
		}
	}
}

// The real CRDs must not change a verdict on the kinds that need none.
func TestRealCRDsRaiseNoFalseErrors(t *testing.T) {
	crds, findings := ParseCRDs(realCRDs(t))
	if len(findings) > 0 {
		t.Fatal(findings)
	}
	with, without := New(Options{CRDs: crds}), New(Options{})
	files, _ := filepath.Glob("../../../../testdata/admission/cases/*.yaml")
	for _, file := range files {
		data, _ := os.ReadFile(file)
		set := Set{Objects: parse(t, string(data))}
		if got := with.Check(set); got.HasErrors() != without.Check(set).HasErrors() {
			t.Errorf("%s: the CRDs change the verdict: %v", filepath.Base(file), got)
		}
	}
}
