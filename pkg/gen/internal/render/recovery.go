package render

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// recoveryDeadline is short because the next attempt of the sync waits for the Job.
const recoveryDeadline = time.Minute

// recovery renders the Job that stops every trial server after a failure, and lets failed trials run again.
//
// A failed trial runs again on every second attempt. The attempt in between fails at once, so that the sizes of a
// newer commit land without waiting for a second trial deadline.
func (c *cluster) recovery() []*manifest.Object {
	if len(c.onTrial) == 0 {
		return nil
	}
	trials := "--selector=" + manifest.TrialLabel
	failedBefore := []string{"jobs", trials + "," + failedLabel, unsuccessfulJobs}
	rerun := c.kubectl("rerun", append([]string{"delete"}, failedBefore...)...)
	if c.Project.ArgoCD.Version.Has(argocd.LiveSyncOptions) {
		// This has Argo CD recreate the Job, whose log stays until then.
		recreate := argocd.SyncOptionsAnnotation + "=" + argocd.Replace + ",Force=true," + argocd.NoPrune
		rerun = c.kubectl("rerun", slices.Concat([]string{"annotate"}, failedBefore, []string{"--overwrite", recreate})...)
	}
	note := c.kubectl("note-failures", "label", "jobs", trials, unsuccessfulJobs, "--overwrite",
		failedLabel+"=true", watchingLabel+"-")

	f := c.onTrial[0]
	pod := kubectlPod(f, []corev1.Container{rerun}, note, c.stopTrials(trials))
	return append(c.syncStart(), c.afterFailure(f, manifest.RecoveryJob, pod))
}

// syncStart renders a hook that does nothing, ahead of the user's own PreSync hooks. When a retry begins by deleting an
// old hook, Argo CD reuses the last attempt's results, and fails a fix without trying it.
func (c *cluster) syncStart() []*manifest.Object {
	var waves []int
	for _, o := range c.Cluster.Objects {
		annotations := o.Source.Get("metadata", "annotations")
		if argocd.HasOption(annotations.Str(argocd.HookAnnotation), preSync) {
			wave, _ := strconv.Atoi(annotations.Str(argocd.WaveAnnotation))
			waves = append(waves, wave)
		}
	}
	if len(waves) == 0 {
		return nil
	}
	meta := c.hookMeta(manifest.SyncStartHook, syncStep{preSync, slices.Min(waves) - 1}, "HookSucceeded,HookFailed")
	hook := &corev1.ServiceAccount{TypeMeta: typeMeta("v1", "ServiceAccount"), ObjectMeta: meta}
	return []*manifest.Object{traced(hook, routes{}.origin(c.onTrial[0].Source))}
}

// resize renders the Job that gives a fixed-size fleet its size when a failed trial has kept the sync from its Fleet.
// The size cannot be applied earlier, because it is in the same object as the template.
func (c *cluster) resize(f *model.Fleet) []*manifest.Object {
	if len(c.onTrial) == 0 || f.Autoscaler != nil || f.Replicas == nil || c.mayIgnoreSize(f) {
		return nil
	}
	scale := c.kubectl("resize", "scale", fleetResource, f.Name, fmt.Sprint("--replicas=", *f.Replicas))
	return []*manifest.Object{c.afterFailure(f, manifest.Suffixed(f.Name, "-resize"), kubectlPod(f, nil, scale))}
}

// afterFailure renders a Job that runs after each failed attempt of a sync. The next sync that succeeds deletes it.
func (c *cluster) afterFailure(f *model.Fleet, name string, pod corev1.PodTemplateSpec) *manifest.Object {
	meta := c.hookMeta(name, syncStep{phase: syncFail}, "BeforeHookCreation,HookSucceeded")
	return traced(newJob(meta, recoveryDeadline, pod), jobOrigin(f, f.Source))
}

// mayIgnoreSize reports whether a rule of the user's may leave the fleet's size to something other than git.
func (c *cluster) mayIgnoreSize(f *model.Fleet) bool {
	return slices.ContainsFunc(c.Cluster.ArgoCD.IgnoreDifferences, func(rule argocd.ResourceIgnoreDifferences) bool {
		fields := strings.Join(slices.Concat(rule.JSONPointers, rule.JQPathExpressions), " ")
		return (rule.Kind == "Fleet" || rule.Kind == "*") && (rule.Name == "" || rule.Name == f.Name) &&
			(strings.Contains(fields, "replicas") || len(rule.ManagedFieldsManagers) > 0)
	})
}
