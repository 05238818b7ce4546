package scale

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/testing/gentest"
)

// The fleet game has buffer 2, min 2 and max 20, except under these schedules.
const schedules = `fleets: game: autoscaler: schedules: {
	night: {cron: "0 0 * * *", duration: "6h", buffer: {bufferSize: 1, maxReplicas: 5}}
	evening: {cron: "0 18 * * *", duration: "4h", buffer: {bufferSize: 8, minReplicas: 10}}
}`

func at(hour int) time.Time { return time.Date(2100, time.March, 1, hour, 30, 0, 0, time.UTC) }

func project(t *testing.T, input string) *gen.Project {
	p := gentest.New(t)
	gentest.Write(t, p, "regions/x.cue", "package regions\n"+input)
	gentest.Generate(t, p)
	return p
}

func run(t *testing.T, p *gen.Project, o Options) *Result {
	t.Helper()
	if o.Fleet == "" {
		o.Fleet = "game"
	}
	result, err := Run(t.Context(), p, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func n(value int32) *int32                  { return &value }
func size(value string) *intstr.IntOrString { return new(intstr.Parse(value)) }

func TestSizesThroughTheDay(t *testing.T) {
	for name, c := range map[string]struct {
		steps []Options
		// want has the buffer, the minimum and the maximum, by the hour.
		want map[int]string
	}{
		"a raise for a while, under a schedule": {
			[]Options{{Buffer: size("15"), For: 8 * time.Hour, Now: at(19)}},
			map[int]string{19: "15 15 20", 23: "15 15 20", 25: "15 0 15", 28: "1 0 5", 36: "2 2 20", 43: "8 10 20"},
		},
		"a raise for the night is no cut for the day": {
			[]Options{{Max: n(9), For: 24 * time.Hour, Now: at(1)}}, map[int]string{1: "1 0 9", 12: "2 2 20", 26: "1 0 5"},
		},
		"a lasting raise spares a smaller schedule": {
			[]Options{{Max: n(50), Now: at(19)}}, map[int]string{19: "8 10 50", 23: "2 2 50", 25: "1 0 5"},
		},
		"a cut reaches a schedule that shares the ceiling": {
			[]Options{{Max: n(6), Now: at(12)}}, map[int]string{12: "2 2 6", 19: "6 6 6", 25: "1 0 5"},
		},
		"a lasting change is not hidden by a temporary one": {
			[]Options{{Min: n(12), Max: n(30), For: 2 * time.Hour, Now: at(10)}, {Max: n(40), Now: at(11)}},
			map[int]string{11: "2 12 40", 13: "2 2 40"},
		},
		"an ended change does not come back with the next": {
			[]Options{{Min: n(12), For: time.Hour, Now: at(8)}, {Max: n(40), For: time.Hour, Now: at(11)}},
			map[int]string{11: "2 2 40", 13: "2 2 20"},
		},
		"a share gets a minimum": {[]Options{{Buffer: size("30%"), Now: at(1)}}, map[int]string{1: "30% 1 5", 12: "2 2 20"}},
		"reset": {
			[]Options{{Max: n(40), Now: at(11)}, {Min: n(9), For: time.Hour, Now: at(11)}, {Reset: true}},
			map[int]string{11: "2 2 20"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := project(t, schedules)
			for _, o := range c.steps {
				if result := run(t, p, o); result.Findings.HasErrors() {
					t.Fatal(result.Findings)
				}
			}
			m, _, _ := p.LoadValid()
			for hour, want := range c.want {
				s, _ := m.Regions[0].Clusters[0].Fleets[0].Sizings().At(at(hour))
				if got := fmt.Sprint(s.Buffer, s.Min, s.Max); got != want {
					t.Errorf("at %d:30 the size is %s, want %s", hour, got, want)
				}
			}
		})
	}
}

func TestSaysWhatWillApply(t *testing.T) {
	o := Options{Buffer: size("15"), For: 4 * time.Hour, Now: at(19)}
	want := Size{
		Region: "eu", Cluster: "main", Was: "buffer 8, min 10, max 20 under the schedule evening",
		Now: "buffer 15, min 15, max 20 under the schedule evening", Until: at(23), Then: "buffer 2, min 2, max 20",
	}
	result := run(t, project(t, schedules), o)
	if !reflect.DeepEqual(result.Sizes[0], want) || result.Edited[0] != "regions/eu.scale.yaml" {
		t.Errorf("got %+v", result)
	}
}

func TestSaysWhenAnEarlierRaiseIsTakenBack(t *testing.T) {
	p := project(t, schedules)
	run(t, p, Options{Max: n(50), Now: at(12)})
	want := []string{
		"buffer 2, min 2, max 20 outside the schedules", "buffer 8, min 10, max 20 under the schedule evening",
	}
	if got := run(t, p, Options{Max: n(7), Now: at(1)}).Sizes[0].Lowered; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAShortChangeDoesNotEndALongerOneUnasked(t *testing.T) {
	p := project(t, "")
	run(t, p, Options{Max: n(50), For: 12 * time.Hour, Now: at(1)})
	short := Options{Buffer: size("9"), For: time.Hour, Now: at(2)}
	if got := fmt.Sprint(run(t, p, short).Findings); !strings.Contains(got, "until Mon 1 Mar 13:30 UTC") {
		t.Errorf("got %s", got)
	}
	short.Max = n(50)
	if result := run(t, p, short); len(result.Sizes) != 1 || !result.Sizes[0].Until.Equal(at(3)) {
		t.Errorf("with the number given again, got %+v", result)
	}
}

func TestAnEndedChangeBlocksNoEdit(t *testing.T) {
	p := project(t, "")
	run(t, p, Options{Buffer: size("80"), Max: n(100), For: time.Hour, Now: time.Now().Add(-2 * time.Hour)})
	for _, edit := range []string{
		`regions: eu: fleets: game: autoscaler: buffer: maxReplicas: 3`,
		`regions: eu: fleets: game: autoscaler: buffer: maxReplicas: 300`,
		`regions: eu: fleets: game: {counters: rooms: capacity: 4
			autoscaler: counter: {key: "rooms", bufferSize: 8, maxCapacity: 40}}`,
		`regions: eu: fleets: game: {autoscaler: null, replicas: 3}`,
	} {
		gentest.Write(t, p, "regions/x.cue", "package regions\n"+edit)
		for _, f := range gentest.Generate(t, p).Findings {
			if strings.Contains(f.Rule, "schedule") {
				t.Errorf("%s: %s", edit, f)
			}
		}
	}
}

func TestOtherKindsOfFleet(t *testing.T) {
	p := project(t, `fleets: game: canary: image: "r.example.com/game:2"
		fleets: rooms: {extends: "game", counters: rooms: capacity: 4
			autoscaler: counter: {key: "rooms", bufferSize: 8, maxCapacity: 40}}`)
	for want, o := range map[string]Options{
		"replicas 3": {Fleet: "game-canary", Replicas: n(3)},
		"buffer 8, min 0, max 80 of rooms (2 to 20 servers)": {Fleet: "rooms", Max: n(80)},
	} {
		if result := run(t, p, o); len(result.Sizes) != 1 || result.Sizes[0].Now != want {
			t.Errorf("got %+v %v, want %s", result.Sizes, result.Findings, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	p := project(t, `fleets: fixed: {extends: "game", autoscaler: null, replicas: 2}
		fleets: old: {extends: "game", state: "draining"}
		fleets: hooked: {extends: "game", autoscaler: webhook: url: "http://sizer.example.com"}
		regions: us: {clusters: main: server: "https://us.example.com", fleets: local: extends: "game"}`)
	for want, o := range map[string]Options{
		`no fleet "gaem"`:     {Fleet: "gaem", Max: n(5)},
		`no wave "3"`:         {Wave: new(3), Max: n(5)},
		"has no autoscaler":   {Fleet: "fixed", Max: n(5)},
		"has an autoscaler":   {Replicas: n(5)},
		"is draining":         {Fleet: "old", Max: n(5)},
		"is not active in eu": {Fleet: "old", Regions: []string{"eu"}, Max: n(5)},
		"by a webhook":        {Fleet: "hooked", Max: n(5)},
		"has a maximum of 20": {Min: n(50)},
		"regions runs local":  {Fleet: "local", Regions: []string{"eu"}, Max: n(5)},
		"would get":           {Min: n(50), Max: n(10)},
	} {
		if result := run(t, p, o); !result.Findings.HasErrors() || !strings.Contains(result.Findings[0].Message, want) {
			t.Errorf("got %v, want %q", result.Findings, want)
		}
	}
	if _, err := os.Stat(filepath.Join(p.Root, "regions/eu.scale.yaml")); err == nil {
		t.Error("a refused change was written")
	}
	for _, o := range []Options{
		{}, {Replicas: n(0)}, {Replicas: n(2), Max: n(2)}, {Replicas: n(2), For: time.Hour}, {Min: n(-1)},
		{Buffer: size("many")}, {Buffer: size("100%")}, {Max: n(2), For: -time.Hour}, {Max: n(2), Reset: true},
	} {
		if o.Validate() == nil {
			t.Errorf("%+v is valid", o)
		}
	}
}

func TestAnEditThatAnEarlierScaleOverridesIsReported(t *testing.T) {
	const fixed = `regions: eu: fleets: game: {autoscaler: null, replicas: %d}`
	const ceiling = `regions: eu: fleets: game: autoscaler: buffer: maxReplicas: %d`
	for input, o := range map[string]Options{fixed: {Replicas: n(30)}, ceiling: {Max: n(30)}} {
		p := project(t, fmt.Sprintf(input, 40))
		if findings := run(t, p, o).Findings; len(findings) > 0 {
			t.Errorf("the change itself gives %v", findings)
		}
		for size, want := range map[int]string{200: "x.cue:2", 10: "x.cue:2", 30: "[]", 40: "[]"} {
			gentest.Write(t, p, "regions/x.cue", "package regions\n"+fmt.Sprintf(input, size))
			if got := fmt.Sprint(gentest.Findings(t, p)); !strings.Contains(got, want) {
				t.Errorf("with %d in the input, got %s", size, got)
			}
		}
	}
}
