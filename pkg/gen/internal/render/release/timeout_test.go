package release

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/tree"
)

func TestWaitsOfOneWaveCountOnce(t *testing.T) {
	fleet := func(deadline time.Duration, drain *model.Drain) *model.Fleet {
		rollout := model.Rollout{Trial: true, TrialDeadline: metav1.Duration{Duration: deadline}, Drain: drain}
		return &model.Fleet{Rollout: rollout}
	}
	cluster := &model.Cluster{Fleets: []*model.Fleet{fleet(time.Minute, nil), fleet(time.Hour, &model.Drain{})}}
	// The longer trial, then the drain and the check, each with its slack.
	const want = (3600 + 240) + (120 + 240) + (300 + 240)
	order := OrderOf(&folder.Folder{Project: &model.Project{HookImage: "hook:1"}, Cluster: cluster})
	if got := waitsOf(order).total(); got != want {
		t.Errorf("the waits take %d seconds, want %d", got, want)
	}
}

func TestWaitsOfAnObject(t *testing.T) {
	type fields = map[string]any
	pause := func(duration any) fields { return fields{"pause": fields{"duration": duration}} }
	steps := []fields{pause("10m"), pause(30), pause("45"), {"pause": fields{}}}
	for want, object := range map[int64]fields{
		77:  {"kind": "Job", "spec": fields{"activeDeadlineSeconds": 77}},
		675: {"kind": "Rollout", "spec": fields{"strategy": fields{"canary": fields{"steps": steps}}}},
	} {
		if got := objectWait(tree.Encode(object)); got != want {
			t.Errorf("%v waits %d seconds, want %d", object, got, want)
		}
	}
}
