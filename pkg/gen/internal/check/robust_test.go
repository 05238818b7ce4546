package check

import (
	"reflect"
	"slices"
	"testing"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Rules trust the shape check, so no value that is missing, empty or of another type may get past it and break one.
func TestNoEditOfACasePanics(t *testing.T) {
	edits := []tree.Node{{}, {Kind: tree.Map}, {Kind: tree.List}, {Kind: tree.String}, {Kind: tree.Int, Text: "0"}}
	validator := New(Options{})
	for _, rc := range allCases() {
		_, good := rc.variants()
		if len(good) > 10_000 {
			continue
		}
		objects := parse(t, good)
		for i, o := range objects {
			o.Node.Walk(func(n *tree.Node) bool {
				written, edited := *n, slices.Clone(objects)
				for _, edit := range edits {
					n.Kind, n.Text, n.Kids = edit.Kind, edit.Text, nil
					edited[i] = manifest.FromNode(o.Node)
					for _, f := range validator.Check(Set{Objects: edited}) {
						if f.Line == 0 || f.Remedy == "" {
							t.Errorf("a finding lacks its line or remedy: %+v", f)
						}
					}
				}
				*n = written
				return true
			})
		}
	}
}

// tree.Decode takes only the Go types that JSON APIs use.
func TestEveryKindCanBeDecoded(t *testing.T) {
	seen, plans := map[reflect.Type]bool{}, newPlans()
	var visit func(reflect.Type)
	visit = func(typ reflect.Type) {
		if seen[typ] || typ == of[[]byte]() {
			return
		}
		seen[typ] = true
		switch typ.Kind() {
		case reflect.Pointer, reflect.Slice, reflect.Map:
			visit(typ.Elem())
		case reflect.Struct:
			for f := range typ.Fields() {
				if plans.of(typ) != nil && f.Tag.Get("json") != "-" {
					visit(f.Type)
				}
			}
		case reflect.String, reflect.Bool, reflect.Int, reflect.Int32, reflect.Int64, reflect.Float64:
		default:
			t.Errorf("%s cannot be decoded", typ)
		}
	}
	for _, typ := range knownKinds() {
		visit(typ)
	}
}

func TestTablesNameRealFields(t *testing.T) {
	plans := newPlans()
	for typ, row := range plans.tables().fields {
		for name := range row {
			// The rows that several types share may name a field that only one of them has.
			shared := slices.Contains([]string{"*", "replicas", "revisionHistoryLimit", "serviceName", "targetCPUUtilizationPercentage", "maxSurge"}, name)
			if plans.of(typ).fields[name] == nil && !shared {
				t.Errorf("%s has no field %s", typ, name)
			}
		}
	}
}
