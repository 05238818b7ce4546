package kuberules

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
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
		services(c, at, rolloutService{"activeService", s.ActiveService, s.ActiveMetadata},
			rolloutService{"previewService", s.PreviewService, s.PreviewMetadata})
		analysis(c, s.PrePromotionAnalysis, at.To("prePromotionAnalysis"), true)
		analysis(c, s.PostPromotionAnalysis, at.To("postPromotionAnalysis"), true)
		kept := *cmp.Or(r.Spec.RevisionHistoryLimit, new(int32(10)))
		if limit := s.ScaleDownDelayRevisionLimit; limit != nil && *limit > kept {
			c.At(at.To("scaleDownDelayRevisionLimit")).Say("%d is above the revisionHistoryLimit of %d", *limit, kept)
		}
	}
	if s := r.Spec.Strategy.Canary; s != nil {
		canary(c, s, check.Root("spec.strategy.canary"))
	}
}

// rolloutService is a Service that a Rollout steers, and the labels that the Rollout adds to that Service's pods.
type rolloutService struct {
	field, name string
	added       *rollouts.PodTemplateMetadata
}

func services(c *check.Run, at *check.Field, first, second rolloutService) {
	if first.name != "" && first.name == second.name {
		c.At(at.To(second.field), at.To(first.field)).Fix("use two Services").
			Say("%s and %s are the same", first.field, second.field)
		return
	}
	for _, s := range []rolloutService{first, second} {
		if s.name == "" {
			continue
		}
		service, found := check.ValueOf[corev1.Service](c.Refer("", "Service", s.name, at.To(s.field)))
		if !found || c.Self.Pod == nil {
			continue
		}
		for _, key := range check.SortedKeys(service.Spec.Selector) {
			value := service.Spec.Selector[key]
			if !hasLabel(c.Self.Pod, key, value) && (s.added == nil || s.added.Labels[key] != value) {
				c.At(at.To(s.field)).Fix("add the label to the pod template, or take it out of the Service's selector").
					Say("the Service %q selects the label %s=%s, which the Rollout's pods lack", s.name, key, value)
			}
		}
	}
}

func canary(c *check.Run, s *rollouts.CanaryStrategy, at *check.Field) {
	rollingSteps(c, at, s.MaxSurge, s.MaxUnavailable)
	services(c, at, rolloutService{"stableService", s.StableService, s.StableMetadata},
		rolloutService{"canaryService", s.CanaryService, s.CanaryMetadata})
	if p := s.PingPong; p != nil {
		services(c, at.To("pingPong"), rolloutService{field: "pingService", name: p.PingService},
			rolloutService{field: "pongService", name: p.PongService})
	}
	if s.DynamicStableScale && s.ScaleDownDelaySeconds != nil && s.TrafficRouting != nil {
		c.At(at.To("dynamicStableScale"), at.To("scaleDownDelaySeconds")).Fix("keep one of them").
			Say("dynamicStableScale cannot go with scaleDownDelaySeconds")
	}
	if s.Analysis != nil {
		analysis(c, &s.Analysis.RolloutAnalysis, at.To("analysis"), false)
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
	managed := func(route string, at *check.Field) {
		routed(true, at)
		if routing != nil && !slices.Contains(routing.ManagedRoutes, rollouts.Reference{Name: route}) {
			c.At(at.To("name")).Fix("list it there").Say("the route %q is not in trafficRouting.managedRoutes", route)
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
		if step.SetHeaderRoute != nil {
			managed(step.SetHeaderRoute.Name, at.To("setHeaderRoute"))
		}
		if step.SetMirrorRoute != nil {
			managed(step.SetMirrorRoute.Name, at.To("setMirrorRoute"))
		}
		analysis(c, step.Analysis, at.To("analysis"), true)
	}
}

// analysis checks that a Rollout gives each template's arguments a value, and that an analysis which it waits for ends.
func analysis(c *check.Run, a *rollouts.RolloutAnalysis, at *check.Field, awaited bool) {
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
		if !ok {
			continue
		}
		for _, metric := range template.Spec.Metrics {
			if awaited && metric.Interval != "" && (metric.Count == nil || metric.Count.String() == "0") {
				c.At(at).Fix("give the metric a count, or run the analysis in the background").
					Say("the metric %q has an interval and no count, so this analysis would never end", metric.Name)
			}
		}
		if len(a.Templates) > 1 {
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
