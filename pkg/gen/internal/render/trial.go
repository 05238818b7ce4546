package render

import (
	"cmp"

	"fleetgen/pkg/gen/internal/api/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

const hookDeleteAnnotation = "argocd.argoproj.io/hook-delete-policy"

// trial is one server of the new build, which must become Ready before the Fleet
// is touched. It has none of the fleet's labels, so nothing sends players to it.
func (c *cluster) trial(f *model.Fleet, fleet *agones.Fleet) *manifest.Object {
	meta := c.meta(model.Metadata{Name: manifest.TrialName(f.Name), Annotations: f.ServerAnnotations}, f.SyncWave+model.TrialWaveOffset)
	meta.Annotations[argocd.HookAnnotation] = "Sync"
	meta.Annotations[hookDeleteAnnotation] = "BeforeHookCreation,HookSucceeded"

	spec := fleet.Spec.Template.Spec
	spec.Scheduling = cmp.Or(f.Scheduling, spec.Scheduling)
	spec.Template.Labels = f.TrialPodLabels
	// The kubelet fails the pod at the deadline, and Agones then marks the server Unhealthy.
	spec.Template.Spec.ActiveDeadlineSeconds = new(wholeSeconds(f.TrialDeadline.Duration))

	server := &agones.GameServer{TypeMeta: typeMeta(agones.Version, "GameServer"), ObjectMeta: meta, Spec: spec}
	return traced(server, trialOrigin(f, fleet))
}
