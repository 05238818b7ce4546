package apiserver

import (
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"fleetgen/pkg/gen/internal/agones"
)

// AllowLists sets the size of a server's lists in Agones's CRDs, as the chart's value gameservers.lists.maxItems does.
func (c CRDs) AllowLists(most int64) {
	for kind, crd := range c {
		if kind.Group != agones.Group {
			continue
		}
		c[kind] = crd.DeepCopy()
		for _, version := range c[kind].Spec.Versions {
			if version.Schema != nil && version.Schema.OpenAPIV3Schema != nil {
				allowLists(version.Schema.OpenAPIV3Schema.Properties, most)
			}
		}
	}
}

func allowLists(fields map[string]apiextensionsv1.JSONSchemaProps, most int64) {
	for name, field := range fields {
		allowLists(field.Properties, most)
		if name != "lists" || field.AdditionalProperties == nil || field.AdditionalProperties.Schema == nil {
			continue
		}
		list := field.AdditionalProperties.Schema.Properties
		if limit := list["capacity"].Maximum; limit != nil {
			*limit = float64(most)
		}
		if limit := list["values"].MaxItems; limit != nil {
			*limit = most
		}
	}
}
