package verify

import (
	"context"

	"fleetgen/pkg/gen/internal/cluster/apiserver"
	"fleetgen/pkg/gen/verify/internal/kind"
)

// runBackend starts clusters, tests the plan on them and removes them, even once ctx is
// cancelled. Whatever fails is in the report.
func runBackend(ctx context.Context, plan deployment, options Options) Report {
	if options.Server != nil {
		return runOnServer(ctx, options.Server, plan)
	}
	backend := options.Backend
	if backend == "" {
		backend = APIServer
		if options.Overrides.Any() || kind.DockerAnswers(ctx) == nil {
			backend = Kind
		}
	}
	r := newRun(backend, options)
	if backend == Kind {
		r.onKind(ctx, r.prepare(plan))
	} else {
		r.onAPIServer(ctx, r.prepare(plan))
	}
	return r.finish()
}

// runOnServer tests the plan as the apiserver backend does, on a running server that
// has the CRDs. It takes its objects off again, so one server can serve many plans, one at a time.
func runOnServer(ctx context.Context, server *apiserver.Server, plan deployment) Report {
	r := newRun(APIServer, Options{})
	if r.step(ctx, apiServerScope, "connect", func() error { return r.connect(server.Config) }) {
		r.applyAll(ctx, r.prepare(plan).all())
		r.step(ctx, apiServerScope, "remove the objects", func() error { return r.clear(ctx) })
	}
	return r.finish()
}
