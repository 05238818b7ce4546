package policy_test

import (
	"slices"
	"strings"
	"testing"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/policy"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/testing/gentest"
)

const base = `package regions
project: {name: "p", git: url: "https://git.example.com/p.git"}
regions: eu: clusters: main: server: "https://eu.example.com"
fleets: game: {image: "r.example.com/game:1", ports: game: containerPort: 7777}
fleets: game: autoscaler: buffer: {bufferSize: *2 | int, maxReplicas: 10}
`

// noHookImage in an input leaves the hook image out.
const noHookImage = " // no hook image"

func load(t *testing.T, input string) *model.Project {
	t.Helper()
	if !strings.Contains(input, noHookImage) {
		input += "\n" + `project: hookImage: "r.example.com/fleetgen:1"`
	}
	m, findings, err := gentest.Project(t, map[string]string{"all.cue": base + input}).Load()
	if m == nil || !m.Input.Valid() {
		t.Fatal(findings, err)
	}
	return m
}

func rulesOf(findings diag.Findings) string {
	var ids []string
	for _, f := range findings {
		ids = append(ids, f.Rule)
	}
	return strings.Join(slices.Compact(ids), " ")
}

func TestCheck(t *testing.T) {
	const (
		us      = `regions: us: clusters: main: server: "https://us.example.com"` + "\n"
		service = `services: mm: {image: "r.example.com/mm:1", replicas: 1}` + "\n"
		sealed  = `secrets: a: sealed: encryptedData: k: "AgBl"` + "\n"
		weekend = `fleets: game: autoscaler: schedules: weekend: {cron: "0 17 * * 5", duration: "2h"}
			fleets: game: autoscaler: schedules: weekend: buffer: {bufferSize: 4, maxReplicas: 20}` + "\n"
	)
	for name, tc := range map[string]struct{ input, want string }{
		"a plain project":       {"", ""},
		"an unknown zone":       {`regions: eu: timeZone: "Europe/Dublinn"`, "region-time-zone"},
		"the machine's zone":    {`regions: eu: timeZone: "Local"`, "region-time-zone"},
		"one server, respelt":   {`regions: eu: clusters: b: server: "https://EU.example.com:443/"`, "shared-destination"},
		"a placeholder server":  {`regions: eu: clusters: b: server: "https://replace-me.invalid"`, "server-placeholder"},
		"one AppProject name":   {us + `regions: us: appProject: name: "p-eu"`, "name-clash"},
		"a service like fleet":  {`services: game: {image: "r.example.com/mm:1", replicas: 1}`, "name-clash"},
		"a service last":        {service + `services: mm: syncWave: 50`, "wave-after-fleet"},
		"a drain with no image": {`fleets: game: drain: {}` + noHookImage, "hook-image"},
		"a drain with no prune": {`fleets: game: state: "draining", project: argocd: prune: false`, "drain-without-prune"},
		"a mostly idle fleet":   {`fleets: game: autoscaler: buffer: bufferSize: 6`, "oversized-buffer"},
		"a schedule in no zone": {weekend, "schedule-in-utc"},
		"a schedule in a zone":  {weekend + `regions: eu: timeZone: "UTC"`, ""},

		"sealed for two namespaces": {us + sealed, "sealed-value-shared"},
		"sealed for two names":      {sealed + `secrets: b: sealed: encryptedData: k: "AgBl"`, "sealed-value-shared"},
		"sealed for one namespace":  {us + sealed + `project: namespace: "games"`, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			if got := rulesOf(policy.Check(load(t, tc.input))); got != tc.want {
				t.Errorf("got %q, want %q", got, tc.want)
			}
		})
	}
}

func TestWaive(t *testing.T) {
	known := []diag.Rule{
		{ID: "advice", Severity: diag.Warning},
		{ID: "house-rule", Severity: diag.Error, Policy: true},
		{ID: "refusal", Severity: diag.Error},
	}
	for waiver, want := range map[string]string{
		`rule: "advice", region: "eu"`:                       "house-rule refusal",
		`rule: "house-rule", object: "game"`:                 "advice refusal",
		`rule: "refusal", object: "Fleet/game"`:              "advice house-rule refusal waiver",
		`rule: "advise", region: "eu"`:                       "advice house-rule refusal waiver",
		`rule: "advice", region: "eu", object: "Fleet/duel"`: "advice house-rule refusal waiver-unused",
	} {
		var findings diag.Findings
		for _, rule := range known {
			f := rule.At(diag.Pos{}, "", "")
			f.Object, f.Regions = "Fleet/game", []string{"eu"}
			findings = append(findings, f)
		}
		m := load(t, `project: waivers: [{reason: "a test", `+waiver+`}]`)
		if got := rulesOf(policy.Waive(m, findings, known, known)); got != want {
			t.Errorf("%s: got %q, want %q", waiver, got, want)
		}
	}
}
