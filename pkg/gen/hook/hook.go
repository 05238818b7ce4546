// Package hook is what the generated Argo CD hook Jobs run inside a cluster.
//
// Both hooks poll. Each look at the cluster stands on its own, so an outage of the
// API server costs nothing but time.
package hook

import (
	"context"
	"errors"
	"fmt"
	"time"
)

// Defaults for Target.
const (
	DefaultInterval = 3 * time.Second
	DefaultPatience = time.Minute
)

// Target is the Fleet that a hook works on, and how to reach it.
type Target struct {
	// Kubeconfig is a file. If it is empty, $KUBECONFIG is used, or else the pod's own account.
	Kubeconfig string
	// Namespace defaults to that of the context or the pod.
	Namespace string
	Fleet     string
	// Interval is the time between looks at the cluster.
	Interval time.Duration
	// Patience is how long the API server may keep failing when an answer is needed.
	Patience time.Duration
	// Progress is told what the hook is waiting for, whenever that changes.
	Progress func(line string)
}

// Outcome is a hook's verdict. A hook that could not reach one returns an error.
type Outcome struct {
	Passed  bool   `json:"passed"`
	Summary string `json:"summary"`
	// Notes say what a pass leaves open, or why the hook failed.
	Notes []string `json:"notes"`
}

func pass(summary string, notes ...string) Outcome {
	return Outcome{Passed: true, Summary: summary, Notes: notes}
}

// session is one run of a hook.
type session struct {
	Target
	api      client
	lastSaid string
}

func (t Target) open() (*session, error) {
	if t.Interval <= 0 {
		return nil, errors.New("the interval must be longer than zero")
	}
	api, err := connect(t)
	return &session{Target: t, api: api}, err
}

func (s *session) say(format string, args ...any) {
	if line := fmt.Sprintf(format, args...); line != s.lastSaid && s.Progress != nil {
		s.lastSaid = line
		s.Progress(line)
	}
}

var errInterrupted = errors.New("interrupted before a verdict")

// pause waits for the next look, which comes no later than limit.
func (s *session) pause(ctx context.Context, limit time.Time) error {
	select {
	case <-ctx.Done():
		return errInterrupted
	case <-time.After(min(s.Interval, time.Until(limit))):
		return nil
	}
}

// insist repeats a step until it works, or has failed for longer than Patience.
// A refusal is repeated too: a role made seconds ago may not be in force yet.
func (s *session) insist(ctx context.Context, step func() error) error {
	limit := time.Now().Add(s.Patience)
	for {
		err := step()
		switch {
		case ctx.Err() != nil:
			return errInterrupted
		case err == nil:
			return nil
		case !time.Now().Before(limit):
			return fmt.Errorf("gave up on the API server after %s: %w", s.Patience, err)
		}
		s.say("will try again: %v", err)
		if err := s.pause(ctx, limit); err != nil {
			return err
		}
	}
}

// watch repeats a look until it reports done or the deadline has passed. Failures on
// the way are ridden out, but it never returns nil without a good last look.
func (s *session) watch(ctx context.Context, deadline time.Time, look func() (done bool, err error)) error {
	for time.Now().Before(deadline) {
		done, err := look()
		if ctx.Err() != nil {
			return errInterrupted
		}
		if err != nil {
			s.say("will try again: %v", err)
		} else if done {
			return nil
		}
		if err := s.pause(ctx, deadline); err != nil {
			return err
		}
	}
	return s.insist(ctx, func() error {
		_, err := look()
		return err
	})
}

func count[N int | int32 | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
