package report

import (
	"fmt"
	"strings"
	"testing"

	"fleetgen/pkg/gen/status"
)

func healthy(regions, fleets int) *status.Report {
	r := &status.Report{Clusters: regions}
	for region := range regions {
		for fleet := range fleets {
			r.Fleets = append(r.Fleets, status.Workload{
				Place: status.Place{Region: fmt.Sprint("r", region), Cluster: "main"},
				Kind:  "Fleet", Name: fmt.Sprint("mode", fleet), State: status.Current, Image: "server:2",
				Builds: []status.Build{{Image: "server:2", Wanted: true, Ready: 2}, {Image: "server:1", Allocated: 1}},
			})
		}
	}
	return r
}

func statusText(t *testing.T, r *status.Report) string {
	t.Helper()
	var out strings.Builder
	if err := (Printer{Out: &out, Format: Text}).Status(r); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestALargeHealthyProjectFitsOnOneScreen(t *testing.T) {
	const want = `NAME                      BUILD           READY  ALLOCATED  REGIONS
mode0, mode1 and 28 more  server:2        18000  0          r0, r1, r2 and 297 more
mode0, mode1 and 28 more  server:1 (old)  0      9000       r0, r1, r2 and 297 more
9000 fleets and 0 services on 300 clusters: 9000 current
`
	if got := statusText(t, healthy(300, 30)); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTheWorstTroubleComesFirstAndOnce(t *testing.T) {
	r := healthy(3, 1)
	for i := range r.Fleets {
		r.Fleets[i].State, r.Fleets[i].Reason = status.Behind, "the Fleet still has server:1"
	}
	r.Fleets[0].AtCeiling, r.Fleets[2].Failed = true, true
	r.Fleets[2].Advice = status.Advice{Reason: "the trial failed", Details: []string{"a\n::error::b"}, Command: "look"}
	const want = `failed: Fleet mode0 in r2/main: the trial failed
    | a\n::error::b
    run: look
behind: Fleet mode0 in r0/main, r1/main: the Fleet still has server:1
at its ceiling: Fleet mode0 in r0/main: the autoscaler may add no more servers

NAME `
	if got := statusText(t, r); !strings.HasPrefix(got, want) {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}

func TestTroubleIsToldRegionByRegion(t *testing.T) {
	r := healthy(3, 1)
	for i := range r.Fleets {
		r.Fleets[i].Revision, r.Fleets[i].Soak = "abc", &status.Soak{New: status.Seen{Servers: 2}}
	}
	for i := range 2 {
		w := &r.Fleets[i]
		w.State, w.Trouble, w.Cause, w.Details = status.Degraded, status.NoReadyServer, "full", []string{w.Region}
	}
	r.Fleets[2].State = status.Behind
	got := statusText(t, r)
	for _, want := range []string{
		"no Ready server: Fleet mode0 in r0/main: full\n    | r0\nno Ready server: Fleet mode0 in r1/main: full\n    | r1\n",
		"revision abc: r0, r1, r2 (not confirmed)\n", "6 new servers, 0 failed; no match was seen", "2 degraded, 1 behind",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}
