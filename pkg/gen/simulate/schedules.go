package simulate

import (
	"fmt"
	"slices"
	"time"

	"fleetgen/pkg/gen/internal/agones"
)

// followSchedules works out which policy each autoscaler applies at each of its runs.
func (g *group) followSchedules() {
	for _, s := range g.sites {
		for _, pool := range s.pools {
			for step := 0; step <= g.steps; step += g.stepsIn(pool.syncInterval) {
				active := pool.policyAt(g.timeAt(step))
				if step == 0 || active != pool.changes[len(pool.changes)-1].policy {
					pool.changes = append(pool.changes, policyChange{step, active})
					s.use(active)
				}
			}
			if pool.changes[0].policy == nil {
				s.notSimulated = "no policy is active when the demand starts, so the Fleet's size is unknown"
			}
		}
	}
}

func (pool *poolSpec) policyAt(t time.Time) *policy {
	for _, p := range pool.policies {
		if !slices.ContainsFunc(p.during, func(c *agones.Calendar) bool { return !c.Active(t) }) {
			return p
		}
	}
	return nil
}

// use notes that a policy applies at some time.
func (s *site) use(p *policy) {
	switch {
	case p == nil:
	case p.ceiling == nil:
		s.notSimulated = fmt.Sprintf("a %s policy decides its size", p.kind)
	default:
		p.ceiling.used = true
		if p.buffer != nil {
			p.buffer.used = true
		}
	}
}
