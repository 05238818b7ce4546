//go:build integration

package simulate

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// recorded is the day that the test's Prometheus holds. It ends at the launch.
const recorded = 24 * time.Hour

// metrics is a file in the OpenMetrics format.
type metrics struct{ strings.Builder }

// add writes a series with a sample each minute. A negative value leaves a gap.
func (m *metrics) add(name, labels string, at func(minute int) float64) {
	for minute := 0; minute <= int(recorded.Minutes()); minute++ {
		if value := at(minute); value >= 0 {
			fmt.Fprintf(m, "agones_%s{%s} %g %d\n", name, labels, value, launch.Add(-recorded).Unix()+int64(60*minute))
		}
	}
}

func always(value float64) func(int) float64 { return func(int) float64 { return value } }

// fleet writes one Fleet's series as the chart's ServiceMonitor would. Its servers boot in 40 s and play for 10 min.
func (m *metrics) fleet(name, place string, allocated, ready func(int) float64) {
	place = `namespace="agones-system",exported_namespace="game",` + place
	m.add("fleets_replicas_count", fmt.Sprintf(`name=%q,type="allocated",%s`, name, place), allocated)
	m.add("fleets_replicas_count", fmt.Sprintf(`name=%q,type="ready",%s`, name, place), ready)
	for state, seconds := range map[string]float64{"Starting": 4, "Scheduled": 36, "Ready": 99, "Allocated": 600} {
		labels := fmt.Sprintf(`fleet_name=%q,type=%q,%s`, name, state, place)
		// The counters start again from zero halfway, as they do when any Fleet is deleted.
		m.add("gameserver_state_duration_count", labels, func(minute int) float64 { return float64(minute % 800) })
		m.add("gameserver_state_duration_sum", labels, func(minute int) float64 { return seconds * float64(minute%800) })
	}
}

// serve starts a real Prometheus on loopback, and returns its URL.
func (m *metrics) serve(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"metrics.txt": m.String() + "# EOF\n", "prometheus.yml": ""} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	fill := exec.CommandContext(t.Context(), "promtool", "tsdb", "create-blocks-from", "openmetrics",
		"--max-block-duration=54h", "metrics.txt", "data")
	fill.Dir = dir
	if output, err := fill.CombinedOutput(); err != nil {
		t.Fatalf("promtool: %v\n%s", err, output)
	}
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	address := free.Addr().String()
	_ = free.Close()
	server := exec.CommandContext(t.Context(), "prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data",
		"--web.listen-address="+address)
	server.Dir = dir
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(100 * time.Millisecond) {
		if response, err := http.Get("http://" + address + "/-/ready"); err == nil {
			_ = response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return "http://" + address
			}
		}
	}
	t.Fatal("Prometheus did not start")
	return ""
}

func TestDemandFromARealPrometheus(t *testing.T) {
	var m metrics
	// A region's two clusters add up. One has two controllers, and the other has an hour's gap.
	m.fleet("game", `region="eu",cluster="main",pod="a"`, always(60), always(50))
	m.fleet("game", `region="eu",cluster="main",pod="b"`, always(60), always(50))
	m.fleet("game", `region="eu",cluster="second"`, func(minute int) float64 {
		return map[bool]float64{false: 40, true: -1}[minute/60 == 5]
	}, always(50))
	m.fleet("game", `cluster="us"`, always(10), func(minute int) float64 { return float64(min(minute%700, 50)) })
	m.fleet("hub", `region="ap"`, always(5), always(3))
	const hub = `name="hub",exported_namespace="game",region="ap",`
	m.add("fleet_counters", hub+`counter="seats",type="total_count"`, always(20+8*6))
	m.add("fleets_replicas_count", hub+`type="total"`, always(8))
	m.fleet("duel", `job="agones"`, always(7), always(3))
	url := m.serve(t)

	const input = `project: namespace: "game"
regions: eu: clusters: second: {}
fleets: game: autoscaler: buffer: {bufferSize: 50, maxReplicas: 500}
regions: ap: fleets: hub: {
	extends: "game", match: "1h", counters: seats: {capacity: 10, count: 6}
	autoscaler: counter: {key: "seats", bufferSize: 12, maxCapacity: 1000}
}
`
	run := func(input string, servers ...string) (map[string]Fleet, *Result, error) {
		options := Options{Prometheus: servers, Since: 7 * 24 * time.Hour, Now: launch, Tune: true, MaxWaiting: 1}
		result, findings, err := Run(t.Context(), projectWith(t, input), options)
		if result == nil {
			return nil, nil, fmt.Errorf("%v%w", findings, err)
		}
		fleets := map[string]Fleet{}
		for _, f := range result.Fleets {
			fleets[f.Region+" "+f.Name] = f
		}
		return fleets, result, nil
	}
	fleets, result, err := run(input, url)
	if err != nil {
		t.Fatal(err)
	}
	eu, us, hubFleet := fleets["eu game"], fleets["us game"], fleets["ap hub"]
	want(t, "the span", result.End.Sub(result.Start), recorded)
	want(t, "the times in eu", fmt.Sprint(eu.BootSeconds, eu.MatchSeconds), "40 600")
	want(t, "requests in eu", eu.Requests, 100*6*24)
	want(t, "eu is cheaper", eu.TunedOutcome.IdleHours < eu.IdleHours/5, true)
	want(t, "the doubt about us", strings.HasPrefix(us.Doubt, "it had no Ready server"), true)
	want(t, "the buffer in us", us.Tuned.BufferSize.String(), "50")
	want(t, "requests for seats", hubFleet.Requests, 20*24)
	want(t, "fleets with no series", fmt.Sprint(result.Unrecorded), "[ap game]")

	const duel = input + `fleets: duel: extends: "game"`
	if _, _, err := run(duel, url); err == nil || !strings.Contains(err.Error(), "--prometheus REGION=URL") {
		t.Errorf("a series that could be from any region gave %v", err)
	}
	if fleets, _, err = run(duel, "us="+url); err != nil {
		t.Fatal(err)
	}
	want(t, "requests for duel in us", fleets["us duel"].Requests, 7*6*24)
	want(t, "fleets in us", len(fleets), 2)

	_, _, err = run(bufferOfFive+"\nproject: namespace: \"other\"", url)
	want(t, "another namespace has no series", strings.Contains(fmt.Sprint(err), "has no series"), true)
	_, _, err = run(input, strings.Replace(url, "//", "//me:secret@", 1)+"/wrong")
	want(t, "a failure hides the password", err != nil && !strings.Contains(err.Error(), "secret"), true)
}
