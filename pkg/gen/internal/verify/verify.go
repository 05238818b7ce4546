// Package verify applies targets to a disposable cluster, and explains what fails.
package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"fleetgen/pkg/gen/api/agones"
	"fleetgen/pkg/gen/gate"
	"fleetgen/pkg/gen/internal/apiserver"
	"fleetgen/pkg/gen/internal/verify/diagnose"
	"fleetgen/pkg/gen/internal/verify/kind"
	"fleetgen/pkg/gen/manifest"
)

// DefaultTimeout is how long each wait may take.
const DefaultTimeout = 3 * time.Minute

// Target is one Application's objects, with what is known of its cluster.
type Target struct {
	manifest.Target
	Platform manifest.Platform
	// NamespaceLabels are those that Argo CD puts on the namespace.
	NamespaceLabels map[string]string
	// ChartOwnsSDKAccount says that the namespace has its SDK account from the Agones chart, not from Objects.
	ChartOwnsSDKAccount bool
}

func (t Target) scope() string {
	if t.Cluster == "" {
		return t.Region
	}
	return t.Region + "/" + t.Cluster
}

// Plan is what to verify.
type Plan struct {
	Targets []Target
	// ArgoCD holds the objects that go to Argo CD's own cluster.
	ArgoCD []*manifest.Object
}

// Options say how to verify.
type Options struct {
	// Backend is chosen by whether Docker answers, if empty.
	Backend gate.Backend
	// Assets is the folder with etcd and kube-apiserver.
	Assets string
	// CRDDir, if set, holds CRDs to use in preference to Downloads.
	CRDDir        string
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
		r.onKind(ctx, plan.withDefaults())
	} else {
		r.onAPIServer(ctx, plan.withDefaults())
	}
	return r.finish()
}

// RunOn tests the plan as the apiserver backend does, on a running server that
// has the CRDs. It takes its objects off again, so one server can serve many plans, one at a time.
func RunOn(ctx context.Context, server *apiserver.Server, plan Plan) gate.Report {
	r := newRun(gate.APIServer, Options{})
	if r.step(ctx, apiServerScope, "connect", func() error { return r.connect(server.Config) }) {
		r.storeAll(ctx, plan.withDefaults().withArgoCD())
		r.step(ctx, apiServerScope, "remove the objects", func() error { return r.clear(ctx) })
	}
	return r.finish()
}

func (p Plan) withDefaults() Plan {
	p.Targets = slices.Clone(p.Targets)
	for i := range p.Targets {
		versions := &p.Targets[i].Platform.Versions
		versions.Agones = cmp.Or(versions.Agones, manifest.DefaultAgonesVersion)
		versions.Kubernetes = cmp.Or(versions.Kubernetes, manifest.DefaultKubernetesVersion)
	}
	return p
}

// withArgoCD returns the targets, then Argo CD's objects as one more.
func (p Plan) withArgoCD() []Target {
	if len(p.ArgoCD) == 0 {
		return p.Targets
	}
	argo := Target{Target: manifest.Target{Region: "argocd", Namespace: "argocd", Objects: p.ArgoCD}}
	argo.Platform.Versions.Agones = manifest.DefaultAgonesVersion
	if len(p.Targets) > 0 { // it needs no Agones, so it shares a server
		argo.Platform = p.Targets[len(p.Targets)-1].Platform
	}
	return append(slices.Clone(p.Targets), argo)
}

// groupBy splits targets among clusters, keeping their order.
func groupBy(targets []Target, key func(manifest.Platform) string) (groups [][]Target) {
	for _, t := range targets {
		if i := slices.IndexFunc(groups, func(g []Target) bool { return key(g[0].Platform) == key(t.Platform) }); i >= 0 {
			groups[i] = append(groups[i], t)
		} else {
			groups = append(groups, []Target{t})
		}
	}
	return groups
}

// checkVersions refuses any pair of versions that Agones does not support.
func checkVersions(targets []Target) error {
	var errs []error
	for _, group := range groupBy(targets, func(p manifest.Platform) string { return fmt.Sprint(p.Versions) }) {
		if err := supports(group[0].Platform.Versions.Agones, group[0].Platform.Versions.Kubernetes); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", group[0].scope(), err))
		}
	}
	return errors.Join(errs...)
}

func supports(agonesVersion, kubernetesVersion string) error {
	minors, known := agones.SupportedKubernetes(agonesVersion)
	if !known {
		return because(diagnose.VersionMismatch, "Agones %s is not among the releases that fleetgen has pins for, 1.%d to 1.%d",
			agonesVersion, agones.OldestMinor, agones.NewestMinor)
	}
	if !slices.Contains(minors, minorOf(kubernetesVersion)) {
		return because(diagnose.VersionMismatch, "Agones %s supports Kubernetes %s to %s, not %s",
			agonesVersion, minors[0], minors[len(minors)-1], kubernetesVersion)
	}
	return nil
}

// minorOf cuts "1.59.2" to "1.59".
func minorOf(version string) string {
	minor, _ := agones.Minor(version)
	return fmt.Sprintf("1.%d", minor)
}
