package downscale

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/manifest"
)

const placeholderValue = "placeholder"

// wanted returns the keys of a Secret or a ConfigMap that pods name, and whether anything uses it.
func (s *scaler) wanted(resource manifest.Resource) (keys []string, used bool) {
	for _, o := range s.objects {
		for _, ofAccount := range o.Node.Get("imagePullSecrets").Children() {
			used = used || ofAccount.Str("name") == resource.Name
		}
		for _, need := range manifest.Needs(o) {
			if need.Resource == resource {
				keys, used = append(keys, need.Keys...), true
			}
		}
	}
	return keys, used
}

// undeclaredSecrets lists the secrets that pods use and only --secret supplies.
func (s *scaler) undeclaredSecrets() (names []string) {
	for _, override := range s.overrides.secrets {
		name, _, _ := strings.Cut(override.selector, "/")
		secret := manifest.Resource{Kind: "Secret", Name: name}
		declared := slices.ContainsFunc(s.objects, func(o *manifest.Object) bool {
			return (o.Kind == "ExternalSecret" || o.Kind == "SealedSecret") && slices.Contains(manifest.Provides(o), secret)
		})
		if _, used := s.wanted(secret); used && !declared && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// standIn is what a secret's controller would make, with test values. It makes nothing but a Secret or a ConfigMap.
func (s *scaler) standIn(o *manifest.Object) []*manifest.Object {
	made, keys, _ := manifest.KeysOf(o)
	if keys.Open { // only the store knows these keys, so the test has those that the pods ask for
		wanted, _ := s.wanted(made)
		keys.Names = append(keys.Names, wanted...)
	}
	switch made.Kind {
	case "Secret":
		return []*manifest.Object{s.placeholder(made.Name, o.Namespace, keys.Names)}
	case "ConfigMap":
		s.note("ConfigMap " + made.Name + " has test values")
		return []*manifest.Object{manifest.FromTyped(&corev1.ConfigMap{
			TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "ConfigMap"},
			ObjectMeta: metav1.ObjectMeta{Name: made.Name, Namespace: o.Namespace},
			Data:       placeholders(keys.Names),
		})}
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
