package render

import (
	"math"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// Argo CD starts a wave only when all of the wave before is healthy, and does not wait for the last wave. It starts no
// new sync while one is waiting. So this file puts capacity where no trial can hold it back, and keeps a sync from
// waiting for a Fleet, which may never become healthy.

// The phases of a sync.
const (
	preSync   = "PreSync"
	syncPhase = "Sync"
	postSync  = "PostSync"
	syncFail  = "SyncFail"
)

// syncStep is a place in a sync. The objects of one step are applied side by side.
type syncStep struct {
	phase string
	wave  int
}

// order is what the waves of one fleet depend on in the rest of its cluster.
type order struct {
	// onTrial lists the fleets that have a trial, and firstTrial is the earliest wave of those trials.
	onTrial    []*model.Fleet
	firstTrial int
	// lastFleet is the latest wave of any fleet.
	lastFleet int
	// waitsUpTo is the latest wave whose health a sync waits for.
	waitsUpTo int
}

func (r Renderer) orderOf(c *model.Cluster) order {
	o := order{firstTrial: math.MaxInt, lastFleet: math.MinInt}
	for _, f := range c.Fleets {
		o.lastFleet = max(o.lastFleet, f.SyncWave)
		if f.HasTrial() {
			o.onTrial, o.firstTrial = append(o.onTrial, f), min(o.firstTrial, f.FirstWave())
		}
	}
	o.waitsUpTo = max(o.lastFleet, math.MinInt+1) - 1
	if slices.ContainsFunc(c.Fleets, r.Project.Verifies) || slices.Contains(c.ArgoCD.SyncOptions, "PruneLast=true") {
		o.waitsUpTo = math.MaxInt
	}
	return o
}

// noteWaits takes account of objects that may come after the fleets.
func (o *order) noteWaits(objects []*manifest.Object) {
	for _, object := range objects {
		wave, _ := strconv.Atoi(object.Annotation(argocd.WaveAnnotation))
		o.waitsUpTo = max(o.waitsUpTo, wave-1)
		switch phases := object.Annotation(argocd.HookAnnotation); {
		case argocd.HasOption(phases, postSync):
			o.waitsUpTo = math.MaxInt
		case argocd.HasOption(phases, syncPhase):
			o.waitsUpTo = max(o.waitsUpTo, wave)
		}
	}
}

// fleetMeta places a Fleet. One that wants no servers has nothing to try, so it does not wait for the others' trials.
// It comes no earlier than they do, because Argo CD may prune its autoscaler as late as that.
func (c *cluster) fleetMeta(f *model.Fleet) metav1.ObjectMeta {
	if f.State == model.Draining {
		return c.meta(f.Metadata, min(f.SyncWave, c.firstTrial))
	}
	return c.unawaited(f.Metadata, f.SyncWave)
}

// autoscalerMeta places an autoscaler ahead of every trial. One that only asks a webhook or a Wasm module holds no
// capacity of its own, and stays with its Fleet.
func (c *cluster) autoscalerMeta(f *model.Fleet) metav1.ObjectMeta {
	wave := f.SyncWave
	holdsCapacity := slices.ContainsFunc(f.Autoscaler.Compiled().Leaves(), func(p agones.Policy) bool {
		return p.Webhook == nil && p.Wasm == nil
	})
	if len(c.onTrial) > 0 && holdsCapacity {
		wave = min(wave, c.firstTrial, c.Cluster.SyncWaves.Access)
	}
	return c.unawaited(f.Autoscaler.Metadata, wave)
}

// hpaWave puts an HPA beside the last fleets, so that one with no metrics holds back nothing.
func (c *cluster) hpaWave(s *model.Service) int { return max(s.SyncWave, c.lastFleet) }

// unawaited is meta for a Fleet or an autoscaler, marked so that the sync goes on whatever its health is.
func (c *cluster) unawaited(m model.Metadata, wave int) metav1.ObjectMeta {
	meta := c.meta(m, wave)
	if wave <= c.waitsUpTo {
		meta.Annotations[manifest.HoldSyncAnnotation] = "false"
	}
	return meta
}
