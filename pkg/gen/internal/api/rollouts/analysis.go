package rollouts

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// AnalysisTemplate says what to measure during a release, and what counts as failure.
type AnalysisTemplate struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              AnalysisTemplateSpec `json:"spec" schema:"required"`
}

// AnalysisTemplateSpec has metrics of its own, or of other templates.
type AnalysisTemplateSpec struct {
	Args                 []Argument             `json:"args,omitempty"`
	Metrics              []Metric               `json:"metrics,omitempty"`
	Templates            []AnalysisTemplateRef  `json:"templates,omitempty"`
	DryRun               []DryRun               `json:"dryRun,omitempty"`
	MeasurementRetention []MeasurementRetention `json:"measurementRetention,omitempty"`
}

// Argument is a parameter of a template. Without a value, the Rollout must give one.
type Argument struct {
	Name      string     `json:"name" schema:"required"`
	Value     *string    `json:"value,omitempty"`
	ValueFrom *ValueFrom `json:"valueFrom,omitempty"`
}

// ValueFrom takes an argument from a Secret or from the Rollout.
type ValueFrom struct {
	SecretKeyRef *SecretKeyRef `json:"secretKeyRef,omitempty"`
	FieldRef     *FieldRef     `json:"fieldRef,omitempty"`
}

// SecretKeyRef is one key of a Secret.
type SecretKeyRef struct {
	Name string `json:"name" schema:"required"`
	Key  string `json:"key" schema:"required"`
}

// FieldRef is one field of the Rollout.
type FieldRef struct {
	FieldPath string `json:"fieldPath" schema:"required"`
}

// Metric is one repeated measurement.
type Metric struct {
	Name                    string              `json:"name" schema:"required"`
	InitialDelay            string              `json:"initialDelay,omitempty"`
	Interval                string              `json:"interval,omitempty"`
	Count                   *intstr.IntOrString `json:"count,omitempty"`
	SuccessCondition        string              `json:"successCondition,omitempty"`
	FailureCondition        string              `json:"failureCondition,omitempty"`
	FailureLimit            *intstr.IntOrString `json:"failureLimit,omitempty"`
	InconclusiveLimit       *intstr.IntOrString `json:"inconclusiveLimit,omitempty"`
	ConsecutiveErrorLimit   *intstr.IntOrString `json:"consecutiveErrorLimit,omitempty"`
	ConsecutiveSuccessLimit *intstr.IntOrString `json:"consecutiveSuccessLimit,omitempty"`
	Provider                MetricProvider      `json:"provider" schema:"required"`
}

// DryRun names metrics whose failure does not count.
type DryRun struct {
	MetricName string `json:"metricName" schema:"required"`
}

// MeasurementRetention says how many of a metric's results are kept.
type MeasurementRetention struct {
	MetricName string `json:"metricName" schema:"required"`
	Limit      int32  `json:"limit" schema:"required"`
}

// RolloutAnalysis is a Rollout's use of templates.
type RolloutAnalysis struct {
	Templates            []AnalysisTemplateRef  `json:"templates,omitempty"`
	Args                 []AnalysisRunArgument  `json:"args,omitempty"`
	DryRun               []DryRun               `json:"dryRun,omitempty"`
	MeasurementRetention []MeasurementRetention `json:"measurementRetention,omitempty"`
	AnalysisRunMetadata  *PodTemplateMetadata   `json:"analysisRunMetadata,omitempty"`
}

// RolloutAnalysisBackground runs beside the steps.
type RolloutAnalysisBackground struct {
	RolloutAnalysis `json:",inline"`
	StartingStep    *int32 `json:"startingStep,omitempty"`
}

// AnalysisTemplateRef names an AnalysisTemplate, or with ClusterScope a ClusterAnalysisTemplate.
type AnalysisTemplateRef struct {
	TemplateName string `json:"templateName,omitempty"`
	ClusterScope bool   `json:"clusterScope,omitempty"`
}

// AnalysisRunArgument is the value that a Rollout gives to a template's argument.
type AnalysisRunArgument struct {
	Name      string             `json:"name" schema:"required"`
	Value     string             `json:"value,omitempty"`
	ValueFrom *ArgumentValueFrom `json:"valueFrom,omitempty"`
}

// ArgumentValueFrom takes a value from the Rollout.
type ArgumentValueFrom struct {
	PodTemplateHashValue string    `json:"podTemplateHashValue,omitempty"`
	FieldRef             *FieldRef `json:"fieldRef,omitempty"`
}
