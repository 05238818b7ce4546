package render

import (
	"fmt"
	"math"
	"strings"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/api/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// The phases of a sync.
const (
	preSync   = "PreSync"
	syncPhase = "Sync"
	postSync  = "PostSync"
)

// jobSlack is what a Job gets beyond its own wait: for a node, for its image, and for a
// minute of API outage at each end. The hook's verdict must come before the Job's deadline.
const jobSlack = 4 * time.Minute

// syncStep is a place in a sync. What shares one runs side by side.
type syncStep struct {
	phase string
	wave  int
}

// drainStep follows the trial where there is one, so that a broken build drains nobody.
func drainStep(f *model.Fleet) syncStep {
	if f.HasTrial() {
		return syncStep{syncPhase, f.SyncWave + model.DrainWaveOffset}
	}
	return syncStep{preSync, f.SyncWave + model.DrainWaveOffset}
}

// hooks is a fleet's drain and verify Jobs.
func (c *cluster) hooks(f *model.Fleet, fleet *agones.Fleet) (jobs []*manifest.Object) {
	if c.Project.Drains(f) {
		grace := f.Drain.GracePeriod()
		flags := []string{"--template=" + fleet.Spec.Template.Digest(), fmt.Sprintf("--grace=%ds", wholeSeconds(grace))}
		if f.Drain.Force {
			flags = append(flags, "--force")
		}
		jobs = append(jobs, c.hookJob(f, "drain", drainAccount(f), drainStep(f), grace, flags))
	}
	if c.checkVerify(f); c.Project.Verifies(f) {
		// One wave for all, so that every fleet is checked even if one fails.
		jobs = append(jobs, c.hookJob(f, "verify", manifest.VerifyAccount, syncStep{phase: postSync}, f.Verify.TimeAllowed(), verifyFlags(f.Verify)))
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

// hookJob runs once: Argo CD retries the whole sync. It is kept for a day, for its log.
func (c *cluster) hookJob(f *model.Fleet, command, account string, step syncStep, wait time.Duration, flags []string) *manifest.Object {
	pod := corev1.PodSpec{
		RestartPolicy:      corev1.RestartPolicyNever,
		ServiceAccountName: account,
		NodeSelector:       map[string]string{corev1.LabelOSStable: "linux"},
		// A cluster may have no nodes but the fleet's, and no registry but the fleet's.
		Tolerations:      f.Spec.Tolerations,
		ImagePullSecrets: f.Spec.ImagePullSecrets,
		SecurityContext: &corev1.PodSecurityContext{
			RunAsNonRoot: new(true), RunAsUser: new(int64(65532)),
			SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
		Containers: []corev1.Container{{
			Name:  command,
			Image: c.Project.HookImage,
			Args:  append([]string{"hook", command, "--namespace=" + c.Cluster.Namespace, "--fleet=" + f.Name}, flags...),
			// Left alone, fleetgen lets its heap grow past the container's limit before it collects.
			Env: []corev1.EnvVar{{Name: "GOMEMLIMIT", Value: "200MiB"}},
			Resources: corev1.ResourceRequirements{
				Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("64Mi")},
				Limits:   corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("256Mi")},
			},
			TerminationMessagePolicy: corev1.TerminationMessageFallbackToLogsOnError,
			SecurityContext: &corev1.SecurityContext{
				AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
				Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			},
		}},
	}
	return traced(&batchv1.Job{
		TypeMeta:   typeMeta("batch/v1", "Job"),
		ObjectMeta: c.hookMeta(manifest.Suffixed(f.Name, "-"+command), step, "BeforeHookCreation"),
		Spec: batchv1.JobSpec{
			BackoffLimit:            new(int32(0)),
			ActiveDeadlineSeconds:   new(jobDeadline(wait)),
			TTLSecondsAfterFinished: new(int32(24 * time.Hour / time.Second)),
			Template:                corev1.PodTemplateSpec{Spec: pod},
		},
	}, c.jobOrigin(f))
}

func (c *cluster) hookMeta(name string, step syncStep, deletePolicy string) metav1.ObjectMeta {
	meta := c.meta(model.Metadata{Name: name}, step.wave)
	meta.Annotations[argocd.HookAnnotation], meta.Annotations[hookDeleteAnnotation] = step.phase, deletePolicy
	return meta
}

func (c *cluster) jobOrigin(f *model.Fleet) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		return routes{
			{"metadata", metadataOrigin(f.Source)},
			{"spec.template.spec.containers.0.image", at(c.Project.Input, "project", "hookImage")},
			{"spec.template.spec.tolerations", at(f.Source, "pod", "tolerations")},
			{"spec.template.spec.imagePullSecrets", at(f.Source, "pod", "imagePullSecrets")},
		}.origin(f.Source)(path)
	}
}

func jobDeadline(wait time.Duration) int64 { return wholeSeconds(wait) + wholeSeconds(jobSlack) }

func wholeSeconds(d time.Duration) int64 { return int64(math.Ceil(d.Seconds())) }
