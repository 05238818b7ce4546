package status

import (
	"slices"
	"time"
)

const (
	// shortestPause is the least time between two looks of a wait.
	shortestPause = 2 * time.Second
	// retryWithin is how soon Argo CD starts a failed sync again, if it does. Its longest pause is 40 seconds.
	retryWithin = 70 * time.Second
	// mostAttempts is how many failed attempts make a verdict at once: a sync and its three usual retries.
	mostAttempts = 4
)

// wait decides, look after look, whether a release has passed or failed. It reads no cluster and no clock.
type wait struct {
	Options
	deadline time.Time
	// arrival is when the release was first seen everywhere.
	arrival  time.Time
	attempts map[workloadID]attempts
	// wasCurrent holds the fleets that an earlier look has found current.
	wasCurrent map[workloadID]bool
}

type workloadID struct {
	Place
	kind, name string
}

// attempts counts the times that a workload has begun to fail. since is zero while it is not failing.
type attempts struct {
	failed int
	since  time.Time
}

func newWait(options Options, now time.Time) *wait {
	return &wait{
		Options: options, deadline: now.Add(options.Wait),
		attempts: map[workloadID]attempts{}, wasCurrent: map[workloadID]bool{},
	}
}

// over gives a look its verdict, and reports whether it is the last look.
func (w *wait) over(r *Report, now time.Time) bool {
	w.overlookRefills(r.Fleets)
	if w.arrival.IsZero() && r.arrived() {
		// A soak may run over, to see a cluster answer again or an empty fleet fill.
		w.arrival, w.deadline = now, now.Add(w.Soak+max(w.Timeout, 2*emptyFor))
	}
	late := !now.Before(w.deadline)
	if !w.arrival.IsZero() {
		r.Verdict, r.SoakSeconds = Soaking, int(now.Sub(w.arrival).Seconds())
	}
	switch {
	case w.failed(r, now, late):
		r.Verdict = blame(r)
	case r.Verdict == Soaking && now.Sub(w.arrival) >= w.Soak && len(r.Unreadable) == 0 &&
		!slices.ContainsFunc(r.Workloads(), Workload.inDoubt):
		r.Verdict = Passed
	default:
		return late || slices.ContainsFunc(r.Unreadable, func(u Unreadable) bool { return u.lasting })
	}
	return true
}

// overlookRefills keeps a fleet current while it replaces the servers of finished matches.
// Under real players some fleet is always doing so, and no single look would find every fleet current.
func (w *wait) overlookRefills(fleets []Workload) {
	for i, f := range fleets {
		id := workloadID{f.Place, f.Kind, f.Name}
		if w.wasCurrent[id] && f.refilling && f.Trouble == "" && !f.Failed {
			fleets[i].State, fleets[i].Advice = Current, Advice{}
		}
		w.wasCurrent[id] = w.wasCurrent[id] || f.State == Current
	}
}

// blame returns Untried if only a trial's Job or its cluster has failed, which says nothing of the build.
func blame(r *Report) Verdict {
	workloads := r.Workloads()
	if slices.ContainsFunc(workloads, func(w Workload) bool { return w.Failed && w.untried }) &&
		!slices.ContainsFunc(workloads, func(w Workload) bool { return w.failing() && !w.untried }) {
		return Untried
	}
	return Failed
}

// failing reports whether the release is going wrong for the workload. A crash loop does not count while the workload
// is behind, and so runs another release, nor during a soak, which judges crashes by its own rules.
func (w Workload) failing() bool {
	return w.Failed || w.Trouble == CrashLoop && w.State != Behind && w.Soak == nil
}

// inDoubt reports whether the workload is on its way to a failure, so that a soak should not end now.
func (w Workload) inDoubt() bool {
	return w.failing() || w.Soak != nil && !w.Soak.starvedSince.IsZero()
}

// failed reports whether a failure is certain. One failed attempt is not, while the cluster may try again.
func (w *wait) failed(r *Report, now time.Time, late bool) (certain bool) {
	trying := map[Place]bool{}
	for _, s := range r.Syncs {
		trying[s.Place], certain = s.State == "running" || s.State == "stuck", certain || s.Failed
	}
	for _, workload := range r.Workloads() {
		id := workloadID{workload.Place, workload.Kind, workload.Name}
		a := w.attempts[id]
		switch {
		case workload.State == Unreachable:
			continue
		case workload.Arrived() && !workload.Failed:
			a = attempts{}
		case !workload.failing():
			a.since = time.Time{}
		case a.since.IsZero():
			a = attempts{a.failed + 1, now}
		}
		w.attempts[id] = a
		givenUp := workload.failing() && now.Sub(a.since) >= retryWithin && (late || !trying[workload.Place])
		certain = certain || givenUp || workload.Soak != nil && workload.Soak.failed ||
			a.failed >= mostAttempts || late && a.failed > 1 && workload.failing()
	}
	return certain
}

// pause is the time until the next look. A large cluster is read less often, to spare its API server.
func (w *wait) pause(started, now time.Time) time.Duration {
	pause := max(shortestPause, now.Sub(started))
	if !w.arrival.IsZero() { // the watch misses nothing meanwhile
		pause = max(pause, min(w.Soak/20, 10*time.Second))
	}
	return min(pause, w.deadline.Sub(now))
}
