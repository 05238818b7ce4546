package check

import (
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
)

const (
	undefined         = "undefined-reference"
	renamed           = "renamed-reference"
	patchReplacesList = "patch-replaces-list"
)

func referenceRules() []rule {
	return []rule{
		warning(undefined, "Whatever an object names is defined in the input. This is a warning, as the cluster may have it.",
			"define it, or make sure that the cluster has it", onPod(podReferences)),
		refusal(renamed, "No reference keeps the old name of an object that Kustomize renames in the same build.",
			"list this field under nameReference, in a file that the kustomization names in configurations; "+
				"or do not rename the object", onPod(renamedOptionals)),
		warning(patchReplacesList,
			"No merge patch drops containers or their fields. In a custom resource, Kustomize replaces the whole list.",
			"use a JSON patch, or images: to change an image; or repeat the whole list in the patch"),
		refusal("unknown-key", "Every key that a pod reads is one that its Secret or ConfigMap has.",
			"add the key, or mark the reference optional", onPod(podKeys)),
		policy("allocation-policy", "An allocation policy for another cluster names a secret with a client certificate.",
			"name a secret that has the keys tls.crt and tls.key", on(allocationPolicy)),
		refusal("external-secret", "An ExternalSecret says what to fetch and from which store, and its policies agree.",
			"add it", on(externalSecretData), on(externalSecretTarget)),
	}
}

func valueOf[T any](o *object) (*T, bool) {
	if o == nil {
		return nil, false
	}
	value, ok := o.value.(*T)
	return value, ok
}

// source returns the keys of a Secret or a ConfigMap, whichever object defines it. It is nil if none does.
func (c *check) source(kind, name string) *manifest.Keys {
	if c.index.sources == nil {
		c.index.sources = map[manifest.ID]*manifest.Keys{}
		for i := range c.index.objects {
			o := &c.index.objects[i]
			if resource, keys, found := manifest.KeysOf(o.Object); found {
				id := manifest.ID{Kind: resource.Kind, Namespace: o.namespace, Name: resource.Name}
				keys.Open = keys.Open || !o.wellFormed || c.index.sources[id] != nil
				c.index.sources[id] = &keys
			}
		}
	}
	return c.index.sources[manifest.ID{Kind: kind, Namespace: c.self.namespace, Name: name}]
}

// use is a pod's need for a Secret or a ConfigMap, or with key for one key of it.
type use struct {
	kind, name, key string
	nameAt, keyAt   *field
}

// uses calls visit for each reference that the pod cannot start without.
func (p *pod) uses(visit func(use)) {
	whole := func(kind, name string, optional *bool, at *field, nameField string, items []corev1.KeyToPath) {
		if isTrue(optional) {
			return
		}
		visit(use{kind: kind, name: name, nameAt: at.to(nameField)})
		for i, item := range items {
			visit(use{kind, name, item.Key, nil, at.to("items").item(i).to("key")})
		}
	}
	single := func(kind, name, key string, optional *bool, at *field) {
		if !isTrue(optional) {
			visit(use{kind, name, key, at.to("name"), at.to("key")})
		}
	}
	for _, one := range p.containers {
		for i, v := range one.Env {
			if v.ValueFrom == nil {
				continue
			}
			if r := v.ValueFrom.SecretKeyRef; r != nil {
				single("Secret", r.Name, r.Key, r.Optional, one.at.to("env").item(i).to("valueFrom.secretKeyRef"))
			} else if r := v.ValueFrom.ConfigMapKeyRef; r != nil {
				single("ConfigMap", r.Name, r.Key, r.Optional, one.at.to("env").item(i).to("valueFrom.configMapKeyRef"))
			}
		}
		for i, from := range one.EnvFrom {
			if r := from.SecretRef; r != nil {
				whole("Secret", r.Name, r.Optional, one.at.to("envFrom").item(i), "secretRef.name", nil)
			} else if r := from.ConfigMapRef; r != nil {
				whole("ConfigMap", r.Name, r.Optional, one.at.to("envFrom").item(i), "configMapRef.name", nil)
			}
		}
	}
	for i := range p.spec.Volumes {
		volume, at := &p.spec.Volumes[i], p.at.to("volumes").item(i)
		switch {
		case volume.Secret != nil:
			whole("Secret", volume.Secret.SecretName, volume.Secret.Optional, at.to("secret"), "secretName", volume.Secret.Items)
		case volume.ConfigMap != nil:
			whole("ConfigMap", volume.ConfigMap.Name, volume.ConfigMap.Optional, at.to("configMap"), "name",
				volume.ConfigMap.Items)
		case volume.Projected != nil:
			for j, from := range volume.Projected.Sources {
				if r := from.Secret; r != nil {
					whole("Secret", r.Name, r.Optional, at.to("projected.sources").item(j).to("secret"), "name", r.Items)
				} else if r := from.ConfigMap; r != nil {
					whole("ConfigMap", r.Name, r.Optional, at.to("projected.sources").item(j).to("configMap"), "name", r.Items)
				}
			}
		}
	}
}

func podReferences(c *check, p *pod) {
	p.uses(func(u use) {
		if u.nameAt != nil && u.name != "kube-root-ca.crt" && c.source(u.kind, u.name) == nil {
			c.undefined(u.kind, u.name, u.nameAt)
		}
	})
	for i := range p.spec.Volumes {
		if claim := p.spec.Volumes[i].PersistentVolumeClaim; claim != nil {
			c.refer("", "PersistentVolumeClaim", claim.ClaimName,
				p.at.to("volumes").item(i).to("persistentVolumeClaim.claimName"))
		}
	}
	// A cluster's priority classes are rarely a game project's to define, so there the warning would only be noise.
	if name := p.spec.PriorityClassName; name != "" && name != "system-cluster-critical" &&
		name != "system-node-critical" && !c.set.Generated {
		if _, found := c.lookup(manifest.ID{Group: "scheduling.k8s.io", Kind: "PriorityClass", Name: name}); !found {
			c.missing(c.ruleNamed(undefined), manifest.ID{Kind: "PriorityClass", Name: name}, p.at.to("priorityClassName"))
		}
	}
}

func podKeys(c *check, p *pod) {
	p.uses(func(u use) {
		if u.key == "" {
			return
		}
		if s := c.source(u.kind, u.name); s != nil && s.Lacks(u.key) {
			c.at(u.keyAt).fix(diag.Suggest(u.key, s.Names)).
				say("the %s %q has no key %q, so the pod never starts", u.kind, u.name, u.key)
		}
	})
}
