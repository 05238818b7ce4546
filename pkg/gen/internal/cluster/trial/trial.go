// Package trial judges a build by one GameServer, which must become Ready and then stay up.
//
// The verdict follows one server by name, because a Fleet can replace a failed server within two seconds.
// Every look reads the server and its pod afresh, so an outage of the API server only delays the verdict.
package trial

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
)

const (
	// mostServers is how many servers Hold starts, if the cluster keeps losing their pods.
	mostServers = 3
	// releaseTime is for deleting the server. It is within a pod's grace period, since a Job may be stopped at any time.
	releaseTime = 20 * time.Second
)

// Trial says where a server runs, and how long each step may take.
type Trial struct {
	Client    *kube.Client
	Namespace string
	// Deadline is the time to become Ready. Soak is how long the server must then stay up.
	Deadline, Soak time.Duration
	// StartDeadline is a shorter time in which the pod must get a node and its images. Zero means Deadline.
	StartDeadline time.Duration
	// Interval is the time between looks. Zero means a second.
	Interval time.Duration
	// Patience is how long the API server may keep failing after a deadline. Zero means a minute.
	Patience time.Duration
	// Progress, if set, is told each change of the server's state.
	Progress func(line string)
}

// Verdict is what became of a server.
type Verdict struct {
	Passed bool   `json:"passed,omitempty"`
	Server string `json:"server,omitempty"`
	// Reason is one sentence.
	Reason string `json:"reason"`
	// Blocked says that the build never ran: the pod was refused, or lacked a node, an image or a Secret.
	Blocked bool `json:"blocked,omitempty"`
	// Lost says that the cluster took the pod away, which tells nothing about the build.
	Lost bool `json:"lost,omitempty"`
	// Crashed says that one of the pod's own programs was seen to have ended.
	Crashed bool `json:"crashed,omitempty"`
	// Events and Log are set on a failure. Log is the end of the log of the game, or of the container that failed.
	Events []string `json:"events,omitempty"`
	Log    []string `json:"log,omitempty"`
}

// Details returns the events and then the log, as lines to print below the reason.
func (v Verdict) Details() (lines []string) {
	for _, event := range v.Events {
		lines = append(lines, "event: "+event)
	}
	for _, line := range v.Log {
		lines = append(lines, "log: "+line)
	}
	return lines
}

// Hold creates a server, follows it to a verdict, and deletes it unless a match has taken it. The server's name is
// its GenerateName and a random ending. Hold starts another server if the pod is lost, or while a quota is full.
func (t Trial) Hold(ctx context.Context, server agones.GameServer) (Verdict, error) {
	server.TypeMeta = metav1.TypeMeta{APIVersion: agones.Version, Kind: "GameServer"}
	prefix := server.GenerateName[:min(len(server.GenerateName), 58)]
	server.Namespace, server.GenerateName = t.Namespace, ""
	startBy := time.Now().Add(cmp.Or(t.StartDeadline, t.Deadline))
	for lost := 0; ; {
		server.Name = prefix + rand.String(5)
		verdict, err := t.holdOnce(ctx, server)
		if verdict.Lost {
			lost++
		}
		// The trial of another fleet may be using the quota, and will give it back.
		quotaIsFull := verdict.Blocked && strings.Contains(verdict.Reason, "exceeded quota") && time.Now().Before(startBy)
		if again := quotaIsFull || verdict.Lost && lost < mostServers; err != nil || !again {
			return verdict, err
		}
		t.report("will start another server, because " + verdict.Reason)
		if err := t.pause(ctx, 5); err != nil {
			return Verdict{}, err
		}
	}
}

func (t Trial) holdOnce(ctx context.Context, server agones.GameServer) (Verdict, error) {
	defer func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), releaseTime)
		defer cancel()
		if err := t.Release(ctx, server.Name); err != nil {
			t.report(fmt.Sprintf("could not delete GameServer %s: %v", server.Name, err))
		}
	}()
	var refusal error
	err := t.retry(ctx, time.Now(), func() error {
		err := t.Client.Create(ctx, t.servers(), server, kube.Write{})
		if apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
			refusal = err
		} else if !apierrors.IsAlreadyExists(err) { // It exists if only the answer to an earlier request was lost.
			return err
		}
		return nil
	})
	switch {
	case apierrors.IsForbidden(err):
		refusal = errors.Unwrap(err)
	case err != nil:
		return Verdict{}, err
	}
	if refusal != nil {
		return Verdict{Reason: "the GameServer was refused: " + refusal.Error(), Blocked: true}, nil
	}
	return t.Follow(ctx, server.Name)
}

// Follow watches a server that exists until it has stayed up for the soak, or has failed. It changes nothing.
func (t Trial) Follow(ctx context.Context, name string) (Verdict, error) {
	s := &server{Trial: t, name: name}
	began, state := time.Now(), ""
	for {
		if err := t.retry(ctx, began.Add(t.Deadline), func() error { return s.look(ctx) }); err != nil {
			return Verdict{}, err
		}
		if s.state() != state {
			state = s.state()
			t.report("GameServer " + name + " is " + state)
		}
		waited := time.Since(began)
		late := waited >= t.Deadline || t.StartDeadline > 0 && waited >= t.StartDeadline && !s.started()
		switch {
		case s.matchIsOver():
			return Verdict{Passed: true, Server: name, Reason: "the server became Ready, and served a whole match"}, nil
		case s.failure() != nil || s.readyAt.IsZero() && late:
			// Agones writes its events a moment after the state.
			if err := t.pause(ctx, 1); err != nil {
				return Verdict{}, err
			}
			return s.explain(ctx, fmt.Sprintf("no server was Ready after %s", waited.Round(time.Second))), nil
		case !s.readyAt.IsZero() && s.lookedAt.Sub(s.readyAt) >= t.Soak:
			return Verdict{Passed: true, Server: name, Reason: fmt.Sprintf(
				"the server was Ready after %s, and stayed up for %s", s.readyAt.Sub(began).Round(time.Second), t.Soak)}, nil
		}
		if err := t.pause(ctx, 1); err != nil {
			return Verdict{}, err
		}
	}
}

// Explain says why a server has failed or is not Ready, with its events and the end of its log. The server may be
// gone already, in which case only its events tell. The verdict is Passed if the server is up and nothing is wrong.
func Explain(ctx context.Context, client *kube.Client, namespace, name string) (Verdict, error) {
	s := &server{Trial: Trial{Client: client, Namespace: namespace}, name: name}
	if err := s.look(ctx); err != nil {
		return Verdict{}, err
	}
	if s.failure() == nil && !s.readyAt.IsZero() {
		return Verdict{Passed: true, Server: name, Reason: "the server is " + s.state()}, nil
	}
	return s.explain(ctx, "the server is not Ready"), nil
}

// Release deletes a server unless a match has taken it. Any Ready server can be allocated, by an empty selector,
// so the deletion holds only for the version of the server that was seen to be free.
func (t Trial) Release(ctx context.Context, name string) error {
	return t.retry(ctx, time.Now(), func() error {
		server, err := get[agones.GameServer](ctx, t.Client, t.servers(), name)
		if server == nil || isTaken(server.Status.State) {
			return err
		}
		return t.Client.DeleteIf(ctx, t.servers().Path(name), metav1.Preconditions{ResourceVersion: &server.ResourceVersion})
	})
}

func isTaken(state string) bool { return state == live.Allocated || state == live.Reserved }

func (t Trial) servers() kube.Resource {
	return kube.Resource{APIVersion: agones.Version, Plural: "gameservers", Namespace: t.Namespace}
}

// get returns nil if there is no such object.
func get[T any](ctx context.Context, c *kube.Client, r kube.Resource, name string) (*T, error) {
	object, err := kube.Get[*T](ctx, c, r, name)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return object, err
}

// retry repeats a step until it works. It gives up once the step has failed for Patience, but not before earliest.
func (t Trial) retry(ctx context.Context, earliest time.Time, step func() error) error {
	limit, reported := time.Now().Add(cmp.Or(t.Patience, time.Minute)), ""
	for {
		err := step()
		if err == nil || ctx.Err() != nil {
			return cmp.Or(ctx.Err(), err)
		}
		if now := time.Now(); now.After(limit) && now.After(earliest) {
			return fmt.Errorf("gave up on the API server: %w", err)
		}
		if err.Error() != reported {
			reported = err.Error()
			t.report("will try again: " + reported)
		}
		if err := t.pause(ctx, 1); err != nil {
			return err
		}
	}
}

func (t Trial) pause(ctx context.Context, intervals int) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(time.Duration(intervals) * cmp.Or(t.Interval, time.Second)):
		return nil
	}
}

func (t Trial) report(line string) {
	if t.Progress != nil {
		t.Progress(line)
	}
}
