package status

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/shell"
)

const (
	// trialLogContainer is the container of a trial's Job that records what became of the server's pod.
	trialLogContainer = "pods"
	trialLogLines     = "12"
)

// explainTrial says how the trial of the wanted template is going. The Jobs of any other template are history.
func (c *causes) explainTrial(w *Workload, digest string) {
	var failure *batchv1.JobCondition
	running := false
	for _, name := range c.cluster.trials[w.Name] {
		job := c.snapshot.jobs[name]
		failed := condition(job, batchv1.JobFailed)
		// One of the two Jobs meets the deadline, and the other then only follows it.
		if failed != nil && (failure == nil || failed.Reason == batchv1.JobReasonDeadlineExceeded) {
			failure = failed
		}
		running = running || job != nil && failed == nil && condition(job, batchv1.JobComplete) == nil
	}
	if failure == nil && !running {
		return
	}
	trial := manifest.TrialName(w.Name)
	sets := map[string]bool{}
	for _, set := range c.snapshot.sets[trial] {
		if set.Spec.Template.Labels[manifest.TemplateLabel] == digest {
			sets[set.Name] = true
		}
	}
	w.Details = live.Warnings(c.warnings(), trial, sets)
	if failure == nil {
		w.Reason += "; the trial is running"
		return
	}
	w.Failed, w.Reason = true, "the trial of "+w.Image+" failed: its server stopped, or was refused"
	if failure.Reason == batchv1.JobReasonDeadlineExceeded {
		w.Reason = "the trial of " + w.Image + " failed: no server was Ready by the deadline"
	}
	w.Details = append(c.trialLog(w.Name), w.Details...)
	w.Command = c.kubectl("logs", "-l", manifest.TrialLabel+"="+w.Name, "-c", trialLogContainer, "--tail=-1")
}

// trialLog returns the last lines that the trial recorded, without the repeats that a watch gives.
func (c *causes) trialLog(fleet string) []string {
	pods := kube.Core("pods", c.cluster.Namespace)
	pods.MetadataOnly = true
	pods.Labels = manifest.TrialLabel + "=" + fleet + "," +
		batchv1.JobNameLabel + " in (" + strings.Join(c.cluster.trials[fleet], ",") + ")"
	found, _ := kube.List[metav1.PartialObjectMetadata](c.ctx, c.cluster.client, pods)
	if len(found) == 0 {
		return nil
	}
	newest := slices.MaxFunc(found, func(a, b metav1.PartialObjectMetadata) int {
		return cmp.Compare(a.CreationTimestamp.Unix(), b.CreationTimestamp.Unix())
	})
	log, _ := c.cluster.client.Do(c.ctx, kube.Request{
		Verb: "GET", Path: pods.Path(newest.Name, "log"),
		Query: url.Values{"container": {trialLogContainer}, "tailLines": {trialLogLines}, "limitBytes": {"16384"}},
	})
	var lines []string
	for line := range strings.Lines(string(log)) {
		if line = strings.TrimSpace(line); line != "" && !slices.Contains(lines, "log: "+line) {
			lines = append(lines, "log: "+line)
		}
	}
	return lines
}

func (c *causes) kubectl(args ...string) string {
	return shell.Kubectl(c.cluster.context, append([]string{"-n", c.cluster.Namespace}, args...)...)
}
