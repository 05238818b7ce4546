package promote

import "slices"

// Move is what a promotion does to one region.
type Move struct {
	Region   string   `json:"region"`
	Workload string   `json:"workload,omitempty"`
	From     []string `json:"from,omitempty"`
	// To is the new pin, or "" where there is none to write.
	To string `json:"to,omitempty"`
	// Skipped says why the promotion passed the region by.
	Skipped string `json:"skipped,omitempty"`
	// Hold is the reason for which the region is now held.
	Hold     string `json:"hold,omitempty"`
	Released bool   `json:"released,omitempty"`
}

// Changes reports whether the region will run another build.
func (m Move) Changes() bool { return m.To != "" && !slices.Equal(m.From, []string{m.To}) }
