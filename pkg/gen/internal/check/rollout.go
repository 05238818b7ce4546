package check

import (
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/rollouts"
)

func rolloutRules() []rule {
	return []rule{
		refusal("rollout", "Argo Rollouts would run the Rollout and its analysis, which its CRDs alone do not ensure.",
			"correct the value", on(rollout), on(analysisTemplate)),
	}
}

func rollout(c *check, r *rollouts.Rollout) {
	progressDeadline(c, r.Spec.ProgressDeadlineSeconds, r.Spec.MinReadySeconds)
	if ref := r.Spec.WorkloadRef; ref != nil {
		if kinds := []string{"Deployment", "ReplicaSet", "PodTemplate"}; !slices.Contains(kinds, ref.Kind) {
			c.at(root("spec.workloadRef.kind")).fix(diag.Suggest(ref.Kind, kinds)).
				say("a Rollout cannot take its pods from a %q", ref.Kind)
		}
		if len(r.Spec.Template.Spec.Containers) > 0 {
			c.at(root("spec.template"), root("spec.workloadRef")).fix("keep one of them").
				say("template and workloadRef cannot both be set")
		}
	}
	if s := r.Spec.Strategy.BlueGreen; s != nil {
		at := root("spec.strategy.blueGreen")
		services(c, at, "activeService", s.ActiveService, "previewService", s.PreviewService)
		analysis(c, s.PrePromotionAnalysis, at.to("prePromotionAnalysis"))
		analysis(c, s.PostPromotionAnalysis, at.to("postPromotionAnalysis"))
	}
	if s := r.Spec.Strategy.Canary; s != nil {
		canary(c, s, root("spec.strategy.canary"))
	}
}

func services(c *check, at *field, firstField, first, secondField, second string) {
	if first != "" && first == second {
		c.at(at.to(secondField), at.to(firstField)).fix("use two Services").
			say("%s and %s are the same", firstField, secondField)
		return
	}
	if first != "" {
		c.refer("", "Service", first, at.to(firstField))
	}
	if second != "" {
		c.refer("", "Service", second, at.to(secondField))
	}
}

func canary(c *check, s *rollouts.CanaryStrategy, at *field) {
	rollingSteps(c, at, s.MaxSurge, s.MaxUnavailable)
	services(c, at, "stableService", s.StableService, "canaryService", s.CanaryService)
	if s.Analysis != nil {
		analysis(c, &s.Analysis.RolloutAnalysis, at.to("analysis"))
	}
	routing, heaviest := s.TrafficRouting, int32(100)
	if routing != nil && routing.MaxTrafficWeight != nil {
		heaviest = *routing.MaxTrafficWeight
	}
	needsServices := routing != nil && s.PingPong == nil && routing.Plugins == nil &&
		(routing.Istio == nil || routing.Istio.DestinationRule == nil)
	if needsServices && (s.StableService == "" || s.CanaryService == "") {
		c.at(at.to("trafficRouting")).fix("name both").say("trafficRouting needs a stableService and a canaryService")
	}
	routed := func(used bool, at *field) {
		if used && routing == nil {
			c.at(at).fix("add trafficRouting, or remove it").say("%s needs trafficRouting", at.dotted)
		}
	}
	routed(s.DynamicStableScale, at.to("dynamicStableScale"))
	routed(s.ScaleDownDelaySeconds != nil, at.to("scaleDownDelaySeconds"))
	for i, step := range s.Steps {
		at := at.to("steps").item(i)
		if step.SetWeight != nil && *step.SetWeight > heaviest {
			c.at(at.to("setWeight")).say("setWeight is %d, but must be at most %d", *step.SetWeight, heaviest)
		}
		if step.Pause != nil && step.Pause.Duration != nil {
			if text := step.Pause.Duration.String(); strings.HasPrefix(text, "-") {
				c.at(at.to("pause.duration")).say("a pause cannot last %s", text)
			} else if !parses(strconv.Atoi)(text) {
				c.requireFormat("duration", text, at.to("pause.duration"))
			}
		}
		routed(step.SetCanaryScale != nil, at.to("setCanaryScale"))
		routed(step.SetHeaderRoute != nil, at.to("setHeaderRoute"))
		routed(step.SetMirrorRoute != nil, at.to("setMirrorRoute"))
		analysis(c, step.Analysis, at.to("analysis"))
	}
}

// analysis checks that a Rollout gives each template's arguments a value.
func analysis(c *check, a *rollouts.RolloutAnalysis, at *field) {
	if a == nil {
		return
	}
	for i, ref := range a.Templates {
		if ref.ClusterScope {
			continue
		}
		at := at.to("templates").item(i).to("templateName")
		target := c.refer(rollouts.Group, "AnalysisTemplate", ref.TemplateName, at)
		template, ok := valueOf[rollouts.AnalysisTemplate](target)
		if !ok || len(a.Templates) > 1 {
			continue // templates used together share their arguments
		}
		for _, arg := range template.Spec.Args {
			given := slices.ContainsFunc(a.Args, func(given rollouts.AnalysisRunArgument) bool { return given.Name == arg.Name })
			if !given && arg.Value == nil && arg.ValueFrom == nil {
				c.at(at).fix("add it to args").say("the template's argument %q has no value", arg.Name)
			}
		}
	}
}

func analysisTemplate(c *check, t *rollouts.AnalysisTemplate) {
	if len(t.Spec.Metrics)+len(t.Spec.Templates) == 0 {
		c.at(root("spec.metrics")).fix("add one").say("an analysis needs at least one metric")
	}
	for i, metric := range t.Spec.Metrics {
		at := root("spec.metrics").item(i)
		for name, text := range map[string]string{"interval": metric.Interval, "initialDelay": metric.InitialDelay} {
			if text != "" && !placeholder(text) {
				c.requireFormat("duration", text, at.to(name))
			}
		}
		if metric.Count == nil || metric.Count.Type != intstr.Int || metric.Count.IntVal < 1 {
			continue
		}
		if metric.Count.IntVal > 1 && metric.Interval == "" {
			c.at(at.to("count")).fix("add interval").say("a metric that is measured more than once needs an interval")
		}
		if limit := metric.FailureLimit; limit != nil && limit.IntVal > metric.Count.IntVal {
			c.at(at.to("failureLimit"), at.to("count")).
				say("failureLimit %d is above count %d", limit.IntVal, metric.Count.IntVal)
		}
	}
}
