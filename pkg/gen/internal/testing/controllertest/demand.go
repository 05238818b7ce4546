//go:build (controllers || containers) && linux

package controllertest

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// Demand is how many matches are wanted at some seconds. It runs in a straight line between them.
type Demand []struct{ Second, Wanted int }

// Times returns the demand, multiplied.
func (d Demand) Times(factor int) Demand {
	scaled := slices.Clone(d)
	for i := range scaled {
		scaled[i].Wanted *= factor
	}
	return scaled
}

// CSV writes the demand as a file for fleetgen simulate.
func (d Demand) CSV(region, fleet string) string {
	text := "time,region,fleet,demand\n"
	for _, p := range d {
		at := time.Date(2030, time.June, 1, 0, 0, p.Second, 0, time.UTC)
		text += fmt.Sprintf("%s,%s,%s,%d\n", at.Format(time.RFC3339), region, fleet, p.Wanted)
	}
	return text
}

// at returns what is wanted after some time, and false once the demand is over.
func (d Demand) at(elapsed time.Duration) (wanted int, playing bool) {
	for i, to := range d[1:] {
		from := d[i]
		if elapsed.Seconds() < float64(to.Second) {
			share := (elapsed.Seconds() - float64(from.Second)) / float64(to.Second-from.Second)
			return int(float64(from.Wanted) + share*float64(to.Wanted-from.Wanted) + 0.5), true
		}
	}
	return 0, false
}

// Played is what a matchmaker saw.
type Played struct{ Requests, Waited, PeakServers int }

// matchmaker fills the rooms of the servers that it has, before it allocates another.
type matchmaker struct {
	fleet   Fleet
	rooms   int
	length  time.Duration
	servers []*hostedMatches
}

// hostedMatches is one Allocated server, and the time at which each of its matches ends.
type hostedMatches struct {
	*Match
	ends []time.Time
}

// Play acts as the matchmaker and the game until the demand is over. With more than one room to a server,
// it keeps the counter called rooms up to date.
func (f Fleet) Play(demand Demand, matchLength time.Duration, rooms int) Played {
	m := matchmaker{fleet: f, rooms: rooms, length: matchLength}
	var played Played
	waiting := 0
	for start := time.Now(); ; time.Sleep(250 * time.Millisecond) {
		wanted, more := demand.at(time.Since(start))
		if !more {
			return played
		}
		unserved := max(wanted-m.endMatches(), 0)
		requests := max(unserved-waiting, 0)
		waiting = unserved - m.startMatches(unserved)
		// Those who waited longest are served first, so the newest requests are the ones that are left.
		played.Requests, played.Waited = played.Requests+requests, played.Waited+min(requests, waiting)
		played.PeakServers = max(played.PeakServers, len(f.Servers()))
		f.keepAutoscalerRunning()
	}
}

// keepAutoscalerRunning changes an annotation of the fleet's autoscaler every two seconds. When another scenario
// deletes an autoscaler, Agones 1.60 can stop those of all other namespaces for 30 seconds, or until they change.
func (f Fleet) keepAutoscalerRunning() {
	s := f.Region.s
	patch := fmt.Appendf(nil, `{"metadata": {"annotations": {"suite/tick": "%d"}}}`, time.Now().Unix()/2)
	s.must(s.cluster.Autoscalers.Patch(f.Region.Namespace, f.Name, types.MergePatchType, json.RawMessage(patch)))
}

// endMatches ends the matches whose time is up, and returns how many go on.
func (m *matchmaker) endMatches() (playing int) {
	for _, server := range m.servers {
		before := len(server.ends)
		server.ends = slices.DeleteFunc(server.ends, time.Now().After)
		playing += len(server.ends)
		if len(server.ends) == 0 {
			server.End()
		} else if len(server.ends) < before {
			server.SetCounter("rooms", len(server.ends))
		}
	}
	m.servers = slices.DeleteFunc(m.servers, func(server *hostedMatches) bool { return len(server.ends) == 0 })
	return playing
}

// startMatches starts up to that many matches, and returns how many it started.
func (m *matchmaker) startMatches(wanted int) (started int) {
	for i := 0; started < wanted; i++ {
		if i == len(m.servers) {
			if m.fleet.Ready() == 0 {
				break
			}
			m.servers = append(m.servers, &hostedMatches{Match: m.fleet.StartMatch()})
			m.servers[i].MayEnd()
		}
		server := m.servers[i]
		here := min(wanted-started, m.rooms-len(server.ends))
		server.ends = append(server.ends, slices.Repeat([]time.Time{time.Now().Add(m.length)}, here)...)
		started += here
		if here > 0 && m.rooms > 1 {
			server.SetCounter("rooms", len(server.ends))
		}
	}
	return started
}
