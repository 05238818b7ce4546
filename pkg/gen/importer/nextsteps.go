package importer

import (
	"cmp"
	"strings"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/importer/internal/adopt"
	"fleetgen/pkg/gen/internal/input/scaffold"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/shell"
	"fleetgen/pkg/gen/onboard"
)

// listNextSteps lists what stands between the written files and a region that Argo CD syncs from them.
func (s *Result) listNextSteps(source *adopt.Source, draft *adopt.Draft, out *gen.Output) {
	m, file := out.Model, s.Files[0]
	cluster := m.Region(source.Region).Clusters[0]
	if m.Git.URL == scaffold.PlaceholderGitURL {
		s.AddStep("set project.git.url in regions/project.cue to this repository's URL")
	}
	if m.HookImage == manifest.PlaceholderHookImage {
		s.AddStep("before you turn the trial on, %s", onboard.HookImageStep)
	}
	if source.Platform.Versions.Agones == "" {
		s.AddStep("check that the cluster has Agones %s on Kubernetes %s, or set versions in %s",
			cluster.Versions.Agones, cluster.Versions.Kubernetes, file)
	}
	s.AddStep("set timeZone and operators in %s", file)
	s.NextSteps = append(s.NextSteps, draft.NextSteps()...)
	s.AddStep("run `fleetgen generate`, then commit and push regions/ and out/")
	if len(m.Regions) == 1 {
		s.AddStep("give Argo CD its health checks and policy:\n%s",
			strings.Join(onboard.SettingsCommands(out.Files), "\n"))
	}
	old, namespace, onArgoCD := "OLD", m.ArgoCD.Namespace, shell.OnArgoCD(m.ArgoCDContext())
	if source.Application != nil {
		old = cluster.Application
		namespace = cmp.Or(source.Application.Namespace, namespace)
	}
	s.AddStep("make the old Application safe to lose, "+
		"since deleting it with its finalizer deletes its Fleets and their matches.\n"+
		"Take the finalizer out of whatever creates it, and then:\n"+
		`kubectl -n %s patch application %s --type merge -p '{"metadata":{"finalizers":null}}' %s`,
		namespace, old, onArgoCD)
	// An ApplicationSet takes over only an Application of the same name in its own namespace.
	if source.Application == nil || namespace != m.ArgoCD.Namespace {
		s.AddStep("delete it: kubectl -n %s delete application %s %s\n"+
			"If Helm installed the fleets, never run helm uninstall: that deletes them.", namespace, old, onArgoCD)
	} else {
		s.AddStep("have any parent Application or ApplicationSet let go of %s, "+
			"which fleetgen's ApplicationSet takes over", old)
	}
	s.AddStep("hand over every region in out/, which from then on syncs automatically: %s", onboard.ApplyCommand(m))
}
