package pin

import "slices"

// Held is why a wave skips a region that is on hold.
const Held = "held"

// Move is what happens to one container of one region, or to the region alone. A region's moves stand together.
type Move struct {
	Region   string   `json:"region"`
	Workload string   `json:"workload,omitempty"`
	From     []string `json:"from,omitempty"`
	// To is the new pin, or "" where there is none to write.
	To string `json:"to,omitempty"`
	// Skipped says why the container or the region was skipped.
	Skipped string `json:"skipped,omitempty"`
	// Hold is the reason for which the region is now held.
	Hold     string `json:"hold,omitempty"`
	Released bool   `json:"released,omitempty"`
}

// Changes reports whether the region will run another image.
func (m Move) Changes() bool { return m.To != "" && !slices.Equal(m.From, []string{m.To}) }
