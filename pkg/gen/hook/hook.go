// Package hook is what the generated Argo CD hook Jobs run inside a cluster.
//
// The hooks poll, and each poll reads all that it needs. An outage of the API server therefore only delays them.
package hook

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
)

// Defaults for Target.
const (
	DefaultInterval = 2 * time.Second
	DefaultPatience = time.Minute
)

// shortLook is the time that a hook gives a build which has had its whole deadline already.
const shortLook = 15 * time.Second

// Target is the Fleet that a hook works on, and how to reach it.
type Target struct {
	// Kubeconfig is a file. If it is empty, $KUBECONFIG is used, or else the pod's own account.
	Kubeconfig string
	// Namespace defaults to that of the context or the pod.
	Namespace string
	// Fleet is not used by Trial, which works on several.
	Fleet string
	// Interval is the time between polls.
	Interval time.Duration
	// Patience is how long the API server may keep failing when an answer is needed.
	Patience time.Duration
	// Progress is told what the hook is waiting for, whenever that changes.
	Progress func(line string)
}

// Outcome is a hook's verdict. A hook that could not reach one returns an error.
type Outcome struct {
	Fleet   string `json:"fleet"`
	Passed  bool   `json:"passed"`
	Summary string `json:"summary"`
	// Notes say what a pass leaves open, or why the hook failed.
	Notes []string `json:"notes"`
}

// String is the verdict as a Job's log has it. Notes quote events and logs, which any pod can cause, so each note
// stays on its line.
func (o Outcome) String() string {
	text := "Fleet " + o.Fleet + ": " + withoutControls(o.Summary)
	for _, note := range o.Notes {
		text += "\n  note: " + withoutControls(note)
	}
	return text
}

func withoutControls(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	quoted := strconv.Quote(text)
	return quoted[1 : len(quoted)-1]
}

func pass(summary string, notes ...string) Outcome {
	return Outcome{Passed: true, Summary: summary, Notes: notes}
}

// session is one run of a hook.
type session struct {
	Target
	api        client
	lastReport string
}

func (t Target) open() (*session, error) {
	if t.Interval <= 0 {
		return nil, errors.New("the interval must be longer than zero")
	}
	api, err := connect(t)
	return &session{Target: t, api: api}, err
}

// report passes on a line of progress, unless it repeats the last one.
func (s *session) report(format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if line != s.lastReport && s.Progress != nil {
		s.lastReport = line
		s.Progress(line)
	}
}

var errInterrupted = errors.New("interrupted before a verdict")

// pause waits for the interval, but not past limit.
func (s *session) pause(ctx context.Context, limit time.Time) error {
	select {
	case <-ctx.Done():
		return errInterrupted
	case <-time.After(min(s.Interval, time.Until(limit))):
		return nil
	}
}

// retry repeats a step until it works, or has failed for longer than Patience.
// It also repeats a step that is forbidden, because a Role made seconds ago may not be in force yet.
func (s *session) retry(ctx context.Context, step func() error) error {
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
		s.report("will try again: %v", err)
		if err := s.pause(ctx, limit); err != nil {
			return err
		}
	}
}

// poll repeats a step until it reports done, or the deadline has passed. It ignores errors before the deadline.
// It returns nil only if the last step worked, so the caller never judges old data.
func (s *session) poll(ctx context.Context, deadline time.Time, step func() (done bool, err error)) error {
	for time.Now().Before(deadline) {
		done, err := step()
		if ctx.Err() != nil {
			return errInterrupted
		}
		if err != nil {
			s.report("will try again: %v", err)
		} else if done {
			return nil
		}
		if err := s.pause(ctx, deadline); err != nil {
			return err
		}
	}
	return s.retry(ctx, func() error {
		_, err := step()
		return err
	})
}

func count[N int | int32 | int64](n N, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
