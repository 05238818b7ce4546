package gen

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

	"fleetgen/pkg/gen/internal/adopt"
	"fleetgen/pkg/gen/internal/api/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/outdir"
	"fleetgen/pkg/gen/internal/scaffold"
)

// destination is the project that an import goes into.
type destination struct {
	*Project
	// fresh describes the project if the import creates it.
	fresh   *scaffold.Project
	sources []manifest.File
	before  *Output
	unlock  func()
}

// reading starts paths from the project's folder, as other commands do, unless that has yet to be made.
func (o *ImportOptions) reading() inputOptions {
	reading := inputOptions{Stdin: o.Stdin, MaxBytes: o.Limits.InputMiB << 20}
	missing := func(name string) bool {
		_, err := os.Stat(filepath.Join(o.Dir, name))
		return name != stdinPath && !filepath.IsAbs(name) && err != nil
	}
	if !slices.ContainsFunc(o.Paths, missing) {
		reading.Dir = o.Dir
	}
	return reading
}

// openDestination opens and locks the project around a folder, or describes a new one in it.
func openDestination(ctx context.Context, options ImportOptions) (*destination, error) {
	root, err := filepath.Abs(options.Dir)
	if err != nil {
		return nil, err
	}
	d := &destination{unlock: func() {}}
	if d.Project, err = Open(root); err == nil {
		d.Limits = options.Limits
		d.sources, err = d.Sources()
	}
	if err != nil && !errors.Is(err, ErrNoProject) && (d.Project != nil || !errors.Is(err, fs.ErrNotExist)) {
		return nil, err
	}
	// A chart's repository may have a regions/ of its own, full of values files.
	switch ours := slices.ContainsFunc(d.sources, declaresProject); {
	case ours:
		return d, d.load(ctx, options.Region)
	case len(d.sources) > 0 && d.Root == root:
		return nil, fmt.Errorf("%s has a regions/ folder that is not a fleetgen project: name another folder with -C", options.Dir)
	}
	d.Project = &Project{Root: root, Limits: options.Limits}
	d.fresh = new(d.describe(ctx, options.Name, options.GitURL))
	d.sources = []manifest.File{d.fresh.File()}
	d.before, err = d.With(d.sources...).build(false)
	return d, err
}

func declaresProject(file manifest.File) bool {
	text := string(file.Data)
	return path.Dir(file.Path) == inputDir &&
		(strings.Contains(text, "package regions") || strings.Contains(text, "project") && strings.Contains(text, "git"))
}

func (d *destination) load(ctx context.Context, region string) error {
	unlock, err := outdir.Lock(ctx, d.Root)
	if err != nil {
		return err
	}
	// The files may have changed while another fleetgen held the lock.
	if d.sources, err = d.Sources(); err == nil {
		d.before, err = d.build(false)
	}
	if err == nil && d.before.Model != nil && d.before.Model.Input.Has("regions", region) {
		err = fmt.Errorf("region %s already exists, at %s; import only adds regions", region, d.before.Model.Input.Get("regions", region).Pos)
	}
	if file := (scaffold.Region{Name: region}).File(); err == nil && len(d.absent([]manifest.File{file})) == 0 {
		err = fmt.Errorf("%s already exists, and import overwrites nothing", file.Path)
	}
	if d.unlock = unlock; err != nil {
		unlock()
	}
	return err
}

// platform is the project's facts about a cluster, under those that the user gave.
func (d *destination) platform(given manifest.Platform) manifest.Platform {
	platform := overridden(d.before.Model.Platform, given)
	platform.PortRanges = given.PortRanges // an unknown range gets a placeholder
	return platform
}

// settle fills in what follows from the source and the project together.
func (d *destination) settle(source *adopt.Source) {
	versions := &source.Platform.Versions
	supported, known := agones.SupportedKubernetes(versions.Agones)
	if known && versions.Kubernetes == "" && !slices.Contains(supported, d.before.Model.Versions.Kubernetes) {
		versions.Kubernetes = slices.Max(supported)
	}
	if app := source.Application; app != nil && d.fresh != nil && app.Namespace != d.before.Model.ArgoCD.Namespace {
		source.ArgoNamespace = app.Namespace
	}
}

// skeleton is what a new project gets besides its workloads.
func (d *destination) skeleton() []manifest.File {
	if d.fresh == nil {
		return nil
	}
	pins := slices.DeleteFunc(d.fresh.Samples(), func(f manifest.File) bool { return path.Ext(f.Path) == ".cue" })
	return slices.Concat(d.sources, pins, d.surroundings(*d.fresh))
}

// create writes files that must all be new. The copy of the schema is fleetgen's own.
func (d *destination) create(files []manifest.File) error {
	for _, file := range files {
		if path.Dir(file.Path) != scaffold.SchemaDir && len(d.absent([]manifest.File{file})) == 0 {
			return fmt.Errorf("%s already exists, and import overwrites nothing", file.Path)
		}
	}
	return saveFiles(d.Root, files)
}
