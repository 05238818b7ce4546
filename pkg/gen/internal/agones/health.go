package agones

import (
	"cmp"
	"math"
	"time"
)

// shortestSoak catches a game that crashes soon after Ready, whatever its health settings are.
const shortestSoak = 30 * time.Second

// Soak is how long after Ready a server must be watched, so that Agones has time to notice missing health pings.
//
// The SDK's sidecar starts to count at the kubelet's first probe, which comes up to one period after the initial
// delay. The count then needs failureThreshold periods, and one more is for the state to be written.
func (h Health) Soak() time.Duration {
	if h.Disabled {
		return shortestSoak
	}
	delay, period, threshold := cmp.Or(h.InitialDelaySeconds, 5), cmp.Or(h.PeriodSeconds, 5), cmp.Or(h.FailureThreshold, 3)
	seconds := int64(delay) + int64(period)*(int64(threshold)+2)
	return max(time.Duration(min(seconds, math.MaxInt32))*time.Second, shortestSoak)
}
