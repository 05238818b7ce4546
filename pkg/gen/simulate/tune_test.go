package simulate

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/testing/gentest"
	"fleetgen/pkg/gen/internal/testing/projecttest"
)

// shapes are demand over some hours, with a row every five minutes.
func shapes() map[string]map[time.Duration]int {
	random := rand.New(rand.NewPCG(1, 0))
	all := map[string]map[time.Duration]int{}
	for name, at := range map[string]func(hour float64) float64{
		"flat":   func(float64) float64 { return 300 },
		"small":  func(hour float64) float64 { return 6 + 4*math.Sin(hour) },
		"wave":   func(hour float64) float64 { return 520 - 500*math.Cos(hour) },
		"noisy":  func(float64) float64 { return 100 + 60*random.Float64() },
		"launch": func(hour float64) float64 { return min(max(hour-1, 0)*6000, 3000*math.Exp(-hour/3)) },
	} {
		all[name] = map[time.Duration]int{}
		for after := time.Duration(0); after <= 30*time.Hour; after += 5 * time.Minute {
			all[name][after] = int(at(after.Hours() / 4))
		}
	}
	return all
}

func TestTheTunerIdlesNoMoreThanAGuessThatIsEnough(t *testing.T) {
	const format = `regions: %q: {clusters: main: {}, fleets: game: autoscaler: ` +
		`buffer: {bufferSize: %s, minReplicas: %d, maxReplicas: 5000}}` + "\n"
	options := Options{Match: new(20 * time.Minute), MaxWaiting: 1}
	for name, demand := range shapes() {
		var guesses, rows strings.Builder
		for i, buffer := range strings.Fields(`2 4 10 20 40 80 160 "5%" "7%" "10%" "15%" "20%" "30%"`) {
			for _, floor := range []int{5, 20, 50, 200} {
				// Such a floor would be below the buffer, or would keep a single server Ready.
				var size int
				fmt.Sscan(strings.Trim(buffer, `"%`), &size) //nolint:errcheck // The list holds only numbers.
				if percent := strings.Contains(buffer, "%"); percent && size*floor > 100 || !percent && floor >= size {
					region := fmt.Sprint("r", i, "-", floor)
					fmt.Fprintf(&guesses, format, region, buffer, floor)
					rows.WriteString(rowsFor(region, demand))
				}
			}
		}
		best := math.Inf(1)
		for _, f := range replayed(t, guesses.String(), rows.String(), options) {
			if f.WaitedPercent() <= 1 {
				best = min(best, f.IdleHours)
			}
		}
		tune := options
		tune.Tune = true
		for _, start := range []string{"2", "400"} {
			tuned := replayed(t, fmt.Sprintf(format, "eu", start, 400), rowsFor("eu", demand), tune)["eu"].TunedOutcome
			if tuned.WaitedPercent() > 1 || tuned.IdleHours > best || math.IsInf(best, 1) {
				t.Errorf("%s from a buffer of %s: %.2f%% wait and %g hours are idle; a guess idles %g",
					name, start, tuned.WaitedPercent(), tuned.IdleHours, best)
			}
		}
	}
}

func TestTheTunerStocksUpWhereServersCannotStartFastEnough(t *testing.T) {
	rows := rowsFor("eu", map[time.Duration]int{0: 1e6, 10 * time.Second: 0, time.Hour: 1e6})
	options := Options{Boot: new(45 * time.Second), Match: new(20 * time.Minute), Tune: true, MaxWaiting: 1}
	f := replayed(t, `fleets: game: autoscaler: buffer: {bufferSize: 2, maxReplicas: 20}`, rows, options)["eu"]
	if f.NotTuned != "" || f.TunedOutcome.WaitedPercent() > 1 {
		t.Errorf("%.2f%% wait: %s", f.TunedOutcome.WaitedPercent(), f.NotTuned)
	}
}

func TestEditsSetEachLineOnceAndLeaveOtherFleetsAlone(t *testing.T) {
	const shared = `fleets: game: autoscaler: buffer: {bufferSize: 5, maxReplicas: 100}`
	const inEU = "+ regions: eu: fleets: game: autoscaler: buffer: "
	for name, c := range map[string]struct{ input, regions, edits string }{
		"a line whose users all have demand": {
			shared + " // the usual", "eu us ap",
			`2 fleets: game: autoscaler: buffer: {bufferSize: 2, minReplicas: 20, maxReplicas: 100} // the usual`,
		},
		"a line that a region without demand uses too": {shared, "eu", inEU + "{bufferSize: 2, minReplicas: 20}"},
		"the short form, and a ceiling of its own": {
			"fleets: game: autoscaler: buffer: bufferSize: 5\nfleets: game: autoscaler: buffer: maxReplicas: 10", "eu us ap",
			"2 fleets: game: autoscaler: buffer: {bufferSize: 2, minReplicas: 20}\n" +
				"3 fleets: game: autoscaler: buffer: maxReplicas: 20",
		},
		"a fleet that extends the tuned one": {
			shared + "\nfleets: duel: extends: \"game\"", "eu",
			"+ regions: eu: fleets: duel: autoscaler: buffer: {bufferSize: 5, minReplicas: 0}\n" +
				inEU + "{bufferSize: 2, minReplicas: 20}",
		},
		"a formula": {
			"_n: 5\nregions: eu: fleets: game: autoscaler: buffer: " +
				"{bufferSize: _n, minReplicas: 5, maxReplicas: bufferSize * 20}",
			"eu", "3 regions: eu: fleets: game: autoscaler: buffer: {bufferSize: 2, minReplicas: 20, maxReplicas: 100}",
		},
		"a pattern for all regions": {
			"regions: [string]: " + shared, "eu",
			"+ regions: eu: clusters: main: fleets: game: autoscaler: buffer: {bufferSize: 2}\n" + inEU + "{minReplicas: 20}",
		},
		"a fixed size": {`fleets: game: replicas: 50`, "eu us ap", "2 fleets: game: replicas: 20"},
		"a counter": {
			`fleets: game: autoscaler: counter: {key: "rooms", bufferSize: 8, minCapacity: 8, maxCapacity: 10}`, "eu us ap",
			`2 fleets: game: autoscaler: counter: {key: "rooms", bufferSize: 5, minCapacity: 20, maxCapacity: 20}`,
		},
		"a step of three servers": {
			shared + "\nfleets: game: strategy: rollingUpdate: maxUnavailable: 3", "eu",
			inEU + "{bufferSize: 4, minReplicas: 20}",
		},
		"a ceiling that a schedule follows, and one that must stay above it": {
			`fleets: game: autoscaler: buffer: {bufferSize: 2, minReplicas: 2, maxReplicas: 10}
fleets: game: autoscaler: schedules: late: {cron: "0 22 * * *", duration: "1h", buffer: bufferSize: 3}
fleets: game: autoscaler: schedules: early: {cron: "0 2 * * *", duration: "1h"}
fleets: game: autoscaler: schedules: early: buffer: {bufferSize: 3, maxReplicas: 12}`, "eu",
			inEU + "{minReplicas: 20, maxReplicas: 20}\n" +
				"+ regions: eu: fleets: game: autoscaler: schedules: early: buffer: {maxReplicas: 20}",
		},
	} {
		t.Run(name, func(t *testing.T) {
			rows := ""
			for region := range strings.FieldsSeq(c.regions) {
				rows += rowsFor(region, spike())
			}
			result, findings, err := Run(t.Context(), projectWith(t, c.input), withDemand(t, rows, Options{Tune: true}))
			if result == nil || result.Tuning.Refusals != nil {
				t.Fatal(result.Tuning, findings, err)
			}
			var edits []string
			for _, e := range result.Tuning.Edits {
				edits = append(edits, strings.Replace(fmt.Sprint(e.Line), "0", "+", 1)+" "+e.CUE)
			}
			want(t, "the edit", strings.Join(edits, "\n"), c.edits)
			for _, f := range result.Fleets {
				want(t, "waited in "+f.Region, f.TunedOutcome.Waited, 0)
			}
		})
	}
}

// The edits are pasted into a random project, in which only some fleets have demand.
func TestPastedEditsGiveTheTunedValuesAndMoveNothingElse(t *testing.T) {
	for seed := range uint64(18) {
		random := rand.New(rand.NewPCG(seed, 0))
		p := gentest.Project(t, projecttest.Random(seed))
		before, findings, err := openStudio(p)
		if before == nil {
			t.Fatal(findings, err)
		}
		rows := ""
		for i, s := range before.sites {
			if peak := 1 + random.IntN(900); i == 0 || seed%3 == 0 || random.IntN(2) == 0 {
				demand := rowsFor(s.region.Name, map[time.Duration]int{0: 0, 5 * time.Minute: peak / 3, time.Hour: peak})
				rows += strings.ReplaceAll(demand, ",game,", ","+s.fleet+",")
			}
		}
		result, findings, err := Run(t.Context(), p, withDemand(t, rows, Options{Tune: true, MaxWaiting: 1}))
		if result == nil {
			t.Fatal(seed, findings, err)
		}
		src, _ := readSource(p)
		after, findings, err := openStudio(p.With(src.apply(result.Tuning.Edits)...))
		if after == nil {
			t.Fatal(seed, result.Tuning.Edits, findings, err)
		}
		for i, s := range before.sites {
			wanted, name := s.values(), fmt.Sprint("seed ", seed, ": ", s.region.Name, " ", s.fleet)
			for _, f := range result.Fleets {
				if f.Region != s.region.Name || f.Name != s.fleet || f.Tuned == nil {
					continue
				}
				if wanted = f.Tuned; f.TunedOutcome.WaitedPercent() > 1 && !s.isCanary() {
					t.Errorf("%s: %.2f%% wait: %s", name, f.TunedOutcome.WaitedPercent(), f.NotTuned)
				}
			}
			want(t, name+" has its values", reflect.DeepEqual(after.sites[i].values(), wanted), true)
		}
	}
}

// BenchmarkWeek tunes a week of daily peaks. Each region has lines of its own, which is the most work.
func BenchmarkWeek(b *testing.B) {
	for _, policy := range []string{
		"buffer: {bufferSize: 5, maxReplicas: 100}", `counter: {key: "rooms", bufferSize: 20, maxCapacity: 400}`,
	} {
		for _, regions := range []int{1, 10} {
			b.Run(fmt.Sprint(strings.Split(policy, ":")[0], " in ", regions, " regions of 10 fleets"), func(b *testing.B) {
				var input, rows strings.Builder
				for i := range regions * 10 {
					region, fleet := i/10, i%10
					fmt.Fprintf(&input, "regions: r%d: {clusters: main: {}, fleets: f%d: {extends: \"game\", autoscaler: %s}}\n",
						region, fleet, policy)
					for hour := range 7*24 + 1 {
						at := launch.Add(time.Duration(hour) * time.Hour).Format(time.RFC3339)
						fmt.Fprintf(&rows, "%s,r%d,f%d,%d\n", at, region, fleet, 20+(fleet+1)*10*min(hour%24, 24-hour%24))
					}
				}
				p := projectWith(b, input.String())
				options := withDemand(b, rows.String(), Options{Match: new(20 * time.Minute), Tune: true, MaxWaiting: 1})
				for b.Loop() {
					if result, findings, err := Run(b.Context(), p, options); result == nil {
						b.Fatal(findings, err)
					}
				}
			})
		}
	}
}
