package downscale

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

const placeholderValue = "placeholder"

// declared returns the name and keys of the Secret that o's controller would make, or "" if o makes none.
func (s *scaler) declared(o *manifest.Object) (name string, keys []string) {
	spec := o.Node.Get("spec")
	switch o.Kind {
	case "SealedSecret":
		return o.Name, slices.Concat(spec.Get("encryptedData").Keys(), spec.Get("template", "data").Keys())
	case "ExternalSecret":
		name, template := cmp.Or(spec.Str("target", "name"), o.Name), spec.Get("target", "template")
		keys = template.Get("data").Keys()
		if len(keys) > 0 && template.Str("mergePolicy") != "Merge" && template.Get("templateFrom") == nil {
			return name, keys // the template's keys replace the fetched ones
		}
		for _, data := range spec.Get("data").Children() {
			keys = append(keys, data.Str("secretKey"))
		}
		// Only the store knows these keys, so grant those that the pods ask for.
		if spec.Get("dataFrom") != nil || template.Get("templateFrom") != nil {
			wanted, _ := s.wanted(name)
			keys = append(keys, wanted...)
		}
		return name, keys
	}
	return "", nil
}

// wanted returns the keys of a secret that pods name, and whether any pod uses it.
func (s *scaler) wanted(secret string) (keys []string, used bool) {
	for _, o := range s.objects {
		o.Node.Walk(func(n *tree.Node) bool {
			pullSecret := n.Parent != nil && n.Parent.Key == "imagePullSecrets"
			if (pullSecret || slices.Contains([]string{"secretKeyRef", "secretRef", "secret"}, n.Key)) &&
				cmp.Or(n.Str("secretName"), n.Str("name")) == secret {
				used = true
				for _, item := range append([]*tree.Node{n}, n.Get("items").Children()...) {
					if key := item.Str("key"); key != "" {
						keys = append(keys, key)
					}
				}
			}
			return true
		})
	}
	return keys, used
}

// undeclaredSecrets lists the secrets that pods use and only --secret supplies.
func (s *scaler) undeclaredSecrets() (names []string) {
	for _, override := range s.overrides.secrets {
		name, _, _ := strings.Cut(override.selector, "/")
		declared := slices.ContainsFunc(s.objects, func(o *manifest.Object) bool {
			makes, _ := s.declared(o)
			return makes == name
		})
		if _, used := s.wanted(name); used && !declared && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// standIn is what a secret's controller would make, with test values. It makes nothing but a Secret or a ConfigMap.
func (s *scaler) standIn(o *manifest.Object) []*manifest.Object {
	name, keys := s.declared(o)
	switch o.Node.Str("spec", "target", "manifest", "kind") {
	case "", "Secret":
		return []*manifest.Object{s.placeholder(name, o.Namespace, keys)}
	case "ConfigMap":
		made := &corev1.ConfigMap{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
			ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: o.Namespace},
			Data:       placeholders(keys),
		}
		s.note("ConfigMap " + name + " has test values")
		return []*manifest.Object{manifest.FromTyped(made)}
	}
	return nil
}

func placeholders(keys []string) map[string]string {
	values := map[string]string{}
	for _, key := range keys {
		values[key] = placeholderValue
	}
	return values
}

func (s *scaler) placeholder(name, namespace string, keys []string) *manifest.Object {
	secret := &corev1.Secret{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Secret"},
		ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: namespace},
		StringData: placeholders(keys),
	}
	for _, override := range s.overrides.secrets {
		if key, ok := strings.CutPrefix(override.selector, name+"/"); ok {
			secret.StringData[key], override.used = override.value, true
			if key == corev1.DockerConfigJsonKey {
				secret.Type = corev1.SecretTypeDockerConfigJson
			}
		}
	}
	s.note("Secret " + name + " has test values for " +
		cmp.Or(strings.Join(slices.Sorted(maps.Keys(secret.StringData)), ", "), "no keys"))
	return manifest.FromTyped(secret)
}
