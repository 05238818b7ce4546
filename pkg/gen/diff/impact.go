// Package diff compares what two generations of out/ run, and grades each change by what players notice.
package diff

import (
	"errors"
	"slices"
)

// Impact is what players notice of a change. It is a command-line flag value.
type Impact string

// The impacts, from least to most.
const (
	None            Impact = "none"
	Capacity        Impact = "capacity"
	ReplacesServers Impact = "replaces-servers"
	EmptiesPool     Impact = "empties-pool"
	EndsMatches     Impact = "ends-matches"
)

// Impacts lists every impact, from least to most.
func Impacts() []Impact { return []Impact{None, Capacity, ReplacesServers, EmptiesPool, EndsMatches} }

// Rank orders impacts: players notice more of a higher one.
func (i Impact) Rank() int { return slices.Index(Impacts(), i) }

func (i *Impact) String() string { return string(*i) }

// Type names the flag's value in help.
func (i *Impact) Type() string { return "impact" }

// Set parses the flag.
func (i *Impact) Set(value string) error {
	if Impact(value).Rank() < 0 {
		return errors.New("use none, capacity, replaces-servers, empties-pool or ends-matches")
	}
	*i = Impact(value)
	return nil
}
