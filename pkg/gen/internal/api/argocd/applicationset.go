package argocd

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/tree"
)

// ApplicationSet makes one Application from its template for each set of generated parameters.
type ApplicationSet struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero" schema:"required"`
	Spec              ApplicationSetSpec `json:"spec" schema:"required"`
	Status            *tree.Node         `json:"status,omitempty"`
}

// ApplicationSetSpec holds the generators and the template.
type ApplicationSetSpec struct {
	GoTemplate                   bool                                      `json:"goTemplate,omitempty"`
	GoTemplateOptions            []string                                  `json:"goTemplateOptions,omitempty"`
	SyncPolicy                   *ApplicationSetSyncPolicy                 `json:"syncPolicy,omitempty"`
	Strategy                     *ApplicationSetStrategy                   `json:"strategy,omitempty"`
	PreservedFields              *ApplicationPreservedFields               `json:"preservedFields,omitempty"`
	IgnoreApplicationDifferences []ApplicationSetResourceIgnoreDifferences `json:"ignoreApplicationDifferences,omitempty"`
	ApplyNestedSelectors         bool                                      `json:"applyNestedSelectors,omitempty"`
	Generators                   []ApplicationSetGenerator                 `json:"generators" schema:"required"`
	Template                     ApplicationSetTemplate                    `json:"template" schema:"required"`
	TemplatePatch                *string                                   `json:"templatePatch,omitempty"`
}

// ApplicationSetTemplate is an Application whose strings are templates.
type ApplicationSetTemplate struct {
	ApplicationSetTemplateMeta `json:"metadata" schema:"required"`
	Spec                       ApplicationSpec `json:"spec" schema:"required"`
}

// ApplicationSetTemplateMeta is the metadata that a template may set.
type ApplicationSetTemplateMeta struct {
	Name        string            `json:"name,omitempty"`
	Namespace   string            `json:"namespace,omitempty"`
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	Finalizers  []string          `json:"finalizers,omitempty"`
}

// ApplicationSetSyncPolicy limits what the controller does to Applications and their objects.
type ApplicationSetSyncPolicy struct {
	PreserveResourcesOnDeletion bool `json:"preserveResourcesOnDeletion,omitempty"`

	ApplicationsSync string `json:"applicationsSync,omitempty" schema:"enum=create-only|create-update|create-delete|sync"`
}

// ApplicationSetStrategy orders the syncs of the Applications.
type ApplicationSetStrategy struct {
	Type          string                         `json:"type,omitempty"`
	DeletionOrder string                         `json:"deletionOrder,omitempty"`
	RollingSync   *ApplicationSetRolloutStrategy `json:"rollingSync,omitempty"`
}

// ApplicationSetRolloutStrategy syncs in steps.
type ApplicationSetRolloutStrategy struct {
	Steps []ApplicationSetRolloutStep `json:"steps,omitempty"`
}

// ApplicationSetRolloutStep picks Applications by label.
type ApplicationSetRolloutStep struct {
	MatchExpressions []ApplicationMatchExpression `json:"matchExpressions,omitempty"`
	MaxUpdate        *intstr.IntOrString          `json:"maxUpdate,omitempty"`
}

// ApplicationMatchExpression tests one label with In or NotIn.
type ApplicationMatchExpression struct {
	Key      string   `json:"key,omitempty"`
	Operator string   `json:"operator,omitempty"`
	Values   []string `json:"values,omitempty"`
}

// ApplicationPreservedFields are keys that the controller leaves alone on its Applications.
type ApplicationPreservedFields struct {
	Annotations []string `json:"annotations,omitempty"`
	Labels      []string `json:"labels,omitempty"`
}

// ApplicationSetResourceIgnoreDifferences are fields that the controller leaves alone on its Applications.
type ApplicationSetResourceIgnoreDifferences struct {
	Name              string   `json:"name,omitempty"`
	JSONPointers      []string `json:"jsonPointers,omitempty"`
	JQPathExpressions []string `json:"jqPathExpressions,omitempty"`
}
