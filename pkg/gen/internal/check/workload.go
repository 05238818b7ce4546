package check

import (
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/api/rollouts"
)

func workloadRules() []rule {
	return []rule{
		refusal("workload",
			"A workload selects its own pods, restarts them as its kind requires, and has a strategy that can make progress.",
			"remove the field", onPod(workloadPods), on(deployment), on(job), on(cronJob)),
	}
}

// builtinWorkload reports whether the API server itself checks the object's pod template.
func (o *object) builtinWorkload() bool {
	group := o.GroupKind().Group
	return group == appsv1.GroupName || group == batchv1.GroupName
}

func workloadPods(c *check, p *pod) {
	var selector *metav1.LabelSelector
	switch v := c.self.value.(type) {
	case *appsv1.Deployment:
		selector = v.Spec.Selector
	case *appsv1.StatefulSet:
		selector = v.Spec.Selector
	case *appsv1.DaemonSet:
		selector = v.Spec.Selector
	case *appsv1.ReplicaSet:
		selector = v.Spec.Selector
	case *rollouts.Rollout:
		selector = v.Spec.Selector
	default:
		return
	}
	if policy := p.spec.RestartPolicy; policy != "" && policy != corev1.RestartPolicyAlways {
		c.at(p.at.to("restartPolicy")).say("the pods of a %s must restart Always", c.self.Kind)
	}
	if p.spec.ActiveDeadlineSeconds != nil {
		c.at(p.at.to("activeDeadlineSeconds")).say("the pods of a %s cannot have a deadline", c.self.Kind)
	}
	selectsOwnPods(c, selector, p)
}

func selectsOwnPods(c *check, selector *metav1.LabelSelector, p *pod) {
	const remedy = "give the pod template the labels that the selector asks for"
	if selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		c.at(root("spec.selector")).fix("select the pod template's labels").
			say("a %s needs a selector that is not empty", c.self.Kind)
		return
	}
	for key, want := range selector.MatchLabels {
		if value, ok := p.meta.Labels[key]; !ok || value != want {
			c.at(root("spec.selector.matchLabels").key(key), p.metaAt().to("labels").key(key)).fix(remedy).
				say("the selector asks for a value of %s that the pod template does not have", key)
		}
	}
	if len(selector.MatchExpressions) == 0 {
		return
	}
	parsed, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: selector.MatchExpressions})
	if err == nil && !parsed.Matches(labels.Set(p.meta.Labels)) {
		c.at(root("spec.selector.matchExpressions")).fix(remedy).say("the selector does not match the pod template's labels")
	}
}

func deployment(c *check, d *appsv1.Deployment) {
	if steps := d.Spec.Strategy.RollingUpdate; steps != nil {
		at := root("spec.strategy.rollingUpdate")
		if d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
			c.at(at, root("spec.strategy.type")).say("a Deployment that is recreated cannot have rollingUpdate")
		}
		rollingSteps(c, at, steps.MaxSurge, steps.MaxUnavailable)
	}
	progressDeadline(c, d.Spec.ProgressDeadlineSeconds, d.Spec.MinReadySeconds)
}

func rollingSteps(c *check, at *field, surge, unavailable *intstr.IntOrString) {
	size := func(name string, step *intstr.IntOrString) (int64, bool) {
		if step == nil {
			return 25, true
		}
		size, share := stepSize(*step)
		if share {
			c.requireFormat("share", step.StrVal, at.to(name))
		} else if size < 0 {
			c.at(at.to(name)).fix("use 0 or more").say("%s is negative", name)
		}
		return size, share
	}
	up, _ := size("maxSurge", surge)
	if down, share := size("maxUnavailable", unavailable); share && down > 100 {
		c.at(at.to("maxUnavailable")).fix("use at most 100%").say("maxUnavailable is more than all the pods")
	} else if up == 0 && down == 0 {
		c.at(at.to("maxUnavailable"), at.to("maxSurge")).fix("raise one of them").
			say("with maxSurge and maxUnavailable both 0, no pod could be replaced")
	}
}

func progressDeadline(c *check, written *int32, minReady int32) {
	deadline := int32(600)
	if written != nil {
		deadline = *written
	}
	if deadline <= minReady {
		c.at(root("spec.progressDeadlineSeconds"), root("spec.minReadySeconds")).fix("raise it").
			say("progressDeadlineSeconds %d must be above minReadySeconds %d", deadline, minReady)
	}
}
