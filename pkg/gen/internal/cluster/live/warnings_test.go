package live

import (
	"slices"
	"testing"
	"time"
)

func TestWarningsAreFoldedAndBelongToTheNewBuild(t *testing.T) {
	warning := func(kind, name string) (e Event) {
		e.InvolvedObject.Kind, e.InvolvedObject.Name, e.Reason, e.Message = kind, name, "Failed", name+"\nbroke"
		return e
	}
	got := Warnings([]Event{
		warning("Fleet", "ranked"), warning("Fleet", "casual"), warning("Pod", "ranked-old-aaaaa"),
		warning("Pod", "ranked-new-aaaaa"), warning("Pod", "ranked-new-bbbbb"),
	}, "ranked", map[string]bool{"ranked-new": true})
	want := []string{"event (2x) Pod Failed: * broke", "event (1x) Fleet Failed: ranked broke"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAMissedProbeIsNoCrash(t *testing.T) {
	for kind, want := range map[string]int{"GameServer": 1, "Pod": 0} {
		e := Event{Reason: Unhealthy, LastTimestamp: time.Unix(1e9, 0)}
		e.InvolvedObject.Kind, e.InvolvedObject.Name = kind, "ranked-new-aaaaa"
		if got := Crashes([]Event{e}, map[string]bool{"ranked-new": true}, time.Time{}); len(got) != want {
			t.Errorf("%s: got %v", kind, got)
		}
	}
}
