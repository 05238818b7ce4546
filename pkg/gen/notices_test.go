package gen_test

import (
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/testing/gentest"
)

func TestNotices(t *testing.T) {
	const (
		window   = `regions: eu: syncWindows: [{kind: "deny", schedule: "0 0 * * *", duration: "25h"`
		launch   = `fleets: game: autoscaler: schedules: launch: {buffer: bufferSize: 9, between: `
		running  = launch + `end: "2150-01-01T00:00:00Z"}`
		upcoming = launch + `start: "2150-01-01T00:00:00Z"}`
		buffer   = `regions: eu: fleets: game: autoscaler: buffer: {bufferSize: 4, minReplicas: 4}`
	)
	for name, c := range map[string]struct{ input, edit, want string }{
		"a window": {window + "}]", buffer, "give each window manualSync: true"},
		"a window with a way out": {
			window + ", manualSync: true}]", buffer, "push and then run `argocd app sync p-eu-main`",
		},
		"a window, and no change": {window + "}]", "", ""},
		"a window elsewhere": {
			window + "}]", `regions: us: clusters: main: server: "https://us.example.com"`, "",
		},
		"a running schedule": {running, buffer, "the schedule launch is running"},
		"a schedule to come": {upcoming, buffer, ""},
		"a ceiling that the schedule follows": {
			running, `regions: eu: fleets: game: autoscaler: buffer: maxReplicas: 30`, "",
		},
	} {
		p := gentest.New(t)
		gentest.Write(t, p, "regions/input.cue", "package regions\n"+c.input)
		gentest.Generate(t, p)
		gentest.Write(t, p, "regions/edit.cue", "package regions\n"+c.edit)
		got := ""
		for _, f := range gentest.Generate(t, p).Findings {
			if f.Rule == "sync-window" || f.Rule == "hidden-by-schedule" {
				got += f.Message + "; " + f.Remedy
			}
		}
		if !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
