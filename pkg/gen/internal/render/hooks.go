package render

import (
	"fmt"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

const hookDeleteAnnotation = "argocd.argoproj.io/hook-delete-policy"

// hookSlack is the time that a hook's Job gets beyond its own wait: to find a node, to pull its image, and to ride out
// a minute's outage of the API server at each end. The hook's verdict must come before the Job's deadline.
const hookSlack = 4 * time.Minute

// hook is one run of a `fleetgen hook` command.
type hook struct {
	command, account string
	step             syncStep
	// wait is the longest time that the command waits for servers.
	wait  time.Duration
	flags []string
}

// drainStep follows the trial where there is one, so that a broken build drains nobody.
func drainStep(f *model.Fleet) syncStep {
	if f.HasTrial() {
		return syncStep{syncPhase, f.SyncWave + model.DrainWaveOffset}
	}
	return syncStep{preSync, f.SyncWave + model.DrainWaveOffset}
}

// hooks renders a fleet's drain and verify Jobs.
func (c *cluster) hooks(f *model.Fleet, fleet *agones.Fleet) (jobs []*manifest.Object) {
	if c.Project.Drains(f) {
		grace := f.Drain.GracePeriod()
		flags := []string{"--template=" + fleet.Spec.Template.Digest(), fmt.Sprintf("--grace=%ds", wholeSeconds(grace))}
		if f.Drain.Force {
			flags = append(flags, "--force")
		}
		jobs = append(jobs, c.hookJob(f, hook{"drain", drainAccount(f), drainStep(f), grace, flags}))
	}
	c.checkVerify(f)
	if c.Project.Verifies(f) {
		// All checks share one wave, so that every fleet is checked even if one fails.
		step := syncStep{phase: postSync}
		check := hook{"verify", manifest.VerifyAccount, step, f.Verify.TimeAllowed(), verifyFlags(f.Verify)}
		jobs = append(jobs, c.hookJob(f, check))
	}
	return jobs
}

func verifyFlags(v model.Verify) []string {
	flags := []string{fmt.Sprintf("--deadline=%ds", wholeSeconds(v.TimeAllowed()))}
	atLeast := func(flag string, n int64) {
		if n > 0 {
			flags = append(flags, fmt.Sprintf("--%s=%d", flag, n))
		}
	}
	floor := func(kind string, f *model.Floor) {
		if f != nil {
			flags = append(flags, "--"+kind+"="+literalArgument(f.Key))
			atLeast(kind+"-min-available", f.MinAvailable)
			atLeast(kind+"-min-count", f.MinCount)
		}
	}
	atLeast("min-ready", int64(v.MinReady))
	floor("counter", v.Counter)
	floor("list", v.List)
	return flags
}

// literalArgument keeps the kubelet from reading $(NAME) as a variable.
func literalArgument(text string) string { return strings.ReplaceAll(text, "$", "$$") }

// hookJob renders the Job of a hook. It is kept for a day, for its log.
func (c *cluster) hookJob(f *model.Fleet, h hook) *manifest.Object {
	args := append([]string{"hook", h.command, "--namespace=" + c.Cluster.Namespace, "--fleet=" + f.Name}, h.flags...)
	container := c.jobContainer(h.command, c.Project.HookImage, args)
	container.Resources = jobResources("10m", "64Mi")
	// Without this, fleetgen lets its heap grow past the container's limit before it collects garbage.
	container.Env = []corev1.EnvVar{{Name: "GOMEMLIMIT", Value: "200MiB"}}
	container.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError

	meta := c.hookMeta(manifest.Suffixed(f.Name, "-"+h.command), h.step, "BeforeHookCreation")
	job := newJob(meta, h.wait+hookSlack, jobPod(f, h.account, container))
	job.Spec.TTLSecondsAfterFinished = new(int32(24 * time.Hour / time.Second))
	return traced(job, jobOrigin(f, c.Project.Input.Get("project", "hookImage")))
}

func (c *cluster) hookMeta(name string, step syncStep, deletePolicy string) metav1.ObjectMeta {
	meta := c.meta(model.Metadata{Name: name}, step.wave)
	meta.Annotations[argocd.HookAnnotation], meta.Annotations[hookDeleteAnnotation] = step.phase, deletePolicy
	return meta
}
