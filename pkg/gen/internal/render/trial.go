package render

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"fleetgen/pkg/gen/api/agones"
	"fleetgen/pkg/gen/api/argocd"
	"fleetgen/pkg/gen/manifest"
	"fleetgen/pkg/gen/model"
)

const hookDeleteAnnotation = "argocd.argoproj.io/hook-delete-policy"

// trial is one server of the new build, which must become Ready before the Fleet
// is touched. It has none of the fleet's labels, so nothing sends players to it.
func (c *cluster) trial(f *model.Fleet, fleet *agones.Fleet) *manifest.Object {
	meta := c.meta(model.Metadata{Name: suffixed(f.Name, "-trial"), Annotations: f.ServerAnnotations}, f.SyncWave+model.TrialWaveOffset)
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

// suffixed appends a suffix to a name, shortening the name by a hash where the whole would not fit in a label.
func suffixed(name, suffix string) string {
	if room := validation.LabelValueMaxLength - len(suffix); len(name) > room {
		sum := sha256.Sum256([]byte(name))
		name = strings.TrimRight(name[:room-7], ".-") + "-" + hex.EncodeToString(sum[:3])
	}
	return name + suffix
}
