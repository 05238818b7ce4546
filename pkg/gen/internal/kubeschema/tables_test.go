package kubeschema

import (
	"reflect"
	"slices"
	"testing"
)

// tree.Decode takes only the Go types that JSON APIs use.
func TestEveryKindCanBeDecoded(t *testing.T) {
	seen, schemas := map[reflect.Type]bool{}, New()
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
				if schemas.Of(typ) != nil && f.Tag.Get("json") != "-" {
					visit(f.Type)
				}
			}
		case reflect.String, reflect.Bool, reflect.Int, reflect.Int32, reflect.Int64, reflect.Float64:
		default:
			t.Errorf("%s cannot be decoded", typ)
		}
	}
	for _, typ := range Kinds() {
		visit(typ)
	}
}

func TestTablesNameRealFields(t *testing.T) {
	schemas := New()
	for typ, row := range schemas.tables().fields {
		for name := range row {
			// The rows that several types share may name a field that only one of them has.
			shared := slices.Contains([]string{"*", "replicas", "revisionHistoryLimit", "serviceName",
				"targetCPUUtilizationPercentage", "maxSurge"}, name)
			if schemas.Of(typ).Fields[name] == nil && !shared {
				t.Errorf("%s has no field %s", typ, name)
			}
		}
	}
}
