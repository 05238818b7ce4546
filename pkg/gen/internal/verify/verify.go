// Package verify applies targets to a disposable cluster, and explains what fails.
package verify

import (
	"context"
	"time"

	"fleetgen/pkg/gen/gate"
	"fleetgen/pkg/gen/internal/apiserver"
	"fleetgen/pkg/gen/internal/verify/kind"
)

// DefaultTimeout is how long each wait may take.
const DefaultTimeout = 3 * time.Minute

// Options say how to verify.
type Options struct {
	// Backend is chosen by whether Docker answers, if empty.
	Backend gate.Backend
	// Assets is the folder with etcd and kube-apiserver.
	Assets string
	// CRDDirs hold CRDs to use in preference to Downloads. A later folder wins.
	CRDDirs       []string
	Downloads     apiserver.Downloads
	Timeout       time.Duration
	KeepOnFailure bool
	Overrides     gate.Overrides
	// Observer may be nil.
	Observer gate.Observer
}

// Run starts clusters, tests the plan on them and removes them, even once ctx is
// cancelled. Whatever fails is in the report.
func Run(ctx context.Context, plan Plan, options Options) gate.Report {
	backend := options.Backend
	if backend == "" {
		if backend = gate.APIServer; options.Overrides.Any() || kind.DockerAnswers(ctx) == nil {
			backend = gate.Kind
		}
	}
	r := newRun(backend, options)
	if backend == gate.Kind {
		r.onKind(ctx, r.prepare(plan))
	} else {
		r.onAPIServer(ctx, r.prepare(plan))
	}
	return r.finish()
}

// RunOn tests the plan as the apiserver backend does, on a running server that
// has the CRDs. It takes its objects off again, so one server can serve many plans, one at a time.
func RunOn(ctx context.Context, server *apiserver.Server, plan Plan) gate.Report {
	r := newRun(gate.APIServer, Options{})
	if r.step(ctx, apiServerScope, "connect", func() error { return r.connect(server.Config) }) {
		r.storeAll(ctx, r.prepare(plan).all())
		r.step(ctx, apiServerScope, "remove the objects", func() error { return r.clear(ctx) })
	}
	return r.finish()
}
