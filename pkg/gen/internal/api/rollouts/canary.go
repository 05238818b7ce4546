package rollouts

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/tree"
)

// CanaryStrategy moves pods or traffic to the new version in steps.
type CanaryStrategy struct {
	CanaryService               string                     `json:"canaryService,omitempty"`
	StableService               string                     `json:"stableService,omitempty"`
	MaxSurge                    *intstr.IntOrString        `json:"maxSurge,omitempty"`
	MaxUnavailable              *intstr.IntOrString        `json:"maxUnavailable,omitempty"`
	Analysis                    *RolloutAnalysisBackground `json:"analysis,omitempty"`
	Steps                       []CanaryStep               `json:"steps,omitempty"`
	TrafficRouting              *RolloutTrafficRouting     `json:"trafficRouting,omitempty"`
	AntiAffinity                *AntiAffinity              `json:"antiAffinity,omitempty"`
	CanaryMetadata              *PodTemplateMetadata       `json:"canaryMetadata,omitempty"`
	StableMetadata              *PodTemplateMetadata       `json:"stableMetadata,omitempty"`
	ScaleDownDelaySeconds       *int32                     `json:"scaleDownDelaySeconds,omitempty"`
	ScaleDownDelayRevisionLimit *int32                     `json:"scaleDownDelayRevisionLimit,omitempty"`
	AbortScaleDownDelaySeconds  *int32                     `json:"abortScaleDownDelaySeconds,omitempty"`
	DynamicStableScale          bool                       `json:"dynamicStableScale,omitempty"`
	PingPong                    *PingPongSpec              `json:"pingPong,omitempty"`
	MinPodsPerReplicaSet        *int32                     `json:"minPodsPerReplicaSet,omitempty"`
	ReplicaProgressThreshold    *ReplicaProgressThreshold  `json:"replicaProgressThreshold,omitempty"`
}

// PingPongSpec names two Services that take turns as the stable one.
type PingPongSpec struct {
	PingService string `json:"pingService" schema:"required"`
	PongService string `json:"pongService" schema:"required"`
}

// ReplicaProgressThreshold is how much of a step must be available before the next.
type ReplicaProgressThreshold struct {
	Type  string `json:"type" schema:"required"`
	Value int32  `json:"value" schema:"required"`
}

// CanaryStep holds exactly one action.
type CanaryStep struct {
	SetWeight      *int32                 `json:"setWeight,omitempty"`
	Pause          *RolloutPause          `json:"pause,omitempty"`
	Analysis       *RolloutAnalysis       `json:"analysis,omitempty"`
	Experiment     *RolloutExperimentStep `json:"experiment,omitempty"`
	SetCanaryScale *SetCanaryScale        `json:"setCanaryScale,omitempty"`
	SetHeaderRoute *SetHeaderRoute        `json:"setHeaderRoute,omitempty"`
	SetMirrorRoute *SetMirrorRoute        `json:"setMirrorRoute,omitempty"`
	Plugin         *PluginStep            `json:"plugin,omitempty"`
}

// RolloutPause waits for a time, or without one for a promotion.
type RolloutPause struct {
	Duration *intstr.IntOrString `json:"duration,omitempty"`
}

// SetCanaryScale sizes the canary apart from its share of traffic.
type SetCanaryScale struct {
	Weight             *int32 `json:"weight,omitempty"`
	Replicas           *int32 `json:"replicas,omitempty"`
	MatchTrafficWeight bool   `json:"matchTrafficWeight,omitempty"`
}

// PluginStep runs a step plugin.
type PluginStep struct {
	Name   string     `json:"name" schema:"required"`
	Config *tree.Node `json:"config,omitempty"`
}

// RolloutExperimentStep runs versions side by side and compares them.
type RolloutExperimentStep struct {
	Templates             []RolloutExperimentTemplate                `json:"templates" schema:"required"`
	Duration              string                                     `json:"duration,omitempty"`
	Analyses              []RolloutExperimentStepAnalysisTemplateRef `json:"analyses,omitempty"`
	DryRun                []DryRun                                   `json:"dryRun,omitempty"`
	AnalysisRunMetadata   *PodTemplateMetadata                       `json:"analysisRunMetadata,omitempty"`
	ScaleDownDelaySeconds *int32                                     `json:"scaleDownDelaySeconds,omitempty"`
}

// RolloutExperimentTemplate is one version in an experiment.
type RolloutExperimentTemplate struct {
	Name     string                `json:"name" schema:"required"`
	SpecRef  string                `json:"specRef" schema:"required"`
	Replicas *int32                `json:"replicas,omitempty"`
	Weight   *int32                `json:"weight,omitempty"`
	Metadata PodTemplateMetadata   `json:"metadata,omitzero"`
	Selector *metav1.LabelSelector `json:"selector,omitempty"`
	Service  *TemplateService      `json:"service,omitempty"`
}

// TemplateService is the Service made for a version in an experiment.
type TemplateService struct {
	Name string `json:"name,omitempty"`
}

// RolloutExperimentStepAnalysisTemplateRef is one analysis in an experiment.
type RolloutExperimentStepAnalysisTemplateRef struct {
	Name                  string                `json:"name" schema:"required"`
	TemplateName          string                `json:"templateName" schema:"required"`
	ClusterScope          bool                  `json:"clusterScope,omitempty"`
	Args                  []AnalysisRunArgument `json:"args,omitempty"`
	RequiredForCompletion bool                  `json:"requiredForCompletion,omitempty"`
}
