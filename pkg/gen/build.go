package gen

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"sync"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/check/rulebooks"
	"fleetgen/pkg/gen/internal/deployed/guard"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/render"
	"fleetgen/pkg/gen/layout"
)

// Output is what the input generates. If Findings has errors it has no Files, and the other fields are incomplete.
type Output struct {
	Model    *model.Project
	Findings diag.Findings
	// Files have paths inside out/.
	Files       []manifest.File
	Inventories []manifest.Inventory
	// Targets are the clusters' objects, and Argo those of out/argocd.
	Targets []manifest.Target
	Argo    []*manifest.Object

	// found is Findings before waivers are applied.
	found diag.Findings
}

// Build evaluates, renders and validates the project in memory.
func (p *Project) Build() (*Output, error) {
	return p.build(wanted{files: true, object: func(*manifest.Object) bool { return true }})
}

// BuildFiles is Build for a caller that needs none of the Targets' objects.
func (p *Project) BuildFiles() (*Output, error) {
	return p.build(wanted{files: true, object: func(*manifest.Object) bool { return false }})
}

// BuildObjects is Build for a caller that needs no Files, and only some of the Targets' objects.
func (p *Project) BuildObjects(keep func(*manifest.Object) bool) (*Output, error) {
	return p.build(wanted{object: keep})
}

// wanted is what a caller needs of each region. The rest is freed as soon as the region is checked, because objects
// and files are most of the memory of a large project.
type wanted struct {
	files  bool
	object func(*manifest.Object) bool
}

func (p *Project) build(want wanted) (*Output, error) {
	m, findings, err := p.load()
	if m == nil {
		return &Output{Findings: findings.Fold()}, err
	}
	out, err := p.buildModel(m, findings, want)
	if err != nil {
		return nil, err
	}
	return out, p.judgeWaiting(out, want.files && !p.ignoreWaiting)
}

// buildModel renders and checks a model, which was loaded with those findings.
func (p *Project) buildModel(m *model.Project, findings diag.Findings, want wanted) (*Output, error) {
	crds, crdFindings, err := p.crds(m)
	if err != nil {
		return nil, err
	}
	b := builder{
		renderer: render.Renderer{Project: m, ClusterScoped: crds.ClusterScoped},
		validator: rulebooks.New(check.Options{
			CRDs: crds, Skip: m.SkipKinds, RequirePinnedImages: !m.AllowUnpinnedImages,
		}),
		want: want, largeFiles: &sync.Map{},
	}
	policyFindings := p.checkPolicies(m)
	regions := make([]regionOutput, len(m.Regions))
	parallel.Each(len(regions), func(i int) { regions[i] = b.region(m.Regions[i]) })

	out := &Output{Model: m, found: slices.Concat(findings, crdFindings, p.checkCheckout(m), policyFindings)}
	var apps []*render.App
	var ended []guard.EndedSchedule
	for _, r := range regions {
		apps, ended = append(apps, r.apps...), append(ended, r.ended...)
		out.found = append(out.found, r.Findings...)
		out.Files = append(out.Files, r.Files...)
		out.Inventories = append(out.Inventories, r.Inventories...)
		out.Targets = append(out.Targets, r.Targets...)
		out.Argo = append(out.Argo, r.Argo...)
	}
	if len(ended) > 0 {
		out.found = append(out.found, guard.JudgeEndedSchedules(ended, p.deployed())...)
	}
	if !Verdict(m, out.found, nil).HasErrors() {
		// The regions' ApplicationSet needs no check of its own: each Application that it expands to has had one.
		files, set, install := b.renderer.Shared(apps)
		if want.files {
			out.Files = append(out.Files, files...)
		}
		out.Argo = slices.Concat(out.Argo, []*manifest.Object{set}, install)
		out.found = append(out.found, b.validator.Check(check.Set{Objects: install, Generated: true})...)
	}
	return out, out.conclude()
}

// conclude gives the verdict on a build, and makes sure that only a whole output can be written.
func (out *Output) conclude() error {
	out.Findings = Verdict(out.Model, out.found, buildRules())
	if out.Findings.HasErrors() {
		out.Files = nil
		return nil
	}
	for _, region := range out.Model.Regions {
		if slices.ContainsFunc(region.Clusters, func(c *model.Cluster) bool { return c.Partial }) {
			return fmt.Errorf("a part of region %s was left out with no error, which is a fault in fleetgen", region.Name)
		}
	}
	return nil
}

type builder struct {
	renderer  render.Renderer
	validator *check.Validator
	want      wanted
	// largeFiles maps the checksum of each large file to its data.
	largeFiles *sync.Map
}

// shareLarge keeps one copy in memory of a large file that many regions have, such as a config.
func (b builder) shareLarge(files []manifest.File) {
	for i, file := range files {
		if len(file.Data) > 32<<10 {
			first, _ := b.largeFiles.LoadOrStore(sha256.Sum256(file.Data), file.Data)
			files[i].Data = first.([]byte)
		}
	}
}

type regionOutput struct {
	Output
	apps  []*render.App
	ended []guard.EndedSchedule
}

func (b builder) region(region *model.Region) regionOutput {
	var out regionOutput
	folders := make([]*render.Folder, len(region.Clusters))
	for i, c := range region.Clusters {
		folders[i] = b.renderer.Render(region, c)
	}
	appProject := b.renderer.AppProject(region, folders)
	argo := []*manifest.Object{appProject}
	for _, folder := range folders {
		c, app := folder.Cluster, b.renderer.App(region, folder)
		application := b.renderer.Application(app)
		argo, out.apps = append(argo, application), append(out.apps, app)
		for _, f := range append(checkPlatform(c), b.check(folder, application, appProject)...) {
			if f.Rule == diag.ScheduleEnded {
				out.ended = append(out.ended, guard.NewEndedSchedule(f, region.Name, c.Server, folder.Objects))
			} else {
				out.Findings = append(out.Findings, f)
			}
		}

		target := manifest.Target{
			Region: region.Name, Cluster: c.Name, Server: c.Server, Namespace: c.Namespace,
			Application: c.Application, Dir: layout.ClusterDir(region.Name, c.Name), Objects: folder.Objects,
			Context: c.Context, Sync: &application.Typed.(*argocd.Application).Spec,
		}
		out.Inventories = append(out.Inventories, target.Inventory())
		unwanted := func(o *manifest.Object) bool { return !b.want.object(o) }
		target.Objects = slices.DeleteFunc(slices.Clone(target.Objects), unwanted)
		out.Targets = append(out.Targets, target)
	}
	written := region.Source.Parent.Get(region.Name)
	if b.renderer.Project.Input.Get("project").Valid() && region.Source.Valid() && written.Valid() {
		out.Findings = append(out.Findings, b.validator.Check(check.Set{Objects: argo, Generated: true})...)
	}
	if b.want.files {
		out.Files = b.renderer.Layout(region, folders)
		out.Files = append(out.Files, render.ProjectFile(region, appProject))
		b.shareLarge(out.Files)
	}
	out.Findings.InRegion(region.Name)
	out.Argo = []*manifest.Object{appProject}
	return out
}

func (b builder) check(folder *render.Folder, application, appProject *manifest.Object) diag.Findings {
	c := folder.Cluster
	set := check.Set{
		Objects: folder.Objects, Platform: c.Platform, ChartOwnsSDKAccount: c.ChartOwnsSDKAccount, Generated: true,
		Application: application.Typed.(*argocd.Application),
	}
	if !c.Partial {
		set.Project = appProject.Typed.(*argocd.AppProject)
	}
	findings := b.validator.Check(set)
	if c.Partial {
		// What seems to be missing may only have been left out for its own mistake.
		findings = slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Severity == diag.Warning })
	}
	return append(folder.Findings, dropIfPlatformIsWrong(c, findings)...)
}
