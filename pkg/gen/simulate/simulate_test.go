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

// threeRegions has three regions and one fleet, whose size each test adds.
const threeRegions = `package regions
project: {name: "p", git: url: "https://git.example.com/p.git", hookImage: "r.example.com/fleetgen:1"}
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
	size := "package regions\n" + input + "\n"
	return gentest.Project(t, map[string]string{"project.cue": threeRegions, "size.cue": size})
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
	options.Boot, options.Match = cmp.Or(options.Boot, new(45*time.Second)), cmp.Or(options.Match, new(2*time.Hour))
	if err := os.WriteFile(options.DemandFile, []byte("time,region,fleet,demand\n"+rows), 0o600); err != nil {
		t.Fatal(err)
	}
	return options
}

// replayed returns the fleet of each region.
func replayed(t *testing.T, input, rows string, options Options) map[string]Fleet {
	t.Helper()
	result, findings, err := Run(t.Context(), projectWith(t, input), withDemand(t, rows, options))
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

const bufferOfFive = `fleets: game: autoscaler: buffer: {bufferSize: 5, maxReplicas: 100}`

// spike is no demand for a minute, and then 20 at once.
func spike() map[time.Duration]int {
	return map[time.Duration]int{0: 0, time.Minute: 0, 61 * time.Second: 20, 10 * time.Minute: 20}
}

func TestSteadyDemandStartsWarmAndCostsItsServers(t *testing.T) {
	input := bufferOfFive + "\n" + `project: prices: {cpuHour: 0.1, memoryGiBHour: 0.05, currency: "EUR"}`
	rows := rowsFor("eu", map[time.Duration]int{0: 10, time.Hour: 10})
	eu := replayed(t, input, rows, Options{Match: new(20 * time.Minute)})["eu"]
	want(t, "requests", eu.Requests, 30)
	want(t, "waited", eu.Waited, 0)
	want(t, "peak", eu.PeakServers, 15)
	want(t, "server hours", eu.ServerHours, 15)
	// Each of the 30 servers that are replaced spends 45 s starting, and so is not Ready.
	want(t, "idle hours", eu.IdleHours, 4.63)
	// With Agones's sidecar, a server requests one core and 2 GiB.
	want(t, "cost", *eu.Cost, Cost{3, "EUR"})

	reused := replayed(t, input, rows, Options{Match: new(20 * time.Minute), ReuseServers: true})["eu"]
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
	want(t, "cause", eu.Cause, Buffer)
}

func TestEachKindOfSizeMakesItsOwnRequestsWait(t *testing.T) {
	ramp := map[time.Duration]int{0: 0, time.Hour: 30}
	for size, c := range map[string]struct {
		demand map[time.Duration]int
		waited int
		cause  Cause
	}{
		`autoscaler: buffer: {bufferSize: 5, maxReplicas: 20}`: {ramp, 10, Ceiling},
		`replicas: 12`: {ramp, 18, Ceiling},
		`autoscaler: buffer: {bufferSize: 5, minReplicas: 5, maxReplicas: 10}`: {spike(), 15, Ceiling},
		`autoscaler: buffer: {bufferSize: "10%", minReplicas: 1, maxReplicas: 99}`: {
			map[time.Duration]int{0: 10, 10 * time.Second: 10, 11 * time.Second: 20, time.Minute: 20}, 8, Buffer,
		},
		`autoscaler: buffer: {bufferSize: "10%", minReplicas: 1, maxReplicas: 100}`: {spike(), 19, Buffer},
		`autoscaler: counter: {key: "rooms", bufferSize: 8, maxCapacity: 400}`:      {spike(), 12, Buffer},
		`autoscaler: counter: {key: "rooms", bufferSize: 8, maxCapacity: 22}`:       {ramp, 10, Ceiling},
	} {
		eu := replayed(t, "fleets: game: "+size, rowsFor("eu", c.demand), Options{Tune: true})["eu"]
		want(t, size+": waited", eu.Waited, c.waited)
		want(t, size+": cause", eu.Cause, c.cause)
		want(t, size+": waited once tuned", eu.TunedOutcome.Waited, 0)
	}
}

func TestAFleetsOwnTimesComeBeforeTheFlags(t *testing.T) {
	input := bufferOfFive + "\n" + `regions: us: fleets: game: {boot: "15s", match: "3h"}`
	fleets := replayed(t, input, rowsFor("eu", spike())+rowsFor("us", spike()), Options{})
	want(t, "longest wait in eu", fleets["eu"].LongestWaitSeconds, 194)
	// The autoscaler sees five more matches at 90 s, 120 s and 150 s.
	want(t, "longest wait in us", fleets["us"].LongestWaitSeconds, 104)
	want(t, "match in us", fleets["us"].MatchSeconds, 3*3600)
}

func TestAtMostFiveThousandServersStartAtOnce(t *testing.T) {
	const input = `fleets: game: autoscaler: buffer: {bufferSize: 12000, maxReplicas: 100000}`
	rows := rowsFor("eu", map[time.Duration]int{0: 0, 29 * time.Second: 0, 30 * time.Second: 24000, time.Hour: 24000})
	eu := replayed(t, input, rows, Options{})["eu"]
	want(t, "waited", eu.Waited, 12000)
	want(t, "longest wait", eu.LongestWaitSeconds, 3*45)

	// Matches this short use up servers faster than Agones starts them.
	eu = replayed(t, input, rows, Options{Match: new(time.Minute), Tune: true})["eu"]
	want(t, "reason", eu.NotTuned, "Agones starts at most 5000 servers of a Fleet at once; add a cluster")
}

func TestAScheduleRunsInEachRegionsOwnZone(t *testing.T) {
	// The launch is at 21:00 in Tokyo.
	input := bufferOfFive + `
fleets: game: autoscaler: schedules: evening: buffer: {bufferSize: 12, maxReplicas: 100}
fleets: game: autoscaler: schedules: evening: {cron: "0 20 * * *", duration: "4h"}
regions: ap: timeZone: "Asia/Tokyo"`
	fleets := replayed(t, input, rowsFor("eu", spike())+rowsFor("ap", spike()), Options{Tune: true})
	want(t, "waited in eu", fleets["eu"].Waited, 15)
	want(t, "waited in ap", fleets["ap"].Waited, 8)
	want(t, "floor of the schedule in ap", *fleets["ap"].Tuned.Schedules["evening"].MinReplicas, 20)
	want(t, "buffer outside the schedule in ap", fleets["ap"].Tuned.BufferSize.String(), "5")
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
	eu := replayed(t, input, rowsFor("eu", spike()), Options{Tune: true})["eu"]
	want(t, "waited", eu.Waited, 10)
	want(t, "peak", eu.PeakServers, 30)
	want(t, "floor of each cluster", *eu.Tuned.MinReplicas, 10)
}

func TestALostRegionsDemandFollowsItsFailover(t *testing.T) {
	rows := rowsFor("eu", map[time.Duration]int{0: 8, 5 * time.Minute: 8})
	lose := Options{Losses: []string{"eu@2030-06-01T12:01:00Z"}, Match: new(1000 * time.Hour), Tune: true}

	fleets := replayed(t, bufferOfFive+"\n"+`regions: eu: failover: ["us", "ap"]`, rows, lose)
	want(t, "interrupted", fleets["eu"].Interrupted, 8)
	want(t, "requests in us", fleets["us"].Requests, 5)
	want(t, "requests in ap", fleets["ap"].Requests, 3)
	want(t, "waited", fleets["us"].Waited+fleets["ap"].Waited, 0)

	fleets = replayed(t, bufferOfFive+"\n"+`regions: eu: failover: ["us"]`, rows, lose)
	want(t, "waited in us alone", fleets["us"].Waited, 3)
	want(t, "floor in us", *fleets["us"].Tuned.MinReplicas, 8)
	want(t, "buffer in us, whose own demand is unknown", fleets["us"].Tuned.BufferSize.String(), "5")

	eu := replayed(t, bufferOfFive, rows, lose)["eu"]
	want(t, "never served with no failover", eu.NeverServed, 8)
	want(t, "reason", eu.NotTuned, "it is lost or draining, and no region in its failover is left to take the demand")
}

func TestRefusals(t *testing.T) {
	p := projectWith(t, bufferOfFive)
	for rows, says := range map[string]string{
		rowsFor("eu-west", spike()):                                         `there is no region "eu-west"`,
		strings.ReplaceAll(rowsFor("eu", spike()), "game", "gane"):          `region eu has no fleet "gane"`,
		rowsFor("eu", map[time.Duration]int{0: 1, 100 * 24 * time.Hour: 1}): "over 92 days",
	} {
		_, findings, err := Run(t.Context(), p, withDemand(t, rows, Options{}))
		if err != nil || len(findings) != 1 || !strings.Contains(findings[0].Message, says) {
			t.Errorf("got %v, %v; want one error that says %s", findings, err, says)
		}
	}
}
