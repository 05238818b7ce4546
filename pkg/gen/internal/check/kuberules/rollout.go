package kuberules

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/check"
)

func rolloutRules() []check.Rule {
	return []check.Rule{
		check.Refusal("rollout", "Argo Rollouts would run the Rollout and its analysis, which its CRDs alone do not ensure.",
			"correct the value", check.On(rollout), check.On(analysisTemplate)),
	}
}

func rollout(c *check.Run, r *rollouts.Rollout) {
	progressDeadline(c, r.Spec.ProgressDeadlineSeconds, r.Spec.MinReadySeconds)
	if ref := r.Spec.WorkloadRef; ref != nil {
		if kinds := []string{"Deployment", "ReplicaSet", "PodTemplate"}; !slices.Contains(kinds, ref.Kind) {
			c.At(check.Root("spec.workloadRef.kind")).Fix(diag.Suggest(ref.Kind, kinds)).
				Say("a Rollout cannot take its pods from a %q", ref.Kind)
		}
		if len(r.Spec.Template.Spec.Containers) > 0 {
			c.At(check.Root("spec.template"), check.Root("spec.workloadRef")).Fix("keep one of them").
				Say("template and workloadRef cannot both be set")
		}
	}
	if s := r.Spec.Strategy.BlueGreen; s != nil {
		at := check.Root("spec.strategy.blueGreen")
		services(c, at, "activeService", s.ActiveService, "previewService", s.PreviewService)
		analysis(c, s.PrePromotionAnalysis, at.To("prePromotionAnalysis"))
		analysis(c, s.PostPromotionAnalysis, at.To("postPromotionAnalysis"))
	}
	if s := r.Spec.Strategy.Canary; s != nil {
		canary(c, s, check.Root("spec.strategy.canary"))
	}
}

func services(c *check.Run, at *check.Field, firstField, first, secondField, second string) {
	if first != "" && first == second {
		c.At(at.To(secondField), at.To(firstField)).Fix("use two Services").
			Say("%s and %s are the same", firstField, secondField)
		return
	}
	if first != "" {
		c.Refer("", "Service", first, at.To(firstField))
	}
	if second != "" {
		c.Refer("", "Service", second, at.To(secondField))
	}
}

func canary(c *check.Run, s *rollouts.CanaryStrategy, at *check.Field) {
	rollingSteps(c, at, s.MaxSurge, s.MaxUnavailable)
	services(c, at, "stableService", s.StableService, "canaryService", s.CanaryService)
	if s.Analysis != nil {
		analysis(c, &s.Analysis.RolloutAnalysis, at.To("analysis"))
	}
	routing, heaviest := s.TrafficRouting, int32(100)
	if routing != nil && routing.MaxTrafficWeight != nil {
		heaviest = *routing.MaxTrafficWeight
	}
	needsServices := routing != nil && s.PingPong == nil && routing.Plugins == nil &&
		(routing.Istio == nil || routing.Istio.DestinationRule == nil)
	if needsServices && (s.StableService == "" || s.CanaryService == "") {
		c.At(at.To("trafficRouting")).Fix("name both").Say("trafficRouting needs a stableService and a canaryService")
	}
	routed := func(used bool, at *check.Field) {
		if used && routing == nil {
			c.At(at).Fix("add trafficRouting, or remove it").Say("%s needs trafficRouting", at.Dotted)
		}
	}
	routed(s.DynamicStableScale, at.To("dynamicStableScale"))
	routed(s.ScaleDownDelaySeconds != nil, at.To("scaleDownDelaySeconds"))
	for i, step := range s.Steps {
		at := at.To("steps").Item(i)
		if step.SetWeight != nil && *step.SetWeight > heaviest {
			c.At(at.To("setWeight")).Say("setWeight is %d, but must be at most %d", *step.SetWeight, heaviest)
		}
		if step.Pause != nil && step.Pause.Duration != nil {
			if text := step.Pause.Duration.String(); strings.HasPrefix(text, "-") {
				c.At(at.To("pause.duration")).Say("a pause cannot last %s", text)
			} else if !check.Parses(strconv.Atoi)(text) {
				c.RequireFormat("duration", text, at.To("pause.duration"))
			}
		}
		routed(step.SetCanaryScale != nil, at.To("setCanaryScale"))
		routed(step.SetHeaderRoute != nil, at.To("setHeaderRoute"))
		routed(step.SetMirrorRoute != nil, at.To("setMirrorRoute"))
		analysis(c, step.Analysis, at.To("analysis"))
	}
}

// analysis checks that a Rollout gives each template's arguments a value.
func analysis(c *check.Run, a *rollouts.RolloutAnalysis, at *check.Field) {
	if a == nil {
		return
	}
	for i, ref := range a.Templates {
		if ref.ClusterScope {
			continue
		}
		at := at.To("templates").Item(i).To("templateName")
		target := c.Refer(rollouts.Group, "AnalysisTemplate", ref.TemplateName, at)
		template, ok := check.ValueOf[rollouts.AnalysisTemplate](target)
		if !ok || len(a.Templates) > 1 {
			continue // templates used together share their arguments
		}
		for _, arg := range template.Spec.Args {
			given := slices.ContainsFunc(a.Args, func(given rollouts.AnalysisRunArgument) bool { return given.Name == arg.Name })
			if !given && arg.Value == nil && arg.ValueFrom == nil {
				c.At(at).Fix("add it to args").Say("the template's argument %q has no value", arg.Name)
			}
		}
	}
}

func analysisTemplate(c *check.Run, t *rollouts.AnalysisTemplate) {
	if len(t.Spec.Metrics)+len(t.Spec.Templates) == 0 {
		c.At(check.Root("spec.metrics")).Fix("add one").Say("an analysis needs at least one metric")
	}
	for i, metric := range t.Spec.Metrics {
		at := check.Root("spec.metrics").Item(i)
		for name, text := range map[string]string{"interval": metric.Interval, "initialDelay": metric.InitialDelay} {
			if text != "" && !check.Placeholder(text) {
				c.RequireFormat("duration", text, at.To(name))
			}
		}
		if metric.Count == nil || metric.Count.Type != intstr.Int || metric.Count.IntVal < 1 {
			continue
		}
		if metric.Count.IntVal > 1 && metric.Interval == "" {
			c.At(at.To("count")).Fix("add interval").Say("a metric that is measured more than once needs an interval")
		}
		if limit := metric.FailureLimit; limit != nil && limit.IntVal > metric.Count.IntVal {
			c.At(at.To("failureLimit"), at.To("count")).
				Say("failureLimit %d is above count %d", limit.IntVal, metric.Count.IntVal)
		}
	}
}
