package importer

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/importer/internal/adopt"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/input/scaffold"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/source"
)

// destination is the project that an import goes into.
type destination struct {
	*gen.Project
	// fresh describes the project if the import creates it.
	fresh   *scaffold.Project
	sources []manifest.File
	before  *gen.Output
}

// sourceOptions starts paths from the project's folder, as other commands do, unless one of them is not there.
func (o *Options) sourceOptions() source.Options {
	options := source.Options{Stdin: o.Stdin, MaxBytes: o.Limits.InputMiB << 20}
	missing := func(name string) bool {
		_, err := os.Stat(filepath.Join(o.Dir, name))
		return name != source.Stdin && !filepath.IsAbs(name) && err != nil
	}
	if !slices.ContainsFunc(o.Paths, missing) {
		options.Dir = o.Dir
	}
	return options
}

// openDestination opens the project around a folder, or describes a new one in it.
func openDestination(ctx context.Context, options Options) (*destination, error) {
	root, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	d := &destination{}
	if d.Project, err = gen.Open(root); err == nil {
		d.Limits = options.Limits
		d.sources, err = d.Sources()
	}
	if err != nil && !errors.Is(err, gen.ErrNoProject) && (d.Project != nil || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	// A chart's repository may have a regions/ of its own, full of values files.
	switch {
	case slices.ContainsFunc(d.sources, declaresProject):
		return d, nil
	case len(d.sources) > 0 && d.Root == root:
		return nil, fmt.Errorf("%s has a regions/ folder that is not a fleetgen project: "+
			"name another folder with -C", options.Dir)
	}
	d.Project = &gen.Project{Root: root, Limits: options.Limits}
	d.fresh = new(scaffold.Describe(ctx, d.Root, options.Name, options.GitURL))
	return d, nil
}

func declaresProject(file manifest.File) bool {
	text := string(file.Data)
	return path.Dir(file.Path) == gen.InputDir &&
		(strings.Contains(text, "package regions") || strings.Contains(text, "project") && strings.Contains(text, "git"))
}

// load builds the project as it is before the import, and makes sure that the region is new to it.
func (d *destination) load(region string) (err error) {
	project := d.Project
	if d.fresh != nil {
		d.sources = []manifest.File{d.fresh.File()}
		project = d.With(d.sources...)
	} else if d.sources, err = d.Sources(); err != nil { // they may have changed while another fleetgen held the lock
		return err
	}
	if d.before, err = project.BuildFiles(); err != nil {
		return err
	}
	if m := d.before.Model; m != nil && m.Input.Has("regions", region) {
		return fmt.Errorf("region %s already exists, at %s; import only adds regions",
			region, m.Input.Get("regions", region).Pos)
	}
	return d.refuseExisting(scaffold.Region{Name: region}.File())
}

// platform is what the project says about a cluster, overridden by the flags that the user gave.
func (d *destination) platform(given manifest.Platform) manifest.Platform {
	platform := d.before.Model.OverriddenBy(given)
	platform.PortRanges = given.PortRanges // an unknown range gets a placeholder
	return platform
}

// completeSource fills in what follows from the source and the project together.
func (d *destination) completeSource(existing *adopt.Source) {
	versions := &existing.Platform.Versions
	supported, known := agones.SupportedKubernetes(versions.Agones)
	if known && versions.Kubernetes == "" && !slices.Contains(supported, d.before.Model.Versions.Kubernetes) {
		versions.Kubernetes = slices.Max(supported)
	}
	if app := existing.Application; app != nil && d.fresh != nil && app.Namespace != d.before.Model.ArgoCD.Namespace {
		existing.ArgoNamespace = app.Namespace
	}
}

// skeleton is what a new project gets besides its workloads.
func (d *destination) skeleton() []manifest.File {
	if d.fresh == nil {
		return nil
	}
	pins := slices.DeleteFunc(d.fresh.Samples(), func(f manifest.File) bool { return path.Ext(f.Path) == ".cue" })
	return slices.Concat(d.sources, pins, d.fresh.SupportFiles(d.Root))
}

// refuseExisting returns an error if one of the files exists. The copy of the schema is fleetgen's own, and may.
func (d *destination) refuseExisting(files ...manifest.File) error {
	for _, file := range files {
		if !strings.HasSuffix(path.Dir(file.Path), scaffold.SchemaDir) && scaffold.Exists(d.Root, file) {
			return fmt.Errorf("%s already exists, and import overwrites nothing", file.Path)
		}
	}
	return nil
}
