//go:build integration

package rulebooks

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/tree"
)

// mutator edits objects at random. It knows their Go types, and nothing of fleetgen's rules.
type mutator struct {
	*rand.Rand
	// values are from values.yaml, and donors are the values that the objects hold, by Go type and field name.
	values *tree.Node
	donors map[donorKey][]*tree.Node
}

type donorKey struct {
	typ  reflect.Type
	name string
}

// site is a value in an object. A list's items and a map's values have the name of the list or the map.
type site struct {
	donorKey
	node *tree.Node
}

// editableFields returns a struct's fields by their JSON names.
func editableFields(t reflect.Type) map[string]reflect.Type {
	// The API server fills in the first of these, and drops the rest while their feature gates are off.
	leftAlone := strings.Fields(`
		TypeMeta.kind TypeMeta.apiVersion ObjectMeta.namespace ObjectMeta.uid ObjectMeta.resourceVersion
		ObjectMeta.generation ObjectMeta.selfLink ObjectMeta.managedFields ObjectMeta.deletionGracePeriodSeconds
		PodSpec.hostnameOverride Container.restartPolicyRules Lifecycle.stopSignal EnvVarSource.fileKeyRef
		VolumeSource.image VolumeProjection.clusterTrustBundle VolumeProjection.podCertificate
		HPAScalingRules.tolerance RollingUpdateStatefulSetStrategy.maxUnavailable TypedObjectReference.namespace
		LeaseSpec.strategy LeaseSpec.preferredHolder`)
	fields := map[string]reflect.Type{}
	for f := range t.Fields() {
		name, _, _ := strings.Cut(f.Tag.Get("json"), ",")
		isTime := strings.HasSuffix(f.Type.String(), "Time")
		if name == "" {
			maps.Copy(fields, editableFields(f.Type))
		} else if name != "status" && !isTime && !slices.Contains(leftAlone, t.Name()+"."+name) {
			fields[name] = f.Type
		}
	}
	return fields
}

func deref(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

func sites(n *tree.Node, t reflect.Type, name string) []site {
	t = deref(t)
	found := []site{{donorKey{t, name}, n}}
	if len(n.Kids) == 0 {
		return found
	}
	if t.Kind() != reflect.Struct {
		for _, kid := range n.Kids {
			found = append(found, sites(kid, t.Elem(), name)...)
		}
		return found
	}
	fields := editableFields(t)
	for _, kid := range n.Kids {
		if fields[kid.Key] != nil {
			found = append(found, sites(kid, fields[kid.Key], kid.Key)...)
		}
	}
	return found
}

func pick[T any](m mutator, items []T) T { return items[m.IntN(len(items))] }

// edit removes, replaces, repeats or adds one value somewhere in n, and says which.
func (m mutator) edit(n *tree.Node, t reflect.Type) string {
	all := sites(n, t, "")
	s := pick(m, all)
	// Metadata is the same for every kind, so it gets fewer edits.
	if slices.Contains(s.node.Path(), "metadata") {
		s = pick(m, all)
	}
	parent := s.node.Parent
	switch action := m.IntN(10); {
	case s.node != n && action < 2:
		parent.Kids = slices.DeleteFunc(parent.Kids, func(kid *tree.Node) bool { return kid == s.node })
		return "removed " + s.node.Path().String()
	case s.node != n && action < 4 && parent.Kind == tree.List:
		parent.Add(s.node.Clone())
		return "repeated " + s.node.Path().String()
	case s.node.Kind == tree.List || s.node.Kind == tree.Map:
		m.grow(s.node, s.donorKey, 0)
	default:
		value := m.value(s.donorKey, 0)
		s.node.Kind, s.node.Text = value.Kind, value.Text
	}
	return fmt.Sprintf("set %s to %.200s", s.node.Path(), s.node.JSON())
}

// grow adds an item to a list, or sets an entry of a map or a field of a struct.
func (m mutator) grow(n *tree.Node, of donorKey, depth int) {
	var key string
	var value *tree.Node
	switch of.typ.Kind() {
	case reflect.Slice:
		n.Add(m.value(donorKey{deref(of.typ.Elem()), of.name}, depth))
		return
	case reflect.Map:
		key, value = m.key(of), m.value(donorKey{deref(of.typ.Elem()), of.name}, depth)
	default:
		fields := editableFields(of.typ)
		if len(fields) == 0 {
			return
		}
		key = pick(m, check.SortedKeys(fields))
		value = m.value(donorKey{deref(fields[key]), key}, depth)
	}
	n.Kids = slices.DeleteFunc(n.Kids, func(kid *tree.Node) bool { return kid.Key == key })
	n.Add(value).Key = key
}

func (m mutator) key(of donorKey) string {
	list := "labelKeys"
	switch {
	case m.IntN(4) == 0:
		list = "anyString"
	case of.typ == reflect.TypeFor[corev1.ResourceList]():
		list = "resourceKeys"
	case of.name == "annotations":
		list = "annotationKeys"
	}
	return pick(m, m.values.Get(list).Kids).Text
}

func (m mutator) value(of donorKey, depth int) *tree.Node {
	known := m.donors[of]
	if of.typ.Kind() == reflect.String {
		known = slices.Concat(known, m.values.Get(of.name).Children())
	}
	if len(known) > 0 && m.IntN(5) < 3 {
		return pick(m, known).Clone()
	}
	from := func(list string) *tree.Node { return pick(m, m.values.Get(list).Kids).Clone() }
	switch kind := of.typ.Kind(); {
	case of.typ == reflect.TypeFor[resource.Quantity]():
		return from("anyQuantity")
	case of.typ == reflect.TypeFor[intstr.IntOrString]():
		return from("anyCountOrName")
	case kind == reflect.String || of.typ == reflect.TypeFor[[]byte]():
		return from("anyString")
	case kind == reflect.Int32 || kind == reflect.Int64:
		return from("anyNumber")
	case kind == reflect.Bool:
		return &tree.Node{Kind: tree.Bool, Text: strconv.FormatBool(m.IntN(2) == 0)}
	}
	n := &tree.Node{Kind: tree.Map}
	if of.typ.Kind() == reflect.Slice {
		n.Kind = tree.List
	}
	for range m.IntN(max(1, 4-depth)) {
		m.grow(n, of, depth+1)
	}
	return n
}
