package refrules

import (
	"slices"

	"fleetgen/pkg/gen/internal/api/secrets"
	"fleetgen/pkg/gen/internal/check"
)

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
