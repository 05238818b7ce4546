package manifest

import (
	"cmp"
	"slices"

	"fleetgen/pkg/gen/internal/tree"
)

// Keys describes the keys of a Secret or a ConfigMap.
type Keys struct {
	Names []string
	// Open is true if there may be more keys than the manifest shows.
	Open bool
}

// Lacks reports whether the key is certainly missing.
func (k Keys) Lacks(key string) bool { return !k.Open && !slices.Contains(k.Names, key) }

// KeysOf returns the Secret or ConfigMap that an object defines, and its keys. It is false for other objects.
func KeysOf(o *Object) (Resource, Keys, bool) {
	var keys Keys
	switch n := o.Node; o.Kind {
	case "Secret", "ConfigMap":
		keys.Names = slices.Concat(n.Get("data").Keys(), n.Get("stringData").Keys(), n.Get("binaryData").Keys())
		keys.Open = len(keys.Names) == 0 // an empty one is there for a controller to fill
	case "SealedSecret":
		keys.Names = slices.Concat(n.Get("spec", "encryptedData").Keys(), n.Get("spec", "template", "data").Keys())
		keys.Open = n.Str("spec", "data") != ""
	case "ExternalSecret":
		keys = externalKeys(n.Get("spec"))
	case "Certificate":
		keys.Open = true
	default:
		return Resource{}, keys, false
	}
	for _, resource := range Provides(o) {
		return resource, keys, true
	}
	return Resource{}, keys, false
}

func externalKeys(spec *tree.Node) Keys {
	template, creation := spec.Get("target", "template"), cmp.Or(spec.Str("target", "creationPolicy"), "Owner")
	keys := Keys{
		Names: template.Get("data").Keys(),
		Open:  len(template.Get("templateFrom").Children()) > 0 || creation != "Owner" && creation != "Orphan",
	}
	if len(keys.Names) == 0 || template.Str("mergePolicy") == "Merge" {
		for _, entry := range spec.Get("data").Children() {
			keys.Names = append(keys.Names, entry.Str("secretKey"))
		}
		keys.Open = keys.Open || len(spec.Get("dataFrom").Children()) > 0
	}
	return keys
}
