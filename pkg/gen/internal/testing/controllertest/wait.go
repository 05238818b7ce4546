//go:build (controllers || containers) && linux

package controllertest

import "time"

const pollInterval = 500 * time.Millisecond

// Eventually waits until a condition holds, for as long as Patience.
func (s *Scenario) Eventually(what string, holds func() bool) {
	s.t.Helper()
	for deadline := time.Now().Add(Patience); !holds(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			s.t.Fatalf("after %s, still not true: %s", Patience, what)
		}
	}
	s.Logf("%s", what)
}

// Within waits until a condition holds, which must be no later than limit after the last push.
func (s *Scenario) Within(limit time.Duration, what string, holds func() bool) {
	s.t.Helper()
	for ; !holds(); time.Sleep(pollInterval) {
		if time.Since(s.pushed) > limit {
			s.t.Fatalf("%s after the push, still not true: %s", limit, what)
		}
	}
	s.Logf("%s, %.0fs after the push", what, time.Since(s.pushed).Seconds())
}

// Throughout checks that a condition keeps holding for some time.
func (s *Scenario) Throughout(duration time.Duration, what string, holds func() bool) {
	s.t.Helper()
	for end := time.Now().Add(duration); time.Now().Before(end); time.Sleep(pollInterval) {
		if !holds() {
			s.t.Fatalf("no longer true: %s", what)
		}
	}
	s.Logf("for %s, %s", duration, what)
}
