package status

import (
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/trial"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/shell"
)

// explainTrial says how the trial of the wanted template is going. The fleet has failed only between two attempts of
// a sync or after the last, because a retry may pass.
func (c *causes) explainTrial(w *Workload, digest string) {
	if !c.cluster.onTrial[w.Name] {
		return
	}
	job := c.snapshot.jobs[manifest.TrialJob]
	failure := condition(job, batchv1.JobFailed)
	running := job != nil && failure == nil && condition(job, batchv1.JobComplete) == nil
	config, err := kube.Get[corev1.ConfigMap](c.ctx, c.cluster.client, kube.Core("configmaps", c.cluster.Namespace),
		manifest.TrialName(w.Name))
	if err != nil && job != nil {
		w.Details = append(w.Details, "the trial's verdict could not be read: "+err.Error())
	}
	// Argo CD applies the ConfigMap with the Job, so with another template in it the Job is an earlier commit's.
	if plan, _ := manifest.ReadTrialPlan(config.Data); err != nil || plan.Template.Digest() != digest {
		return
	}
	if job != nil {
		w.Command = c.kubectl("logs", "job/"+manifest.TrialJob)
	}
	switch verdict := trial.ReadRecord(config.Data).Failure; {
	case verdict != nil && verdict.Template == digest:
		w.Failed, w.Reason = !running, "the trial of "+w.Image+" failed: "+verdict.Reason
		// Of all that can keep a build from running, only an image that cannot be pulled is the build's fault.
		w.Details = verdict.Details()
		w.untried = verdict.Lost || verdict.Blocked && !strings.Contains(verdict.Reason, "Image")
	case running:
		if obstacle := c.jobObstacle(job); obstacle != "" {
			w.Reason += "; the trial's Job cannot start: " + obstacle
			w.Details = append(w.Details, "a new commit waits for this sync, unless you run: argocd app terminate-op "+
				c.cluster.Application)
		} else {
			w.Reason += "; the trial is running"
		}
	case failure != nil:
		w.Failed, w.untried, w.Reason = true, true, "the trial's Job failed: "+c.jobFailure(job, failure)
	}
}

// jobFailure says why the trial's Job failed, where it recorded no failure of the fleet in question.
func (c *causes) jobFailure(job *batchv1.Job, failure *batchv1.JobCondition) string {
	if obstacle := c.jobObstacle(job); obstacle != "" {
		return obstacle
	}
	end := c.jobContainer(job).State.Terminated
	if end == nil {
		return failure.Message
	}
	lines := strings.Split(strings.TrimSpace(end.Message), "\n")
	last := strings.TrimPrefix(lines[len(lines)-1], "fleetgen: ")
	switch {
	case strings.HasPrefix(last, "unknown flag"), strings.HasPrefix(last, "unknown command"),
		strings.Contains(last, "too old"):
		return "the hook image " + job.Spec.Template.Spec.Containers[0].Image + " is too old; " +
			"push this release's with `make hook-image`, and set project.hookImage"
	case end.ExitCode == 1:
		return "another fleet's build failed its trial, which holds back every new build on the cluster"
	case last == "":
		return failure.Message
	}
	return last
}

// jobObstacle says why a Job's pod has not started, or is empty.
func (c *causes) jobObstacle(job *batchv1.Job) (obstacle string) {
	container := c.jobContainer(job)
	if container.State.Running != nil || container.State.Terminated != nil {
		return ""
	}
	if w := container.State.Waiting; w != nil && w.Message != "" {
		return w.Reason + ": " + w.Message
	}
	// The pod may have been refused, or be gone since the Job's deadline.
	for _, e := range c.warnings() {
		about := e.InvolvedObject
		ofPod := about.Kind == "Pod" && strings.HasPrefix(about.Name, job.Name+"-") &&
			!e.Metadata.CreationTimestamp.Before(job.CreationTimestamp.Time)
		if (ofPod || about.UID == string(job.UID) && e.Reason == "FailedCreate") && len(e.Message) > len(obstacle) {
			obstacle = e.Message // The longest message has the details.
		}
	}
	return obstacle
}

// jobContainer returns the status of a Job's one container. It is empty if there is no such pod, or none can be read.
func (c *causes) jobContainer(job *batchv1.Job) corev1.ContainerStatus {
	pods := kube.Core("pods", job.Namespace)
	pods.Labels = batchv1.ControllerUidLabel + "=" + string(job.UID)
	found, _ := kube.List[corev1.Pod](c.ctx, c.cluster.client, pods)
	if len(found) == 0 || len(found[0].Status.ContainerStatuses) == 0 {
		return corev1.ContainerStatus{}
	}
	return found[0].Status.ContainerStatuses[0]
}

func (c *causes) kubectl(args ...string) string {
	return shell.Kubectl(c.cluster.context, append([]string{"-n", c.cluster.Namespace}, args...)...)
}
