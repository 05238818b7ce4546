package onboard

import (
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/outdir"
	"fleetgen/pkg/gen/internal/input/edit"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/input/scaffold"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/shell"
	"fleetgen/pkg/gen/layout"
)

// NewRegion is what region add is told.
type NewRegion = scaffold.Region

// CheckRegionName runs before the name becomes part of a path.
func CheckRegionName(name string) error {
	if len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("%q cannot name a region: use up to 63 lowercase letters, digits and inner dashes", name)
	}
	if slices.Contains([]string{"project", "fleets", "images", "schema"}, name) {
		return fmt.Errorf("%q cannot name a region: a file of that name holds shared input", name)
	}
	return nil
}

// AddRegion writes a region's file, unless that would bring an error into the input.
// Without a wave or an environment that has one, the region joins the last wave.
func AddRegion(ctx context.Context, p *gen.Project, region NewRegion) (*Result, error) {
	if err := CheckRegionName(region.Name); err != nil {
		return nil, err
	}
	unlock, err := outdir.Lock(ctx, p.Root)
	if err != nil {
		return nil, err
	}
	defer unlock()
	before, findings, err := p.Load()
	if err != nil || findings.HasErrors() {
		return &Result{Findings: findings}, err
	}
	if existing := before.Input.Get("regions", region.Name); existing != nil {
		return nil, fmt.Errorf("region %s already exists, at %s", region.Name, existing.Pos)
	}
	if last := before.LastWave(); last > 0 && region.Wave == nil &&
		!before.Input.Has("environments", region.Environment, "wave") {
		region.Wave = &last
	}
	file := region.File()
	if scaffold.Exists(p.Root, file) {
		return nil, fmt.Errorf("%s already exists", file.Path)
	}
	// A record may be left from an earlier region of this name. The new region starts afresh, on its wave's revision.
	record := revision.RecordFile(region.Name)
	ownRecord := func(m *model.Project) []manifest.File {
		return slices.DeleteFunc(m.Revisions.Changes(), func(f manifest.File) bool { return f.Path != record })
	}
	files := append([]manifest.File{file}, ownRecord(before)...)
	after, findings, err := p.With(files...).Load()
	if err != nil {
		return nil, err
	}
	// What the region has yet to be given, such as its own sealed secrets, is a next step and not a mistake.
	stillToGive := func(f diag.Finding) bool {
		return f.Rule == diag.Incomplete && f.File != file.Path || f.Rule == diag.SealedValueShared
	}
	if wrong := slices.DeleteFunc(slices.Clone(findings), stillToGive); wrong.HasErrors() {
		return &Result{Findings: wrong}, nil
	}
	result := &Result{Files: []string{file.Path}}
	if written := ownRecord(after); len(written) > 0 {
		files, result.Files = append(files[:1], written...), append(result.Files, record)
	}
	for _, f := range findings {
		if stillToGive(f) && f.Rule != diag.SealedValueShared { // sealing is one of the steps below
			result.AddStep("set %s for this region", f.Path)
		}
	}
	result.listRegionSteps(after, after.Region(region.Name), file.Path)
	return result, edit.Save(p.Root, files)
}

// ApplyCommand gives Argo CD the project's AppProjects and ApplicationSets.
func ApplyCommand(m *model.Project) string {
	return "kubectl apply -k " + layout.FromRoot(layout.ArgoCD) + " " + shell.OnArgoCD(m.ArgoCDContext())
}
