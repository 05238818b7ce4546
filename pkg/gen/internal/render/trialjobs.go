package render

import (
	"crypto/sha256"
	"encoding/hex"
	"time"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// What the Jobs get beyond the trial's deadline.
const (
	// trialStartTime is for the steps that come before the server starts.
	trialStartTime = 10 * time.Second
	// trialCleanupTime is for the main Job to stop the server.
	trialCleanupTime = time.Minute
)

// ignoreHealthAnnotation keeps an object out of its Application's health. A sync still waits for the object.
const ignoreHealthAnnotation = "argocd.argoproj.io/ignore-healthcheck"

// trialJobs renders the two Jobs of a trial. The watch Job gives the verdict, and fails at the deadline. The main Job
// starts the server, and stops it whatever the verdict is. One Job cannot do both, since a failed step ends its pod.
//
// They are ordinary objects, not hooks, and their names follow the template. Once they are Complete, a sync that
// leaves the template alone finds nothing to run.
func (c *cluster) trialJobs(f *model.Fleet, trial *agones.Fleet) []*manifest.Object {
	steps := trialSteps{cluster: c, fleet: f, template: trial.Spec.Template.Labels[manifest.TemplateLabel]}
	// A Job's pod cannot be changed, so the ID also follows everything in the two pods.
	pods := tree.Encode([]corev1.PodTemplateSpec{steps.mainPod(), steps.watchPod()}).JSON()
	sum := sha256.Sum256(append(pods, trial.Spec.Template.Digest()...))
	steps.id = hex.EncodeToString(sum[:4])

	job := func(name string, deadline time.Duration, pod corev1.PodTemplateSpec) *manifest.Object {
		meta := c.meta(model.Metadata{
			Name:   name,
			Labels: map[string]string{manifest.TrialLabel: f.Name, manifest.TrialIDLabel: steps.id},
			// The last Jobs that passed must outlast a trial that fails, so that a revert needs no trial.
			// So Argo CD neither prunes nor judges them, and the next trial that passes deletes them.
			Annotations: map[string]string{
				argocd.SyncOptionsAnnotation:    argocd.NoPrune,
				argocd.CompareOptionsAnnotation: argocd.IgnoreExtraneous,
				ignoreHealthAnnotation:          "true",
			},
		}, f.FirstWave())
		return traced(newJob(meta, deadline, pod), jobOrigin(f, f.Source))
	}
	return []*manifest.Object{
		job(steps.mainJob(), f.TrialDeadline.Duration+trialCleanupTime, steps.mainPod()),
		job(steps.watchJob(), f.TrialDeadline.Duration+trialStartTime, steps.watchPod()),
	}
}
