package release

import (
	"math"
	"slices"
	"strconv"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
)

// This file decides the phase and wave of all that a release is made of.
//
// Argo CD starts a wave only when all of the wave before is healthy, and does not wait for a last wave that has no
// hook. It starts no new sync while one is waiting. So capacity goes where no trial can hold it back, and every wait
// for a Fleet has a limit.

// The phases of a sync.
const (
	preSync   = "PreSync"
	syncPhase = "Sync"
	postSync  = "PostSync"
)

// syncStep is a place in a sync. The objects of one step are applied side by side.
type syncStep struct {
	phase string
	wave  int
}

// trialStep is ahead of every fleet that has a trial.
func (o *Order) trialStep() syncStep { return syncStep{syncPhase, o.firstTrial} }

// drainStep follows the trial where there is one, so that a broken build drains nobody.
func drainStep(f *model.Fleet) syncStep {
	if f.HasTrial() {
		return syncStep{syncPhase, f.SyncWave + model.DrainWaveOffset}
	}
	return syncStep{preSync, f.SyncWave + model.DrainWaveOffset}
}

// drainAccountStep is ahead of the drains of some fleets. As an ordinary object, the account would come too late for a
// PreSync drain, and hang the first install.
func (c *cluster) drainAccountStep(fleets []*model.Fleet) syncStep {
	step := syncStep{preSync, c.Cluster.SyncWaves.Access}
	for _, f := range fleets {
		step.wave = min(step.wave, drainStep(f).wave-1)
	}
	return step
}

// checkStep is the same for all fleets, so that every fleet is checked even if one fails.
func checkStep() syncStep { return syncStep{phase: postSync} }

// Order is what the waves of one fleet depend on in the rest of its cluster.
type Order struct {
	folder *folder.Folder
	// onTrial lists the fleets that have a trial, and firstTrial is the earliest wave of those trials.
	onTrial    []*model.Fleet
	firstTrial int
	// lastFleet is the latest wave of any fleet.
	lastFleet int
	// waitsUpTo is the latest wave whose health a sync waits for.
	waitsUpTo int
}

// OrderOf works out the order for the cluster of a folder.
func OrderOf(of *folder.Folder) *Order {
	c := of.Cluster
	o := &Order{folder: of, firstTrial: math.MaxInt, lastFleet: math.MinInt}
	for _, f := range c.Fleets {
		o.lastFleet = max(o.lastFleet, f.SyncWave)
		if f.HasTrial() {
			o.onTrial, o.firstTrial = append(o.onTrial, f), min(o.firstTrial, f.FirstWave())
		}
	}
	o.waitsUpTo = max(o.lastFleet, math.MinInt+1) - 1
	if slices.ContainsFunc(c.Fleets, of.Project.Verifies) || slices.Contains(c.ArgoCD.SyncOptions, "PruneLast=true") {
		o.waitsUpTo = math.MaxInt
	}
	return o
}

// NoteWaits takes account of objects that may come after the fleets.
func (o *Order) NoteWaits(objects []*manifest.Object) {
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

// FleetMeta places a Fleet. A draining Fleet has nothing to try, so it goes in the trial's wave and does not wait for
// the verdict. It cannot go earlier, because Argo CD may prune the fleet's autoscaler as late as the trial's wave.
//
// A Fleet that the sync waits for is told how long it may have no server. See argo/health/fleet.lua.
func (o *Order) FleetMeta(f *model.Fleet) metav1.ObjectMeta {
	if f.State == model.Draining {
		return o.folder.Meta(f.Metadata, min(f.SyncWave, o.firstTrial))
	}
	meta := o.folder.Meta(f.Metadata, f.SyncWave)
	if f.SyncWave <= o.waitsUpTo {
		meta.Annotations[manifest.StartSecondsAnnotation] = strconv.FormatInt(wholeSeconds(startTime(f)), 10)
	}
	return meta
}

// startTime is how long a Fleet may take to get its first server. A trial has found a node and pulled the images.
func startTime(f *model.Fleet) time.Duration {
	if f.HasTrial() {
		return min(f.BootTime()+2*time.Minute, f.VerifyDeadline())
	}
	return f.VerifyDeadline()
}

// AutoscalerMeta places an autoscaler ahead of every trial. One that only asks a webhook or a Wasm module holds no
// capacity of its own, and stays with its Fleet.
func (o *Order) AutoscalerMeta(f *model.Fleet) metav1.ObjectMeta {
	wave := f.SyncWave
	if len(o.onTrial) > 0 && slices.ContainsFunc(f.Sizings(), agones.Sizing.Known) {
		wave = min(wave, o.firstTrial, o.folder.Cluster.SyncWaves.Access)
	}
	meta := o.folder.Meta(f.Autoscaler.Metadata, wave)
	if wave <= o.waitsUpTo { // The autoscaler is not healthy until its Fleet exists.
		meta.Annotations[manifest.HoldSyncAnnotation] = "false"
	}
	return meta
}

// HPAWave puts an HPA beside the last fleets, so that one with no metrics holds back nothing.
func (o *Order) HPAWave(s *model.Service) int { return max(s.SyncWave, o.lastFleet) }

// FewRetries ride out an outage of about a minute.
const FewRetries = 3

// Retries is how often a cluster's Application retries a failed sync.
//
// The retries stay on one commit. With retry.refresh, the retry of a self-heal would apply the newest commit's Fleet
// and run no hook, which lets a build past its trial. The next commit therefore waits for all retries, so they are few.
func Retries(p *model.Project, c *model.Cluster) int64 {
	if p.InstallerOf(c.Server) != nil {
		return 8 // Waves order nothing between Applications, so the first sync waits minutes for Agones's CRDs.
	}
	return FewRetries
}
