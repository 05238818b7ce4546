package pin

import (
	"time"

	"fleetgen/pkg/gen/internal/model"
)

// Delay is a region that its sync windows keep from syncing now.
type Delay struct {
	Region string `json:"region"`
	// Until is in the region's time zone. It is zero if the windows never open.
	Until time.Time `json:"until,omitzero"`
}

func delays(m *model.Project, moves []Move, now time.Time) []Delay {
	changed := map[string]bool{}
	for _, move := range moves {
		changed[move.Region] = changed[move.Region] || move.Changes()
	}
	var all []Delay
	for _, region := range m.Regions {
		if !changed[region.Name] {
			continue
		}
		if until, delayed := region.SyncDelay(now); delayed {
			all = append(all, Delay{region.Name, until})
		}
	}
	return all
}
