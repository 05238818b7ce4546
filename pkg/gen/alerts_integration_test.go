//go:build integration

package gen_test

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/testing/gentest"
)

// The fleet game has buffer 2, min 2 and max 20, except under its schedule.
const monitored = `package regions
project: monitoring: {}
fleets: game: canary: image: "r.example.com/game:2"
fleets: game: autoscaler: schedules: launch: {
	cron: "0 18 * * *", duration: "4h", buffer: {bufferSize: 10, minReplicas: 20, maxReplicas: 100}
}
fleets: old: {extends: "game", state: "draining"}
fleets: "rooms.v2": {
	extends: "game", counters: rooms: capacity: 4
	autoscaler: {schedules: null, counter: {key: "rooms", bufferSize: 8, maxCapacity: 40}}
}`

// series is a line of promtool's input. The values are one a minute.
func series(metric, labels, values string) string {
	return fmt.Sprintf("  - {series: 'agones_%s{exported_namespace=\"p-eu\",instance=\"a\",%s}', values: %q}\n",
		metric, labels, values)
}

func servers(fleet string, desired, ready, allocated int) (lines string) {
	for kind, count := range map[string]int{"desired": desired, "ready": ready, "allocated": allocated} {
		lines += series("fleets_replicas_count", fmt.Sprintf("name=%q,type=%q", fleet, kind), fmt.Sprint(count, "x30"))
	}
	return lines
}

func autoscalerGauge(metric, fleet, value string) string {
	return series("fleet_autoscalers_"+metric, fmt.Sprintf(`name="other",fleet_name=%q`, fleet), value+"x30")
}

func rooms(kind string, count int) string {
	return series("fleet_counters", fmt.Sprintf(`name="rooms.v2",counter="rooms",type=%q`, kind), fmt.Sprint(count, "x30"))
}

func crashes(fleet, values string) string {
	return series("gameservers_total", fmt.Sprintf(`fleet_name=%q,type="Unhealthy"`, fleet), values)
}

func allocations(status, values string) string {
	return fmt.Sprintf("  - {series: 'agones_gameserver_allocations_duration_seconds_count"+
		"{fleet_name=\"none\",status=%q}', values: %q}\n", status, values)
}

// Each case gives the metrics of 30 minutes, and the one alert, if any, that fires at the end.
func TestAlertsUnderPromtool(t *testing.T) {
	p := gentest.New(t)
	gentest.Write(t, p, "regions/monitored.cue", monitored)
	for _, o := range gentest.Build(t, p).Targets[0].Objects {
		if o.Kind == "PrometheusRule" {
			gentest.Write(t, p, "rules.yaml", string(o.Node.Get("spec").JSON()))
		}
	}
	healthy, limited := servers("game", 10, 2, 8), autoscalerGauge("limited", "game", "1")
	fullRooms := autoscalerGauge("limited", "rooms.v2", "1") + rooms("allocated_capacity", 40)
	const scrapedLately = "  - {series: 'up{instance=\"a\"}', values: '_x25 1x5'}\n"
	tests := "rule_files: [rules.yaml]\ntests:\n"
	for name, c := range map[string]struct{ input, alert, fleet string }{
		"healthy":                    {healthy + autoscalerGauge("able_to_scale", "game", "1"), "", ""},
		"none Ready":                 {servers("game", 10, 0, 8), "FleetHasNoReadyServer", "game"},
		"idle":                       {servers("game", 0, 0, 0), "", ""},
		"draining":                   {servers("old", 3, 0, 3) + crashes("old", "0+9x30"), "", ""},
		"a trial":                    {healthy + servers("game-trial", 1, 0, 0) + crashes("none", "0+9x30"), "", ""},
		"a name that a dot matches":  {servers("rooms-v2", 3, 0, 0), "", ""},
		"a busy canary":              {servers("game-canary", 1, 0, 1), "", ""},
		"a canary that cannot start": {servers("game-canary", 1, 0, 0), "FleetHasNoReadyServer", "game-canary"},
		"room on Allocated servers": {
			servers("rooms.v2", 10, 0, 10) + fullRooms + rooms("allocated_count", 20) + rooms("total_count", 20), "", "",
		},
		"no room": {
			servers("rooms.v2", 9, 0, 5) + rooms("allocated_capacity", 20) + rooms("allocated_count", 20),
			"FleetHasNoReadyServer", "rooms.v2",
		},
		"at the ceiling":          {servers("game", 20, 1, 19) + limited, "FleetAtCeiling", "game"},
		"at a schedule's ceiling": {servers("game", 100, 5, 95) + limited, "FleetAtCeiling", "game"},
		"at a counter's ceiling": {
			servers("rooms.v2", 10, 0, 10) + fullRooms + rooms("allocated_count", 35) + rooms("total_count", 35),
			"FleetAtCeiling", "rooms.v2",
		},
		"at a floor that is another policy's ceiling": {servers("game", 20, 17, 3) + limited, "", ""},
		"a crash loop":                     {healthy + crashes("game", "0+6x30"), "FleetServersFailing", "game"},
		"a first burst":                    {healthy + crashes("game", "_x25 40x5"), "FleetServersFailing", "game"},
		"a burst after a Fleet's deletion": {healthy + crashes("game", "90x24 40x5"), "FleetServersFailing", "game"},
		"a few crashes":                    {healthy + crashes("game", "_x25 3x5"), "", ""},
		"a lost node of a large Fleet":     {servers("game", 90, 10, 80) + crashes("game", "_x25 8x5"), "", ""},
		"old crashes":                      {healthy + crashes("game", "40x30"), "", ""},
		"old crashes, a new Prometheus":    {healthy + crashes("game", "_x25 40x5") + scrapedLately, "", ""},
		"unable to scale": {
			healthy + autoscalerGauge("able_to_scale", "game", "0"), "FleetAutoscalerCannotScale", "game",
		},
		"refusals": {
			healthy + allocations("Allocated", "0+20x30") + allocations("UnAllocated", "_x25 30x5"), "AllocationsRefused", "",
		},
		"rare refusals": {
			healthy + allocations("Allocated", "0+500x30") + allocations("UnAllocated", "0+1x30"), "", "",
		},
		"no metrics":                  {strings.ReplaceAll(healthy, "x30", "x10"), "AgonesMetricsMissing", ""},
		"metrics under another label": {strings.ReplaceAll(healthy, "exported_", ""), "AgonesMetricsMissing", ""},
	} {
		want := ""
		if c.alert != "" {
			labels := strings.TrimSuffix(fmt.Sprintf(`alertname=%q,fleet=%q`, c.alert, c.fleet), `,fleet=""`)
			want = "{labels: '{" + labels + "}', value: 1}"
		}
		tests += fmt.Sprintf(`- name: %q
  interval: 1m
  promql_expr_test:
  - {expr: 'count by (alertname, fleet) (ALERTS{alertstate="firing"})', eval_time: 30m, exp_samples: [%s]}
  input_series:
%s`, name, want, c.input)
	}
	gentest.Write(t, p, "tests.yaml", tests)
	for _, args := range [][]string{{"check", "rules", "rules.yaml"}, {"test", "rules", "tests.yaml"}} {
		promtool := exec.CommandContext(t.Context(), "promtool", args...)
		promtool.Dir = p.Root
		if output, err := promtool.CombinedOutput(); err != nil {
			t.Errorf("promtool %s: %v\n%s", args[0], err, output)
		}
	}
}
