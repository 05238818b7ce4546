package verify

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/layout"
)

// readDeployment reads the chosen regions of out/. Its findings are folders that do not build, with positions
// relative to out/.
func readDeployment(p *gen.Project, m *model.Project, regions []string) (deployment, diag.Findings, error) {
	out := os.DirFS(filepath.Join(p.Root, layout.Out))
	deployed, err := gen.ReadArgo(out)
	if err != nil {
		return deployment{}, diag.Findings{unbuildable(layout.ArgoCD, fmt.Errorf("out/argocd: %w", err))}, nil
	}
	if err := checkDeployed(deployed.Targets, regions); err != nil {
		return deployment{}, nil, err
	}

	plan := deployment{ArgoCD: deployed.Argo, SkipKinds: m.SkipKinds}
	var findings diag.Findings
	for i, t := range deployed.Targets {
		if len(regions) > 0 && !slices.Contains(regions, t.Region) {
			continue
		}
		if t.Objects, err = overlay.Build(out, t.Dir); err != nil {
			findings = append(findings, diag.Findings{unbuildable(t.Dir, err)}.InRegion(t.Region)...)
		}
		plan.Targets = append(plan.Targets, clusterToVerify(m, t, &deployed.Applications[i]))
		// The server cannot see into a templatePatch, so it is also shown the result.
		plan.ArgoCD = append(plan.ArgoCD, manifest.FromTyped(&deployed.Applications[i]))
	}
	return plan, findings, nil
}

// checkDeployed makes sure that out/ deploys something, and has each of the wanted regions.
func checkDeployed(targets []manifest.Target, wanted []string) error {
	if len(targets) == 0 {
		return errors.New(`out/ deploys no region: run "fleetgen generate" first`)
	}
	var regions []string
	for _, t := range targets {
		regions = append(regions, t.Region)
	}
	for _, name := range wanted {
		if !slices.Contains(regions, name) {
			remedy := cmp.Or(diag.Suggest(name, slices.Compact(regions)), `see "fleetgen region list"`)
			return fmt.Errorf("out/ has no region %q: %s", name, remedy)
		}
	}
	return nil
}

func unbuildable(dir string, err error) diag.Finding {
	finding := diag.Finding{
		Rule: "build", Severity: diag.Error, Pos: diag.Pos{File: dir}, Message: err.Error(),
		Remedy: "run fleetgen generate, which restores files in out/ that were edited by hand",
	}
	if failed, ok := errors.AsType[*overlay.Error](err); ok && failed.Pos.File != "" {
		finding.Pos, finding.Message = failed.Pos, failed.Message
	}
	return finding
}

// clusterToVerify joins a target to its cluster's facts. One that the input no longer has gets the project's.
func clusterToVerify(m *model.Project, t manifest.Target, app *argocd.Application) Target {
	settings, soaks := m.Settings, map[string]time.Duration{}
	if c := m.Region(t.Region).Cluster(t.Cluster); c != nil {
		settings = c.Settings
		for _, fleet := range c.Fleets {
			soaks[fleet.Name] = fleet.TrialSoak.Duration
		}
	}
	target := Target{Target: t, Platform: settings.Platform, ChartOwnsSDKAccount: settings.ChartOwnsSDKAccount}
	target.ServerSide, target.Soaks = app.Spec.HasSyncOption(argocd.ServerSideApply), soaks
	target.VersionsWaived = slices.ContainsFunc(m.Waivers, func(w model.Waiver) bool {
		return w.Rule == diag.UnsupportedVersion && (w.Region == "" || w.Region == t.Region)
	})
	if policy := app.Spec.SyncPolicy; policy != nil && policy.ManagedNamespaceMetadata != nil {
		target.NamespaceLabels = policy.ManagedNamespaceMetadata.Labels
	}
	return target
}
