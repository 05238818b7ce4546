package agones

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Digest identifies a template. Two templates have the same digest when
// Agones would not replace servers to get from one to the other.
//
// A cluster fills in the CRD's defaults, drops zero values and rewrites quantities, and none of that changes
// the digest. Writing out a default that Agones applies only to GameServers, such as a port policy, does change it.
//
// Generated Jobs carry a digest that another release of fleetgen may compare, so it
// depends on field names and values alone, and not on the layout of the Go types.
func (t GameServerTemplateSpec) Digest() string {
	t.Spec = t.Spec.asStored()
	var facts settings
	facts.collect("", reflect.ValueOf(t))
	slices.Sort(facts)
	sum := sha256.Sum256([]byte(strings.Join(facts, "\n")))
	return hex.EncodeToString(sum[:8])
}

// asStored applies the CRD's defaults without touching the maps that s shares with its caller.
func (s GameServerSpec) asStored() GameServerSpec {
	s.ImmutableReplicas = nil // always 1, and unknown to Agones's own comparison
	counters := make(map[string]Counter, len(s.Counters))
	for name, counter := range s.Counters {
		counter.Capacity = new(Capacity(counter.Capacity))
		counters[name] = counter
	}
	lists := make(map[string]List, len(s.Lists))
	for name, list := range s.Lists {
		list.Capacity = new(Capacity(list.Capacity))
		lists[name] = list
	}
	s.Counters, s.Lists = counters, lists
	return s
}

// settings has one line for each field that is set, as path=value. A zero value gets no line.
// A pointer, a list item and a map key each get a line even then, because their presence matters.
type settings []string

func (s *settings) collect(path string, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			s.present(path, v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			s.present(path+"/"+strconv.Itoa(i), v.Index(i))
		}
	case reflect.Map:
		for it := v.MapRange(); it.Next(); {
			s.present(path+"/"+strconv.Quote(it.Key().String()), it.Value())
		}
	case reflect.Struct:
		s.collectStruct(path, v)
	default:
		if !v.IsZero() {
			*s = append(*s, path+"="+strconv.Quote(fmt.Sprint(v.Interface())))
		}
	}
}

func (s *settings) present(path string, v reflect.Value) {
	*s = append(*s, path)
	s.collect(path, v)
}

func (s *settings) collectStruct(path string, v reflect.Value) {
	switch value := v.Interface().(type) {
	case resource.Quantity:
		if !value.IsZero() {
			digits, exponent := value.AsCanonicalBytes(nil)
			*s = append(*s, fmt.Sprintf("%s=%se%d", path, digits, exponent))
		}
	case json.Marshaler:
		text, _ := value.MarshalJSON() // times and int-or-strings always encode
		*s = append(*s, path+"="+string(text))
	default:
		for i := range v.NumField() {
			if v.Field(i).IsZero() {
				continue
			}
			if name, _, _ := strings.Cut(v.Type().Field(i).Tag.Get("json"), ","); name != "" {
				s.collect(path+"/"+name, v.Field(i))
			} else {
				s.collect(path, v.Field(i))
			}
		}
	}
}
