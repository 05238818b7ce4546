package kuberules

import (
	"cmp"
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/check"
)

func workloadRules() []check.Rule {
	return []check.Rule{
		check.Refusal("workload",
			"A workload selects its own pods, restarts them as its kind requires, and has a strategy that can make progress.",
			"remove the field", check.OnPod(workloadPods), check.On(deployment), check.On(job), check.On(cronJob)),
	}
}

// builtinWorkload reports whether the API server itself checks the object's pod template.
func builtinWorkload(o *check.Object) bool {
	group := o.GroupKind().Group
	return group == appsv1.GroupName || group == batchv1.GroupName
}

func workloadPods(c *check.Run, p *check.Pod) {
	var selector *metav1.LabelSelector
	switch v := c.Self.Value.(type) {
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
	if policy := p.Spec.RestartPolicy; policy != "" && policy != corev1.RestartPolicyAlways {
		c.At(p.At.To("restartPolicy")).Say("the pods of a %s must restart Always", c.Self.Kind)
	}
	if p.Spec.ActiveDeadlineSeconds != nil {
		c.At(p.At.To("activeDeadlineSeconds")).Say("the pods of a %s cannot have a deadline", c.Self.Kind)
	}
	selectsOwnPods(c, selector, p)
}

func selectsOwnPods(c *check.Run, selector *metav1.LabelSelector, p *check.Pod) {
	const remedy = "give the pod template the labels that the selector asks for"
	if selector == nil || len(selector.MatchLabels)+len(selector.MatchExpressions) == 0 {
		c.At(check.Root("spec.selector")).Fix("select the pod template's labels").
			Say("a %s needs a selector that is not empty", c.Self.Kind)
		return
	}
	for key, want := range selector.MatchLabels {
		if value, ok := p.Meta.Labels[key]; !ok || value != want {
			c.At(check.Root("spec.selector.matchLabels").Key(key), p.MetaAt().To("labels").Key(key)).Fix(remedy).
				Say("the selector asks for a value of %s that the pod template does not have", key)
		}
	}
	parsed, err := metav1.LabelSelectorAsSelector(&metav1.LabelSelector{MatchExpressions: selector.MatchExpressions})
	if err == nil && !parsed.Matches(labels.Set(p.Meta.Labels)) {
		c.At(check.Root("spec.selector.matchExpressions")).Fix(remedy).
			Say("the selector does not match the pod template's labels")
	}
}

func deployment(c *check.Run, d *appsv1.Deployment) {
	if steps := d.Spec.Strategy.RollingUpdate; steps != nil {
		at := check.Root("spec.strategy.rollingUpdate")
		if d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
			c.At(at, check.Root("spec.strategy.type")).Say("a Deployment that is recreated cannot have rollingUpdate")
		}
		rollingSteps(c, at, steps.MaxSurge, steps.MaxUnavailable)
	}
	progressDeadline(c, d.Spec.ProgressDeadlineSeconds, d.Spec.MinReadySeconds)
}

func rollingSteps(c *check.Run, at *check.Field, surge, unavailable *intstr.IntOrString) {
	size := func(name string, step *intstr.IntOrString) (int64, bool) {
		if step == nil {
			return 25, true
		}
		size, share := check.StepSize(*step)
		if share {
			c.RequireFormat("share", step.StrVal, at.To(name))
		} else if size < 0 {
			c.At(at.To(name)).Fix("use 0 or more").Say("%s is negative", name)
		}
		return size, share
	}
	up, _ := size("maxSurge", surge)
	if down, share := size("maxUnavailable", unavailable); share && down > 100 {
		c.At(at.To("maxUnavailable")).Fix("use at most 100%").Say("maxUnavailable is more than all the pods")
	} else if up == 0 && down == 0 {
		c.At(at.To("maxUnavailable"), at.To("maxSurge")).Fix("raise one of them").
			Say("with maxSurge and maxUnavailable both 0, no pod could be replaced")
	}
}

func progressDeadline(c *check.Run, written *int32, minReady int32) {
	if deadline := *cmp.Or(written, new(int32(600))); deadline <= minReady {
		c.At(check.Root("spec.progressDeadlineSeconds"), check.Root("spec.minReadySeconds")).Fix("raise it").
			Say("progressDeadlineSeconds %d must be above minReadySeconds %d", deadline, minReady)
	}
}

func job(c *check.Run, j *batchv1.Job) {
	p, spec := c.Self.Pod, &j.Spec
	jobPods(c, spec, check.Root("spec"))
	if spec.CompletionMode != nil && *spec.CompletionMode == batchv1.IndexedCompletion && j.Name != "" {
		last := *cmp.Or(spec.Completions, new(int32(1))) - 1
		if host := fmt.Sprintf("%s-%d", j.Name, last); last >= 0 && !c.HasFormat("label", host) {
			c.At(check.Root("metadata.name")).Fix("use a shorter name, without dots").
				Say("the name is too long, or has a dot, to be part of the host names of an Indexed Job's pods")
		}
	}
	if check.IsTrue(spec.ManualSelector) {
		if spec.Selector == nil || len(spec.Selector.MatchLabels)+len(spec.Selector.MatchExpressions) > 0 {
			selectsOwnPods(c, spec.Selector, p)
		}
		return
	}
	const remedy = "remove it, or set manualSelector: true"
	// The uid is not known until the Job is created, so no manifest can hold the right one.
	const uid = "unknown"
	generated := labels.Set{
		"job-name": j.Name, batchv1.JobNameLabel: j.Name, "controller-uid": uid, batchv1.ControllerUidLabel: uid,
	}
	for key, want := range generated {
		if value, ok := p.Meta.Labels[key]; ok && value != want {
			c.At(p.MetaAt().To("labels").Key(key)).Fix(remedy).Say("the API server gives this label its value")
		}
	}
	selector, err := metav1.LabelSelectorAsSelector(spec.Selector)
	if spec.Selector != nil && err == nil && !selector.Matches(generated) {
		c.At(check.Root("spec.selector")).Fix(remedy).Say("the API server makes a Job's selector")
	}
}

func cronJob(c *check.Run, j *batchv1.CronJob) {
	spec, at := &j.Spec.JobTemplate.Spec, check.Root("spec.jobTemplate.spec")
	jobPods(c, spec, at)
	if spec.Selector != nil {
		c.At(at.To("selector")).Say("each Job of a CronJob gets a selector of its own")
	} else if check.IsTrue(spec.ManualSelector) {
		c.At(at.To("manualSelector")).Say("each Job of a CronJob gets a selector of its own")
	}
}

func jobPods(c *check.Run, spec *batchv1.JobSpec, at *check.Field) {
	p := c.Self.Pod
	if c.RestartPolicy(p) == corev1.RestartPolicyAlways {
		c.At(p.At.To("restartPolicy")).Fix("set it to Never or OnFailure").
			Say("the pods of a Job cannot restart Always, which is the default")
	}
	if spec.PodFailurePolicy == nil {
		return
	}
	if p.Spec.RestartPolicy != corev1.RestartPolicyNever {
		c.At(p.At.To("restartPolicy"), at.To("podFailurePolicy")).Fix("set it to Never").
			Say("a podFailurePolicy needs pods that never restart")
	}
	for i, rule := range spec.PodFailurePolicy.Rules {
		if rule.OnExitCodes == nil || rule.OnExitCodes.ContainerName == nil {
			continue
		}
		name := *rule.OnExitCodes.ContainerName
		if _, ok := p.Container(name); !ok {
			c.At(at.To("podFailurePolicy.rules").Item(i).To("onExitCodes.containerName")).
				Fix(diag.Suggest(name, p.Names(func(check.Container) bool { return true }))).
				Say("the pod has no container %q", name)
		}
	}
}
