package check

import (
	"slices"

	"fleetgen/pkg/gen/internal/api/secrets"
)

func externalSecretData(c *check, s *secrets.ExternalSecret) {
	if len(s.Spec.Data)+len(s.Spec.DataFrom) == 0 {
		c.at(root("spec.data")).say("data or dataFrom is required")
	}
	needsStore := slices.ContainsFunc(s.Spec.Data, func(d secrets.ExternalSecretData) bool { return d.SourceRef == nil })
	for i, from := range s.Spec.DataFrom {
		needsStore = needsStore || from.SourceRef == nil
		at := root("spec.dataFrom").item(i)
		extracts, finds := from.Extract != nil, from.Find != nil
		generates := from.SourceRef != nil && from.SourceRef.GeneratorRef != nil
		switch {
		case !extracts && !finds && from.SourceRef == nil:
			c.at(at).fix("set one of them").say("extract, find or sourceRef is required")
		case extracts && finds, generates && (extracts || finds):
			c.at(at).fix("give each an entry of its own").say("an entry can have only one of extract, find and generatorRef")
		}
	}
	if needsStore && s.Spec.SecretStoreRef.Name == "" {
		c.at(root("spec.secretStoreRef.name")).say("the name of a store is required")
	}
}

func externalSecretTarget(c *check, s *secrets.ExternalSecret) {
	target, at := s.Spec.Target, root("spec.target")
	creation, deletion := target.CreationPolicy, target.DeletionPolicy
	if deletion == "Delete" && slices.Contains([]string{"Merge", "CreateOrMerge", "None"}, creation) ||
		deletion == "Merge" && creation == "None" {
		c.at(at.to("deletionPolicy"), at.to("creationPolicy")).fix("use deletionPolicy: Retain, or creationPolicy: Owner").
			say("deletionPolicy %s cannot go with creationPolicy %s", deletion, creation)
	}
	if target.Template != nil && target.Template.EngineVersion == "v1" && c.self.APIVersion == secrets.ExternalVersion {
		c.at(at.to("template.engineVersion")).fix("use v2, and rewrite the templates for it").
			say("only %s has the template engine v1", secrets.ExternalBetaVersion)
	}
}
