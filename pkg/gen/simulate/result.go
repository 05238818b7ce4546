package simulate

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/diag"
)

// Result is what became of the demand.
type Result struct {
	// Start and End are the first and the last time of the demand.
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	// AssumedZone is the zone in which times were read, if any of them named none.
	AssumedZone string `json:"assumedZone,omitempty"`
	// Sampled is true for demand from Prometheus, whose samples hide short bursts.
	Sampled bool `json:"sampled,omitempty"`
	// Unrecorded names the fleets for which Prometheus has nothing, each as REGION FLEET.
	Unrecorded []string `json:"unrecorded,omitempty"`
	// MaxWaiting is the percentage of a fleet's requests that may wait.
	MaxWaiting float64 `json:"maxWaiting"`
	Losses     []Loss  `json:"losses,omitempty"`
	// Cost is nil unless every simulated fleet has prices, in one currency.
	Cost   *Cost   `json:"cost,omitempty"`
	Fleets []Fleet `json:"fleets"`
	Tuning *Tuning `json:"tuning,omitempty"`
}

// Tuning is the change to the input that the tuner advises.
type Tuning struct {
	Edits []Edit `json:"edits"`
	// Resets are the commands that take back sizes set by `fleetgen scale`, which would win over the edits.
	Resets []string `json:"resets,omitempty"`
	// Cost is the Result's Cost with the edits made.
	Cost *Cost `json:"cost,omitempty"`
	// Refusals are the errors that generate would give with the edits, such as those of the studio's own policies.
	Refusals diag.Findings `json:"refusals,omitempty"`
}

// Edit is one line of CUE. It replaces that line of the file or, where Line is 0, is added at the file's end.
type Edit struct {
	File string `json:"file"`
	Line int    `json:"line,omitempty"`
	CUE  string `json:"cue"`
	// Fleets are those whose values the line sets, each as REGION FLEET.
	Fleets []string `json:"fleets"`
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
	// Tuned holds the values with the edits made, on the region's first cluster, and TunedOutcome a replay with them.
	Tuned        *Values  `json:"tuned,omitempty"`
	TunedOutcome *Outcome `json:"tunedOutcome,omitempty"`
	// NotTuned says why no values keep the waits within the limit.
	NotTuned string `json:"notTuned,omitempty"`
}

// Values are the numbers of a fleet's own policy, and of its schedules.
type Values struct {
	BufferSize  *intstr.IntOrString `json:"bufferSize,omitempty"`
	MinReplicas *int64              `json:"minReplicas,omitempty"`
	MaxReplicas *int64              `json:"maxReplicas,omitempty"`
	MinCapacity *int64              `json:"minCapacity,omitempty"`
	MaxCapacity *int64              `json:"maxCapacity,omitempty"`
	Replicas    *int64              `json:"replicas,omitempty"`
	Schedules   map[string]*Values  `json:"schedules,omitempty"`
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
	// BootSeconds and MatchSeconds are the times that the replay took for this fleet.
	BootSeconds  float64 `json:"bootSeconds"`
	MatchSeconds float64 `json:"matchSeconds"`
	Requests     int     `json:"requests"`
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
	// Cause is what made most of the waiting, if there was any.
	Cause Cause `json:"cause,omitempty"`
	// Doubt says why the true demand may have been higher. The tuner then lowers none of the fleet's values.
	Doubt string `json:"doubt,omitempty"`
	// Samples are evenly spaced, for a chart.
	Samples []Sample `json:"-"`
}

// WaitedPercent is the share of requests that waited.
func (o *Outcome) WaitedPercent() float64 {
	return 100 * float64(o.Waited) / float64(max(o.Requests, 1))
}

// NeedsAction reports whether more of a fleet's requests waited than may.
func (r *Result) NeedsAction(f Fleet) bool {
	return f.Outcome != nil && f.WaitedPercent() > r.MaxWaiting
}

// Cost is what the servers' CPU and memory requests cost over the whole replay.
type Cost struct {
	Amount   float64 `json:"amount"`
	Currency string  `json:"currency,omitempty"`
}

// Cause is what made requests wait.
type Cause string

// NoServers is the cause where a fleet is lost or draining, and has no failover left.
const (
	Buffer    Cause = "buffer"
	Ceiling   Cause = "ceiling"
	NoServers Cause = "no-servers"
)

// Sample sums up a short stretch of the replay: the fewest Ready servers, and the most of everything else.
type Sample struct {
	Time time.Time
	// Demand and Waiting are in the unit of the demand file. The rest are in servers.
	Demand, Waiting         int
	Servers, Ready, Ceiling int
	// Schedule is the name of the schedule that applied, or "".
	Schedule string
}
