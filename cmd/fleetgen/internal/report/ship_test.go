package report

import (
	"strings"
	"testing"
	"time"

	"fleetgen/pkg/gen/ship"
	"fleetgen/pkg/gen/status"
)

func soaking() *ship.Result {
	look := &status.Report{SoakSeconds: 70, Fleets: []status.Workload{{
		Soak: &status.Soak{New: status.Seen{Servers: 9, Matches: 4}},
	}}}
	return &ship.Result{Revision: "abc", Regions: []*ship.Region{
		{Name: "eu", Revision: "abc", State: ship.Soaking, Look: look},
		{Name: "us", Wave: 1, State: ship.Skipped, Why: "held: a | b\n::error::`c`"},
		{Name: "ap", Wave: 1, State: ship.Waiting},
	}}
}

func TestShipsProgressIsPlainLinesOrATableThatFits(t *testing.T) {
	var plain, screen strings.Builder
	for _, progress := range []*ShipProgress{
		{Out: &plain, Soak: 10 * time.Minute}, {Out: &screen, Soak: 10 * time.Minute, Width: 40, Height: 4},
	} {
		progress.Show(soaking())
		progress.Show(soaking())
	}
	const lines = "wave 0, eu: soaking 1m10s of 10m0s: 9 new servers, 0 failed; 4 matches, 0 lost\n" +
		"wave 1, us: skipped: held: a | b\\n::error::`c`\n"
	const table = "WAVE  REGION  REVISION  STATE\n0     eu      abc       soaking 1m10s o\n"
	if plain.String() != lines || screen.String() != table+"\x1b[2A\x1b[J"+table {
		t.Errorf("got\n%s\nand %q", &plain, &screen)
	}
}

func TestShipsMarkdownKeepsUsersTextAsText(t *testing.T) {
	r := soaking()
	r.Outcome, r.Reason, r.Regions[0].State = ship.Failed, "it failed", ship.RolledBack
	r.Cause = &status.Report{Fleets: []status.Workload{{Failed: true, Advice: status.Advice{Details: []string{"```"}}}}}
	got := shipMarkdown(r)
	for _, want := range []string{
		"`it failed; 1 region rolled back`\n", "| 1 | us | - | skipped | `` held: a \\| b\\n::error::`c` `` |\n",
		"\n````\nfailed:",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("%q is not in\n%s", want, got)
		}
	}
}
