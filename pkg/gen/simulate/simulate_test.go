package simulate

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/internal/testing/gentest"
)

// studio has three regions and one fleet, whose size each test adds.
const studio = `package regions
project: {name: "p", git: url: "https://git.example.com/p.git"}
regions: [Name=string]: {timeZone: *"UTC" | string, clusters: [Cluster=string]: {
	server: "https://\(Name)-\(Cluster).example.com"
	allocator: {endpoint: "\(Name)-\(Cluster).example.com:443", secret: "client"}
}}
regions: {eu: clusters: main: {}, us: clusters: main: {}, ap: clusters: main: {}}
fleets: game: {
	image: "registry.example.com/game:1"
	ports: game: containerPort: 7777
	resources: requests: {cpu: "970m", memory: "2Gi"}
	counters: rooms: capacity: 4
}
`

// launch is a Saturday at noon. The tests give their times as durations after it.
var launch = time.Date(2030, time.June, 1, 12, 0, 0, 0, time.UTC)

func projectWith(t testing.TB, input string) *gen.Project {
	t.Helper()
	return gentest.Project(t, map[string]string{"project.cue": studio, "size.cue": "package regions\n" + input + "\n"})
}

// rowsFor writes the demand for the fleet in one region, from the demand at each duration after the launch.
func rowsFor(region string, demand map[time.Duration]int) string {
	var rows strings.Builder
	for after, wanted := range demand {
		fmt.Fprintf(&rows, "%s,%s,game,%d\n", launch.Add(after).Format(time.RFC3339), region, wanted)
	}
	return rows.String()
}

// withDemand completes the options. Unless they say otherwise, a server boots in 45 s and a match lasts two hours.
func withDemand(t testing.TB, rows string, options Options) Options {
	t.Helper()
	options.DemandFile, options.Zone = filepath.Join(t.TempDir(), "demand.csv"), time.UTC
	options.Boot, options.Match = cmp.Or(options.Boot, 45*time.Second), cmp.Or(options.Match, 2*time.Hour)
	if err := os.WriteFile(options.DemandFile, []byte("time,region,fleet,demand\n"+rows), 0o600); err != nil {
		t.Fatal(err)
	}
	return options
}

// replayed returns the fleet of each region.
func replayed(t *testing.T, input, rows string, options Options) map[string]Fleet {
	t.Helper()
	result, findings, err := Run(projectWith(t, input), withDemand(t, rows, options))
	if result == nil {
		t.Fatal(findings, err)
	}
	fleets := map[string]Fleet{}
	for _, f := range result.Fleets {
		fleets[f.Region] = f
	}
	return fleets
}

func want[T comparable](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if got != wanted {
		t.Errorf("%s is %v, want %v", what, got, wanted)
	}
}

func curesOf(f Fleet) string {
	var cures []string
	for _, c := range f.Cures {
		cures = append(cures, fmt.Sprintf("%s at line %d: %s %s", c.Cause, c.Line, c.Field, c.To))
	}
	return strings.Join(cures, "; ")
}

const bufferOfFive = `fleets: game: autoscaler: buffer: {bufferSize: 5, maxReplicas: 100}`

// spike is no demand for a minute, and then 20 at once.
func spike() map[time.Duration]int {
	return map[time.Duration]int{0: 0, time.Minute: 0, 61 * time.Second: 20, 10 * time.Minute: 20}
}

func TestSteadyDemandStartsWarmAndCostsItsServers(t *testing.T) {
	input := bufferOfFive + "\n" + `project: prices: {cpuHour: 0.1, memoryGiBHour: 0.05, currency: "EUR"}`
	rows := rowsFor("eu", map[time.Duration]int{0: 10, time.Hour: 10})
	eu := replayed(t, input, rows, Options{Match: 20 * time.Minute})["eu"]
	want(t, "requests", eu.Requests, 30)
	want(t, "waited", eu.Waited, 0)
	want(t, "peak", eu.PeakServers, 15)
	want(t, "server hours", eu.ServerHours, 15)
	// Each of the 30 servers that are replaced spends 45 s starting, and so is not Ready.
	want(t, "idle hours", eu.IdleHours, 4.63)
	// With Agones's sidecar, a server requests one core and 2 GiB.
	want(t, "cost", *eu.Cost, Cost{3, "EUR"})

	reused := replayed(t, input, rows, Options{Match: 20 * time.Minute, ReuseServers: true})["eu"]
	want(t, "idle hours of reused servers", reused.IdleHours, 5)
}

func TestASpikeWaitsForOneBufferAfterAnother(t *testing.T) {
	eu := replayed(t, bufferOfFive, rowsFor("eu", spike()), Options{})["eu"]
	want(t, "requests", eu.Requests, 20)
	want(t, "waited", eu.Waited, 15)
	// The autoscaler sees five more matches at 90 s, 150 s and 210 s, and their servers are Ready 45 s later.
	want(t, "mean wait", eu.MeanWaitSeconds, 134)
	want(t, "longest wait", eu.LongestWaitSeconds, 194)
	want(t, "peak", eu.PeakServers, 25)
	want(t, "cure", curesOf(eu), "buffer at line 2: bufferSize 20")
}

func TestCures(t *testing.T) {
	ramp := map[time.Duration]int{0: 0, time.Hour: 30}
	for name, c := range map[string]struct {
		size   string
		demand map[time.Duration]int
		waited int
		cures  string
	}{
		"a low ceiling": {
			`autoscaler: buffer: {bufferSize: 5, maxReplicas: 20}`, ramp, 10, "ceiling at line 2: maxReplicas 30",
		},
		"a fixed size": {`replicas: 12`, ramp, 18, "ceiling at line 2: replicas 30"},
		"a minimum and a ceiling that have to follow the buffer": {
			`autoscaler: buffer: {bufferSize: 5, minReplicas: 5, maxReplicas: 10}`, spike(), 15,
			"buffer at line 2: bufferSize 20; buffer at line 2: minReplicas 20; ceiling at line 2: maxReplicas 20",
		},
		"a percentage": {
			`autoscaler: buffer: {bufferSize: "10%", minReplicas: 1, maxReplicas: 100}`,
			map[time.Duration]int{0: 10, 10 * time.Second: 10, 11 * time.Second: 20, time.Minute: 20}, 8,
			"buffer at line 2: bufferSize 48%",
		},
		"a percentage of nothing": {
			`autoscaler: buffer: {bufferSize: "10%", minReplicas: 1, maxReplicas: 100}`, spike(), 19,
			"buffer at line 2: bufferSize 20; buffer at line 2: minReplicas 20",
		},
		"a counter, which grows by whole servers": {
			`autoscaler: counter: {key: "rooms", bufferSize: 8, maxCapacity: 400}`, spike(), 12,
			"buffer at line 2: bufferSize 17",
		},
		"a counter's ceiling": {
			`autoscaler: counter: {key: "rooms", bufferSize: 8, maxCapacity: 22}`, ramp, 10,
			"ceiling at line 2: maxCapacity 32",
		},
	} {
		t.Run(name, func(t *testing.T) {
			eu := replayed(t, "fleets: game: "+c.size, rowsFor("eu", c.demand), Options{})["eu"]
			want(t, "waited", eu.Waited, c.waited)
			want(t, "cure", curesOf(eu), c.cures)
		})
	}
}

func TestAScheduleRunsInEachRegionsOwnZone(t *testing.T) {
	// The launch is at 21:00 in Tokyo.
	input := bufferOfFive + `
fleets: game: autoscaler: schedules: evening: buffer: {bufferSize: 12, maxReplicas: 100}
fleets: game: autoscaler: schedules: evening: {cron: "0 20 * * *", duration: "4h"}
regions: ap: timeZone: "Asia/Tokyo"`
	fleets := replayed(t, input, rowsFor("eu", spike())+rowsFor("ap", spike()), Options{})
	want(t, "waited in eu", fleets["eu"].Waited, 15)
	want(t, "waited in ap", fleets["ap"].Waited, 8)
	want(t, "cure in ap", curesOf(fleets["ap"]), "schedule at line 3: bufferSize 20")
	want(t, "schedule", fleets["ap"].Cures[0].Schedule, "evening")
}

func TestACeilingThatAScheduleFollowsHasOneCure(t *testing.T) {
	input := `fleets: game: autoscaler: buffer: {bufferSize: 5, maxReplicas: 10}
fleets: game: autoscaler: schedules: late: {cron: "40 12 * * *", duration: "4h", buffer: bufferSize: 6}`
	eu := replayed(t, input, rowsFor("eu", map[time.Duration]int{0: 0, time.Hour: 30}), Options{})["eu"]
	want(t, "cure", curesOf(eu), "ceiling at line 2: maxReplicas 30")
}

func TestAWebhookIsNotGuessed(t *testing.T) {
	input := bufferOfFive + `
regions: eu: fleets: game: autoscaler: webhook: url: "http://sizer.example.com/scale"
regions: us: fleets: game: autoscaler: schedules: monday: {
	cron: "0 0 * * 1", duration: "1h", webhook: url: "http://sizer.example.com/scale"
}`
	fleets := replayed(t, input, rowsFor("eu", spike())+rowsFor("us", spike()), Options{})
	want(t, "eu", fleets["eu"], Fleet{Region: "eu", Name: "game", NotSimulated: "a Webhook policy decides its size"})
	want(t, "waited in us, whose webhook never applies", fleets["us"].Waited, 15)
}

func TestARegionsClustersShareItsDemand(t *testing.T) {
	input := bufferOfFive + "\n" + `regions: eu: clusters: {second: {}, old: state: "draining"}`
	eu := replayed(t, input, rowsFor("eu", spike()), Options{})["eu"]
	want(t, "waited", eu.Waited, 10)
	want(t, "peak", eu.PeakServers, 30)
	want(t, "cure", curesOf(eu), "buffer at line 2: bufferSize 10")
}

func TestALostRegionsDemandFollowsItsFailover(t *testing.T) {
	rows := rowsFor("eu", map[time.Duration]int{0: 8, 5 * time.Minute: 8})
	lose := Options{Losses: []string{"eu@2030-06-01T12:01:00Z"}, Match: 1000 * time.Hour}

	fleets := replayed(t, bufferOfFive+"\n"+`regions: eu: failover: ["us", "ap"]`, rows, lose)
	want(t, "interrupted", fleets["eu"].Interrupted, 8)
	want(t, "requests in us", fleets["us"].Requests, 5)
	want(t, "requests in ap", fleets["ap"].Requests, 3)
	want(t, "waited", fleets["us"].Waited+fleets["ap"].Waited, 0)

	fleets = replayed(t, bufferOfFive+"\n"+`regions: eu: failover: ["us"]`, rows, lose)
	want(t, "waited in us alone", fleets["us"].Waited, 3)
	want(t, "cure", curesOf(fleets["us"]), "buffer at line 2: bufferSize 8")

	eu := replayed(t, bufferOfFive, rows, lose)["eu"]
	want(t, "never served with no failover", eu.NeverServed, 8)
	want(t, "reason", eu.NoCure, "the region is lost, and no region in its failover is left to take the demand")
}

func TestRefusals(t *testing.T) {
	p := projectWith(t, bufferOfFive)
	for rows, says := range map[string]string{
		rowsFor("eu-west", spike()):                                         `there is no region "eu-west"`,
		strings.ReplaceAll(rowsFor("eu", spike()), "game", "gane"):          `region eu has no fleet "gane"`,
		rowsFor("eu", map[time.Duration]int{0: 1, 100 * 24 * time.Hour: 1}): "over 92 days",
	} {
		_, findings, err := Run(p, withDemand(t, rows, Options{}))
		if err != nil || len(findings) != 1 || !strings.Contains(findings[0].Message, says) {
			t.Errorf("got %v, %v; want one error that says %s", findings, err, says)
		}
	}
}

// BenchmarkWeek replays a week of daily peaks in which requests wait, so that each fleet needs a cure.
func BenchmarkWeek(b *testing.B) {
	for _, regions := range []int{3, 30} {
		b.Run(fmt.Sprint(regions, " regions of 10 fleets"), func(b *testing.B) {
			var input, rows strings.Builder
			input.WriteString(bufferOfFive + "\n")
			for fleet := range 10 {
				fmt.Fprintf(&input, "fleets: f%d: extends: \"game\"\n", fleet)
			}
			for region := range regions {
				fmt.Fprintf(&input, "regions: r%d: clusters: main: {}\n", region)
				for hour := range 7*24 + 1 {
					for fleet := range 10 {
						at := launch.Add(time.Duration(hour) * time.Hour).Format(time.RFC3339)
						fmt.Fprintf(&rows, "%s,r%d,f%d,%d\n", at, region, fleet, 20+(fleet+5)*max(hour%24, 24-hour%24))
					}
				}
			}
			p, options := projectWith(b, input.String()), withDemand(b, rows.String(), Options{Match: 20 * time.Minute})
			for b.Loop() {
				if result, findings, err := Run(p, options); result == nil {
					b.Fatal(findings, err)
				}
			}
		})
	}
}
