// Package monitoring declares the Prometheus Operator's PrometheusRule.
package monitoring

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

// The API group and version.
const (
	Group   = "monitoring.coreos.com"
	Version = Group + "/v1"
)

// PrometheusRule is a rule file, for each Prometheus whose ruleSelector matches its labels.
type PrometheusRule struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              RuleFile `json:"spec" schema:"required"`
}

// RuleFile has the format that Prometheus itself reads.
type RuleFile struct {
	Groups []RuleGroup `json:"groups,omitempty"`
}

// RuleGroup is rules that are evaluated together.
type RuleGroup struct {
	Name                    string            `json:"name" schema:"required"`
	Labels                  map[string]string `json:"labels,omitempty"`
	Interval                string            `json:"interval,omitempty"`
	QueryOffset             string            `json:"query_offset,omitempty"`
	Limit                   *int64            `json:"limit,omitempty"`
	PartialResponseStrategy string            `json:"partial_response_strategy,omitempty"`
	Rules                   []Rule            `json:"rules,omitempty"`
}

// Rule is an alert, or a recorded series.
type Rule struct {
	Alert         string             `json:"alert,omitempty"`
	Record        string             `json:"record,omitempty"`
	Expr          intstr.IntOrString `json:"expr" schema:"required"`
	For           string             `json:"for,omitempty"`
	KeepFiringFor string             `json:"keep_firing_for,omitempty"`
	Labels        map[string]string  `json:"labels,omitempty"`
	Annotations   map[string]string  `json:"annotations,omitempty"`
}
