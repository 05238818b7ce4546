package simulate

import (
	"cmp"
	"time"

	"fleetgen/pkg/gen/diag"
)

// Result is what became of the demand.
type Result struct {
	// Start and End are the first and the last time in the demand file.
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	// AssumedZone is the zone in which times were read, if any of them named none.
	AssumedZone string        `json:"assumedZone,omitempty"`
	Boot, Match time.Duration `json:"-"`
	Losses      []Loss        `json:"losses,omitempty"`
	Fleets      []Fleet       `json:"fleets"`
}

// Loss is a region that goes down and stays down.
type Loss struct {
	Region string    `json:"region"`
	At     time.Time `json:"at"`
}

// Fleet is one fleet in one region, over all the region's clusters.
type Fleet struct {
	Region string `json:"region"`
	Name   string `json:"name"`
	// NotSimulated says why there is no Outcome.
	NotSimulated string `json:"notSimulated,omitempty"`
	*Outcome
}

func byRegionAndName(a, b Fleet) int {
	return cmp.Or(cmp.Compare(a.Region, b.Region), cmp.Compare(a.Name, b.Name))
}

// Outcome is what happened to one fleet. A request that fails over counts in the region that takes it.
type Outcome struct {
	// Key is the counter or list that demand is counted in, and PerServer is how many of it one server holds.
	// Without a key, demand is in matches, and a server holds one.
	Key       string `json:"key,omitempty"`
	PerServer int    `json:"perServer"`
	Requests  int    `json:"requests"`
	// Waited counts the requests that found no server at once, and NeverServed those of them that never found one.
	Waited             int     `json:"waited"`
	NeverServed        int     `json:"neverServed"`
	MeanWaitSeconds    float64 `json:"meanWaitSeconds"`
	LongestWaitSeconds int     `json:"longestWaitSeconds"`
	// Interrupted counts what was being played here when the region was lost.
	Interrupted      int `json:"interrupted,omitempty"`
	PeakServers      int `json:"peakServers"`
	SecondsAtCeiling int `json:"secondsAtCeiling"`
	// IdleHours are the hours that servers spent Ready, and ServerHours all the hours that they existed.
	IdleHours   float64 `json:"idleHours"`
	ServerHours float64 `json:"serverHours"`
	// Cost is nil where the input has no prices.
	Cost *Cost `json:"cost,omitempty"`
	// Cures are the changes that, made together, leave no request waiting. NoCure says why there are none.
	Cures  []Cure `json:"cures,omitempty"`
	NoCure string `json:"noCure,omitempty"`
	// Samples are evenly spaced, for a chart.
	Samples []Sample `json:"-"`
}

// WaitedPercent is the share of requests that waited.
func (o *Outcome) WaitedPercent() float64 {
	return 100 * float64(o.Waited) / float64(max(o.Requests, 1))
}

// Cost is what the servers' CPU and memory requests cost over the whole replay.
type Cost struct {
	Amount   float64 `json:"amount"`
	Currency string  `json:"currency,omitempty"`
}

// Cause is what made requests wait.
type Cause string

// A buffer or a ceiling that belongs to a schedule has the cause Schedule.
const (
	Buffer   Cause = "buffer"
	Ceiling  Cause = "ceiling"
	Schedule Cause = "schedule"
)

// Cure is one value of the input that is too small.
type Cure struct {
	Cause Cause `json:"cause"`
	// Schedule is the schedule's name, where the cause is one.
	Schedule string `json:"schedule,omitempty"`
	diag.Pos
	Path  string `json:"path"`
	Field string `json:"field"`
	// From and To are as they are written in the input: a number, or a percentage.
	From string `json:"from"`
	To   string `json:"to"`
}

// Sample sums up a short stretch of the replay: the fewest Ready servers, and the most of everything else.
type Sample struct {
	Time time.Time
	// Demand and Waiting are in the unit of the demand file. The rest are in servers.
	Demand, Waiting         int
	Servers, Ready, Ceiling int
	// Schedule is the name of the schedule that applied, or "".
	Schedule string
}
