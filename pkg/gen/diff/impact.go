// Package diff compares what two generations of out/ run, and grades each change by what players notice.
package diff

// Impact is what players notice of a change.
type Impact string

// The impacts, from least to most.
const (
	None            Impact = "none"
	Capacity        Impact = "capacity"
	ReplacesServers Impact = "replaces-servers"
	EmptiesPool     Impact = "empties-pool"
	EndsMatches     Impact = "ends-matches"
)
