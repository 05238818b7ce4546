package check

import (
	"cmp"
	"fmt"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"fleetgen/pkg/gen/diag"
)

func job(c *check, j *batchv1.Job) {
	p, spec := c.self.pod, &j.Spec
	jobPods(c, spec, root("spec"))
	if spec.CompletionMode != nil && *spec.CompletionMode == batchv1.IndexedCompletion && j.Name != "" {
		last := *cmp.Or(spec.Completions, new(int32(1))) - 1
		if host := fmt.Sprintf("%s-%d", j.Name, last); last >= 0 && !c.hasFormat("label", host) {
			c.at(root("metadata.name")).fix("use a shorter name, without dots").
				say("the name is too long, or has a dot, to be part of the host names of an Indexed Job's pods")
		}
	}
	if isTrue(spec.ManualSelector) {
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
		if value, ok := p.meta.Labels[key]; ok && value != want {
			c.at(p.metaAt().to("labels").key(key)).fix(remedy).say("the API server gives this label its value")
		}
	}
	selector, err := metav1.LabelSelectorAsSelector(spec.Selector)
	if spec.Selector != nil && err == nil && !selector.Matches(generated) {
		c.at(root("spec.selector")).fix(remedy).say("the API server makes a Job's selector")
	}
}

func cronJob(c *check, j *batchv1.CronJob) {
	spec, at := &j.Spec.JobTemplate.Spec, root("spec.jobTemplate.spec")
	jobPods(c, spec, at)
	if spec.Selector != nil {
		c.at(at.to("selector")).say("each Job of a CronJob gets a selector of its own")
	} else if isTrue(spec.ManualSelector) {
		c.at(at.to("manualSelector")).say("each Job of a CronJob gets a selector of its own")
	}
}

func jobPods(c *check, spec *batchv1.JobSpec, at *field) {
	p := c.self.pod
	if c.restartPolicy(p) == corev1.RestartPolicyAlways {
		c.at(p.at.to("restartPolicy")).fix("set it to Never or OnFailure").
			say("the pods of a Job cannot restart Always, which is the default")
	}
	if spec.PodFailurePolicy == nil {
		return
	}
	if p.spec.RestartPolicy != corev1.RestartPolicyNever {
		c.at(p.at.to("restartPolicy"), at.to("podFailurePolicy")).fix("set it to Never").
			say("a podFailurePolicy needs pods that never restart")
	}
	for i, rule := range spec.PodFailurePolicy.Rules {
		if rule.OnExitCodes == nil || rule.OnExitCodes.ContainerName == nil {
			continue
		}
		name := *rule.OnExitCodes.ContainerName
		if _, ok := p.container(name); !ok {
			c.at(at.to("podFailurePolicy.rules").item(i).to("onExitCodes.containerName")).
				fix(diag.Suggest(name, p.names(func(container) bool { return true }))).say("the pod has no container %q", name)
		}
	}
}
