package refrules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/secrets"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

func referenceRules() []check.Rule {
	return []check.Rule{
		check.Warning(check.UndefinedReference,
			"Whatever an object names is defined in the input. This is a warning, as the cluster may have it.",
			"define it, or make sure that the cluster has it", check.OnPod(podReferences)),
		check.Refusal(check.RenamedReference,
			"No reference keeps the old name of an object that Kustomize renames in the same build.",
			"list this field under nameReference, in a file that the kustomization names in configurations; "+
				"or do not rename the object", check.OnPod(renamedOptionals)),
		check.Warning(check.PatchReplacesList,
			"No merge patch drops containers or their fields. In a custom resource, Kustomize replaces the whole list.",
			"use a JSON patch, or images: to change an image; or repeat the whole list in the patch"),
		check.Refusal("unknown-key", "Every key that a pod reads is one that its Secret or ConfigMap has.",
			"add the key, or mark the reference optional", check.OnPod(podKeys)),
		check.Policy("allocation-policy",
			"An allocation policy for another cluster names a secret with a client certificate.",
			"name a secret that has the keys tls.crt and tls.key", check.On(allocationPolicy)),
		check.Refusal("external-secret", "An ExternalSecret says what to fetch and from which store, and its policies agree.",
			"add it", check.On(externalSecretData), check.On(externalSecretTarget)),
	}
}

func podReferences(c *check.Run, p *check.Pod) {
	p.Uses(func(u check.Use) {
		if u.NameAt != nil && u.Name != "kube-root-ca.crt" && c.Source(u.Kind, u.Name) == nil {
			c.Undefined(u.Kind, u.Name, u.NameAt)
		}
	})
	for i := range p.Spec.Volumes {
		if claim := p.Spec.Volumes[i].PersistentVolumeClaim; claim != nil {
			c.Refer("", "PersistentVolumeClaim", claim.ClaimName,
				p.At.To("volumes").Item(i).To("persistentVolumeClaim.claimName"))
		}
	}
	// A cluster's priority classes are rarely a game project's to define, so there the warning would only be noise.
	name := p.Spec.PriorityClassName
	if _, builtIn := kubeschema.SystemPriority(name); name != "" && !builtIn && !c.Set.Generated &&
		c.First(manifest.ID{Group: "scheduling.k8s.io", Kind: "PriorityClass", Name: name}) == nil {
		c.Missing(*c.Rule, manifest.ID{Kind: "PriorityClass", Name: name}, p.At.To("priorityClassName"))
	}
}

func podKeys(c *check.Run, p *check.Pod) {
	p.Uses(func(u check.Use) {
		if u.Key == "" {
			return
		}
		if s := c.Source(u.Kind, u.Name); s != nil && s.Lacks(u.Key) {
			c.At(u.KeyAt).Fix(diag.Suggest(u.Key, s.Names)).
				Say("the %s %q has no key %q, so the pod never starts", u.Kind, u.Name, u.Key)
		}
	})
}

// renamedOptionals covers the references that a pod can start without, so that their loss shows nowhere else.
func renamedOptionals(c *check.Run, p *check.Pod) {
	if len(c.NewNames()) == 0 {
		return
	}
	kinds := map[string]string{
		"configMap": "ConfigMap", "configMapRef": "ConfigMap", "configMapKeyRef": "ConfigMap",
		"secret": "Secret", "secretRef": "Secret", "secretKeyRef": "Secret", "imagePullSecrets": "Secret",
	}
	var visit func(n *tree.Node, at *check.Field, kind string)
	visit = func(n *tree.Node, at *check.Field, kind string) {
		for _, kid := range n.Children() {
			switch {
			case n.Kind == tree.List:
				visit(kid, at.Key(kid.Key), kind)
			case kind == "" || kid.Key != "name" && kid.Key != "secretName":
				visit(kid, at.Key(kid.Key), kinds[kid.Key])
			case c.Source(kind, kid.Text) == nil:
				c.ReportRenamed(manifest.ID{Kind: kind, Namespace: c.Self.CreatedIn, Name: kid.Text}, at.Key(kid.Key))
			}
		}
	}
	visit(c.Self.Node.Get(p.At.Path()...), p.At, "")
}

// allocationPolicy looks for what Agones needs only when a request fails over, which is too late to find out.
func allocationPolicy(c *check.Run, p *agones.GameServerAllocationPolicy) {
	connection, at := p.Spec.ConnectionInfo, check.Root("spec.connectionInfo.secretName")
	if len(connection.AllocationEndpoints) == 0 {
		return
	}
	switch secret := c.Source("Secret", connection.SecretName); {
	case connection.SecretName == "":
		c.At(at).Say("there is no client secret, so no allocation reaches that cluster")
	case secret == nil:
		c.Undefined("Secret", connection.SecretName, at)
	default:
		for _, key := range []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey} {
			if secret.Lacks(key) {
				c.At(at).Say("the Secret %q has no key %q, so no allocation reaches that cluster", connection.SecretName, key)
				return
			}
		}
	}
}

func externalSecretData(c *check.Run, s *secrets.ExternalSecret) {
	if len(s.Spec.Data)+len(s.Spec.DataFrom) == 0 {
		c.At(check.Root("spec.data")).Say("data or dataFrom is required")
	}
	needsStore := slices.ContainsFunc(s.Spec.Data, func(d secrets.ExternalSecretData) bool { return d.SourceRef == nil })
	for i, from := range s.Spec.DataFrom {
		needsStore = needsStore || from.SourceRef == nil
		at := check.Root("spec.dataFrom").Item(i)
		extracts, finds := from.Extract != nil, from.Find != nil
		generates := from.SourceRef != nil && from.SourceRef.GeneratorRef != nil
		switch {
		case !extracts && !finds && from.SourceRef == nil:
			c.At(at).Fix("set one of them").Say("extract, find or sourceRef is required")
		case extracts && finds, generates && (extracts || finds):
			c.At(at).Fix("give each an entry of its own").Say("an entry can have only one of extract, find and generatorRef")
		}
	}
	if needsStore && s.Spec.SecretStoreRef.Name == "" {
		c.At(check.Root("spec.secretStoreRef.name")).Say("the name of a store is required")
	}
}

func externalSecretTarget(c *check.Run, s *secrets.ExternalSecret) {
	target, at := s.Spec.Target, check.Root("spec.target")
	creation, deletion := target.CreationPolicy, target.DeletionPolicy
	if deletion == "Delete" && slices.Contains([]string{"Merge", "CreateOrMerge", "None"}, creation) ||
		deletion == "Merge" && creation == "None" {
		c.At(at.To("deletionPolicy"), at.To("creationPolicy")).Fix("use deletionPolicy: Retain, or creationPolicy: Owner").
			Say("deletionPolicy %s cannot go with creationPolicy %s", deletion, creation)
	}
	if target.Template != nil && target.Template.EngineVersion == "v1" && c.Self.APIVersion == secrets.ExternalVersion {
		c.At(at.To("template.engineVersion")).Fix("use v2, and rewrite the templates for it").
			Say("only %s has the template engine v1", secrets.ExternalBetaVersion)
	}
}
