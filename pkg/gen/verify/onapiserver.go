package verify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"fleetgen/pkg/gen/internal/cluster/apiserver"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/manifest"
)

const apiServerScope = string(APIServer)

// onAPIServer starts one server for each Agones version, as the CRDs differ.
func (r *run) onAPIServer(ctx context.Context, plan deployment) {
	groups := groupBy(plan.all(), func(p manifest.Platform) string { return minorOf(p.Versions.Agones) })
	crds := make([]apiserver.CRDs, len(groups))
	var programs apiserver.Programs
	if !r.step(ctx, apiServerScope, "preflight", func() (err error) {
		if r.Overrides.Any() {
			return errors.New("--stand-ins, --load, --image, --arg, --env, --secret, --node-image and --chart " +
				"need --backend kind, as the apiserver backend runs no containers")
		}
		if programs, err = apiserver.FindPrograms(r.Assets); err != nil && r.Backend == "" {
			err = fmt.Errorf("no Docker engine answers for the kind backend, and %w", err)
		}
		return errors.Join(err, checkVersions(slices.DeleteFunc(slices.Clone(plan.Targets), func(t Target) bool {
			return t.VersionsWaived
		})))
	}) || !r.step(ctx, apiServerScope, "find the CRDs", func() error { return r.findCRDs(ctx, groups, crds) }) {
		return
	}

	r.notProved("that Agones's webhooks accept the objects; fleetgen validate checks their rules")
	r.notProved("that images pull, pods are scheduled, secrets resolve or servers become Ready")
	r.notProved("that a server can be allocated, and survives a roll; --backend kind tests that")
	r.notProved("that Argo CD syncs the objects and runs their hooks")
	for _, dir := range r.CRDDirs {
		r.notProved("that the CRDs in %s are those of the clusters' versions", dir)
	}
	for i, targets := range groups {
		r.withAPIServer(ctx, programs, crds[i], targets)
		if r.report.Kept != nil || ctx.Err() != nil {
			return
		}
	}
}

func (r *run) withAPIServer(ctx context.Context, programs apiserver.Programs, crds apiserver.CRDs, targets []Target) {
	var server *apiserver.Server
	passed := r.step(ctx, apiServerScope, "start etcd and kube-apiserver", func() (err error) {
		if server, err = apiserver.Start(programs); err != nil {
			return err
		}
		return r.connect(server.Config)
	})
	if server == nil {
		return
	}
	defer func() {
		apiServer, etcd := server.PIDs()
		// At the default signal, kube-apiserver would keep waiting for the etcd that has just stopped.
		kept := keptAt(server.Kubeconfig, server.Dir, "kill", "-KILL", strconv.Itoa(apiServer), strconv.Itoa(etcd))
		r.tearDown(ctx, !passed, kept, func(context.Context) error { return server.Stop() })
	}()
	install := func() error { return crds.Install(server.Config) }
	passed = passed && r.step(ctx, apiServerScope, "install the CRDs", install) && r.applyAll(ctx, targets)
}

// applyAll tests every target, unless the cluster is at fault or is to be kept as it was at a failure.
func (r *run) applyAll(ctx context.Context, targets []Target) (passed bool) {
	passed = true
	for _, t := range targets {
		if r.applyTarget(ctx, t) {
			continue
		}
		passed = false
		if r.KeepOnFailure || r.report.Steps[len(r.report.Steps)-1].Failure.Fault == Environment {
			break
		}
	}
	return passed
}

// applyTarget shows that the server takes a target's objects on create and on update, both client-side and server-side.
func (r *run) applyTarget(ctx context.Context, t Target) bool {
	var objects []*manifest.Object
	for _, wave := range waves(t.Objects) {
		objects = append(objects, wave.objects...)
	}
	serverSide := func(resource kube.Resource, o *manifest.Object, dryRun bool) error {
		return r.client.ApplyServerSide(ctx, resource, o.Name, o.Node.JSON(),
			kube.Write{DryRun: dryRun || divertsRequests(o)})
	}
	create := func() error {
		if err := cmp.Or(r.prepareNamespaces(ctx, t), r.addSDKRole(ctx), r.compareVersion(ctx)); err != nil {
			return err
		}
		return r.each(ctx, objects, func(resource kube.Resource, o *manifest.Object) error {
			// An object can be created only once, so the server-side apply is a dry run.
			// The client-side error is preferred, because it is easier to read.
			dryErr := serverSide(resource, o, true)
			return cmp.Or(r.apply(ctx, resource, o, kube.Write{}), dryErr)
		})
	}
	update := func() error {
		return r.each(ctx, objects, func(resource kube.Resource, o *manifest.Object) error {
			if err := r.apply(ctx, resource, o, kube.Write{}); err != nil {
				return err
			}
			return serverSide(resource, o, false)
		})
	}
	if !r.step(ctx, t.scope(), "apply in wave order", create) || !r.step(ctx, t.scope(), "apply again", update) {
		return false
	}
	hasPods := slices.ContainsFunc(objects, func(o *manifest.Object) bool {
		w, _ := workloadOf(o)
		return w != nil
	})
	return !hasPods || r.step(ctx, t.scope(), "dry-run the pods", func() error { return r.dryRunPods(ctx) })
}

func (r *run) compareVersion(ctx context.Context) error {
	version, err := r.client.Version(ctx)
	if wanted := r.target.Platform.Versions.Kubernetes; err == nil && wanted != "" && version != minorOf(wanted) {
		r.notProved("that Kubernetes %s accepts the objects: this server is %s", wanted, version)
	}
	return err
}
