package validate

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/source"
	"fleetgen/pkg/gen/layout"
)

func rootWithOutput(dir string) (string, error) {
	p, err := gen.Open(dir)
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(filepath.Join(p.Root, layout.Out)); errors.Is(err, fs.ErrNotExist) {
		return "", errors.New(`there is no out/ yet: run "fleetgen generate"`)
	}
	return p.Root, nil
}

// projectOf returns the root of the project whose out/ holds a kustomization, or "".
func (v *run) projectOf(src source.Source) string {
	for dir := v.reading.Abs(src.Path); src.Kustomized && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) != layout.Out || !layout.IsGenerated(dir) {
			continue
		}
		if p, err := gen.Open(dir); err == nil && p.Root == filepath.Dir(dir) {
			return p.Root
		}
	}
	return ""
}

// checkCluster checks a cluster's folder of some project's out/ as soon as it is built. It then frees all but the
// objects' names, so that a thousand clusters are never in memory together.
func (v *run) checkCluster(src *source.Source) {
	root := v.projectOf(*src)
	if root == "" || src.Findings != nil {
		return
	}
	o := v.outputOf(root)
	folder := o.folderOf(v.reading.Abs(src.Path))
	if o.validator == nil || !strings.HasPrefix(folder, layout.Clusters+"/") {
		return
	}
	o.checked.Store(folder, o.check(folder, src.Objects))
	for i, object := range src.Objects {
		if !check.IsCRD(object) {
			src.Objects[i] = &manifest.Object{APIVersion: object.APIVersion, Kind: object.Kind, Name: object.Name}
		}
	}
}

// outputOf loads a project once.
func (v *run) outputOf(root string) *output {
	load, _ := v.outputs.LoadOrStore(root, sync.OnceValue(func() *output { return v.loadOutput(root) }))
	return load.(func() *output)()
}

// loadOutput finds the facts, CRDs and waivers that a project's input gives, and its Applications.
func (v *run) loadOutput(root string) *output {
	o := &output{dir: filepath.Join(root, layout.Out), platform: v.Platform}
	m, findings, err := (&gen.Project{Root: root, Limits: v.Limits}).Load()
	if err != nil || findings.HasErrors() {
		o.findings, o.err = findings, err
		return o
	}
	reading, definitions := source.Options{Dir: root, MaxBytes: v.reading.MaxBytes}, &source.Input{}
	if m.CRDs != "" {
		if definitions, o.err = source.Read(reading, m.CRDs); o.err != nil {
			return o
		}
	}
	options := check.Options{Skip: m.SkipKinds, RequirePinnedImages: !m.AllowUnpinnedImages}
	o.validator, o.findings = v.validator(options, definitions.Objects())
	o.model, o.findings = m, append(o.findings, definitions.Findings...)
	if argo, err := source.Read(reading, filepath.Join(o.dir, layout.ArgoCD)); err == nil {
		o.readArgo(argo.Objects())
	}
	return o
}

// generated checks kustomizations of a project's out/ as they are on disk.
func (v *run) generated(root string, sources []source.Source) error {
	o := v.outputOf(root)
	v.report(o.findings...)
	if o.validator == nil {
		return o.err
	}
	v.count(sources, o.validator)
	folders := make([]string, len(sources))
	for i, src := range sources {
		folders[i] = o.folderOf(v.reading.Abs(src.Path))
	}
	for _, agones := range o.agonesVersions(folders) {
		if err := v.checkGiven(agones); err != nil {
			return err
		}
	}
	found := make([]diag.Findings, len(sources))
	parallel.Each(len(sources), func(i int) {
		if findings, done := o.checked.Load(folders[i]); done {
			found[i] = findings.(diag.Findings)
		} else {
			found[i] = o.check(folders[i], sources[i].Objects)
		}
	})
	v.report(slices.Concat(found...)...)
	return nil
}

// output is what is known about the folders of one out/.
type output struct {
	dir string
	// model and validator are nil if the input does not load. findings and err then say why.
	model     *model.Project
	validator *check.Validator
	findings  diag.Findings
	err       error
	// checked holds, by folder, the findings of the clusters that checkCluster has dealt with.
	checked sync.Map
	// platform overrides each cluster's facts.
	platform manifest.Platform
	// applications are by their folder inside out/, and projects by name.
	applications map[string]*argocd.Application
	projects     map[string]*argocd.AppProject
}

// folderOf returns the path inside out/ of an absolute path.
func (o *output) folderOf(path string) string {
	return filepath.ToSlash(strings.TrimPrefix(path, o.dir+string(filepath.Separator)))
}

// readArgo reads the Applications and AppProjects of out/argocd. Mistakes in them are reported with that folder.
func (o *output) readArgo(objects []*manifest.Object) {
	o.applications, o.projects = map[string]*argocd.Application{}, projectsIn(objects)
	deployed, _ := gen.ExpandArgo(objects)
	for i, target := range deployed.Targets {
		o.applications[target.Dir] = &deployed.Applications[i]
	}
}

// placeOf returns the region and the cluster that a folder inside out/ belongs to. Either may be nil.
func (o *output) placeOf(folder string) (*model.Region, *model.Cluster) {
	parts := append(strings.Split(folder, "/"), "", "")
	region := o.model.Region(parts[1])
	return region, region.Cluster(parts[2])
}

// agonesVersions returns the versions that some folders run on, or the project's if none is a region's.
func (o *output) agonesVersions(folders []string) (versions []string) {
	for _, folder := range folders {
		if region, c := o.placeOf(folder); region != nil {
			versions = append(versions, cmp.Or(c, region.Clusters[0]).Versions.Agones)
		}
	}
	if len(versions) == 0 {
		return []string{o.model.Versions.Agones}
	}
	slices.Sort(versions)
	return slices.Compact(versions)
}

func (o *output) check(folder string, objects []*manifest.Object) diag.Findings {
	set := check.Set{Objects: objects, Generated: true}
	region, c := o.placeOf(folder)
	if region == nil { // The folder serves every region, so any region's waiver covers it.
		set.Platform = o.model.OverriddenBy(o.platform)
		return gen.Verdict(o.model, o.validator.Check(set), nil)
	}
	if c == nil { // An overlay holds the objects of its region's first cluster.
		c = region.Clusters[0]
		set.Application = o.applications[layout.ClusterDir(region.Name, c.Name)]
	} else if set.Application = o.applications[folder]; set.Application != nil {
		set.Project = o.projects[set.Application.Spec.Project]
	}
	set.Platform, set.ChartOwnsSDKAccount = c.OverriddenBy(o.platform), c.ChartOwnsSDKAccount
	return gen.Verdict(o.model, o.validator.Check(set).InRegion(region.Name), nil)
}
