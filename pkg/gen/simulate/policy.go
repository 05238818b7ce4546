package simulate

import "fleetgen/pkg/gen/internal/agones"

// policyKind is how a policy sizes a Fleet. Any other value is the type of a policy that cannot be simulated.
type policyKind string

const (
	fixedSize      policyKind = "fixed"
	serverBuffer   policyKind = "Buffer"
	capacityBuffer policyKind = "Counter or List"
)

// unlimited stands for a buffer or a ceiling that no demand reaches.
const unlimited = 1<<31 - 1

// policy is one way to size a Fleet, and the times at which it applies.
type policy struct {
	kind policyKind
	// during holds the schedules that must all be active, and schedule is the name of the innermost.
	during   []*agones.Calendar
	schedule string
	// A fixed size has only a ceiling.
	buffer, floor, ceiling *setting
}

// size returns the replicas that Agones's autoscaler asks for.
func (p *policy) size(servers *pool) int {
	switch p.kind {
	case fixedSize:
		return p.ceiling.value.number
	case serverBuffer:
		return min(max(p.withBuffer(servers.allocated), p.lowest()), p.ceiling.value.number)
	}
	return p.sizeByCapacity(servers)
}

// withBuffer adds the buffer to what is in use. A percentage is a share of the sum.
func (p *policy) withBuffer(inUse int) int {
	buffer := p.buffer.value
	if buffer.percent {
		return divideUp(inUse*100, 100-buffer.number)
	}
	return inUse + buffer.number
}

// lowest is the policy's minimum. Agones refuses a minimum that is set and is below the buffer, so a cure that
// raises the buffer has to raise the minimum with it.
func (p *policy) lowest() int {
	floor := p.floor.value.number
	if floor == 0 || p.buffer.value.percent || p.buffer.value == p.buffer.given {
		return floor
	}
	return max(floor, p.buffer.value.number)
}

// sizeByCapacity keeps room free in a counter or a list. Servers that are still starting count as room.
func (p *policy) sizeByCapacity(servers *pool) int {
	each, total := servers.capacity, servers.total()
	lowest, highest := p.lowest(), p.ceiling.value.number
	inUse := servers.allocated*servers.taken + servers.playing
	if p.buffer.value.percent && inUse == 0 && each >= lowest {
		return 1
	}
	short := p.withBuffer(inUse) - inUse - (total*servers.slots - servers.playing)
	switch {
	case total*each < lowest:
		return divideUp(lowest, each)
	case short < 0:
		spare := min(total-servers.allocated, -short/servers.slots, (total*each-lowest)/each)
		return max(total-spare, 1)
	case total*each > highest:
		return max(highest/each, servers.allocated, 1)
	}
	return min(total+divideUp(short, servers.slots), highest/each)
}

// ceilingServers is the policy's ceiling as a number of servers.
func (p *policy) ceilingServers(spec *poolSpec) int {
	if p.kind == capacityBuffer {
		return max(p.ceiling.value.number/spec.capacity, divideUp(p.lowest(), spec.capacity))
	}
	return p.ceiling.value.number
}

func divideUp(a, b int) int { return (a + b - 1) / b }
