package status

import (
	"context"
	"fmt"
	"sync"
	"time"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/cluster/trial"
)

// soak watches one cluster's servers. It cannot poll, because a server that crashes is gone within a second.
type soak struct {
	mu sync.Mutex
	ledger
	// err says why no changes are arriving. started is closed when the first attempt to watch has its answer.
	err     error
	started chan struct{}
	once    sync.Once
	explain func(server string) (trial.Verdict, error)
}

// startSoak returns once the watch is running, or has met its first error. The watch ends with ctx.
func (c *cluster) startSoak(ctx context.Context) {
	// A cluster with no fleet may have no Agones. Each look reports a login that has failed.
	if len(c.fleets) == 0 || c.open() != nil {
		return
	}
	s := &soak{ledger: newLedger(), started: make(chan struct{})}
	s.explain = func(server string) (trial.Verdict, error) { return trial.Explain(ctx, c.client, c.Namespace, server) }
	c.soak = s
	servers := kube.Resource{APIVersion: agones.Version, Plural: "gameservers", Namespace: c.Namespace}
	go kube.Watch(ctx, c.client, servers, s)
	select {
	case <-s.started:
	case <-ctx.Done():
	}
}

func (s *soak) Listed(all []live.Server) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.list(all, time.Now())
}

func (s *soak) Changed(server live.Server, deleted bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// The pod is read at once, because Agones is about to delete it.
	if f := s.note(server, deleted, time.Now()); f != nil && len(s.sets[server.Set()].failures) <= mostExamined {
		go s.examine(f, server.Metadata.Name)
	}
}

// examine adds to a failure what the server's pod, events and log say. The failure counts even if none can be read.
func (s *soak) examine(f *failure, server string) {
	v, err := s.explain(server)
	s.mu.Lock()
	defer s.mu.Unlock()
	if err == nil {
		f.crashed, f.details = v.Crashed, append([]string{server + ": " + v.Reason}, v.Details()...)
	}
}

func (s *soak) Connected(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.err = err
	s.once.Do(func() { close(s.started) })
}

// broken says why the soak, which may be nil, is blind.
func (s *soak) broken() error {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err == nil {
		return nil
	}
	return fmt.Errorf("watch gameservers: %w", s.err)
}

// fill adds to a fleet what the watch has seen. Servers are new or old by the template of their GameServerSet.
func (s *soak) fill(w *Workload, t tally, sets []*agones.GameServerSet) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, set := range sets {
		s.set(set.Name, w.Name).template = set.Spec.Template.Digest()
	}
	w.Soak = s.sum(w.Name, t.digest, t.size, time.Now())
}
