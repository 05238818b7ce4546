// Package onboard starts a project, and adds and lists its regions.
package onboard

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/edit"
	"fleetgen/pkg/gen/internal/input/scaffold"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/layout"
)

// InitOptions are the flags of init. What is empty is taken from the folder and its git repository.
type InitOptions struct {
	Name, GitURL, Region, Server, HookImage string
	// Refresh only brings an existing project's editor support up to date.
	Refresh bool
}

// Result is what init or region add wrote, and what is left to do. If Findings has errors, nothing was written.
type Result struct {
	Findings diag.Findings `json:"findings"`
	// Files have paths from the project's root.
	Files     []string `json:"files"`
	NextSteps []string `json:"owed"`
}

// Init starts a project in dir. It overwrites nothing but its own copy of the schema.
func Init(ctx context.Context, dir string, options InitOptions) (*Result, error) {
	if options.Refresh {
		return refresh(dir)
	}
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p := &gen.Project{Root: root, Limits: gen.DefaultLimits()}
	if sources, _ := p.Sources(); len(sources) > 0 {
		return nil, fmt.Errorf(`%s already has input in regions/; "fleetgen init --refresh" adds editor support to it`, dir)
	}
	project := scaffold.Describe(ctx, p.Root, options.Name, options.GitURL)
	project.HookImage = options.HookImage
	region := scaffold.Region{
		Name: options.Region, Cluster: "main", Server: cmp.Or(options.Server, manifest.PlaceholderServer), TimeZone: "UTC",
	}
	if err := CheckRegionName(region.Name); err != nil {
		return nil, err
	}
	files := slices.Concat([]manifest.File{project.File(), region.File()}, project.Samples(), project.SupportFiles(root),
		scaffold.Attributes(root))

	out, err := p.With(files...).BuildFiles()
	if err != nil {
		return nil, err
	}
	if out.Findings.HasErrors() {
		return &Result{Findings: out.Findings}, nil
	}
	result := &Result{Files: manifest.Paths(files)}
	if project.GitURL == scaffold.PlaceholderGitURL {
		result.AddStep("set project.git.url in regions/project.cue to this repository's URL")
	}
	if options.Server == "" {
		result.AddStep("set the cluster's server in %s, and register that cluster with Argo CD", region.File().Path)
	}
	if options.HookImage == "" {
		result.AddStep(HookImageStep)
	}
	result.AddStep("describe your game server in regions/fleets.cue")
	result.AddStep("run `fleetgen generate`, then commit and push regions/ and out/")
	result.AddStep("give Argo CD its health checks, policy and sync timeout:\n%s",
		strings.Join(SettingsCommands(out.Files), "\n"))
	result.AddStep("create the Applications: %s", ApplyCommand(out.Model))
	result.AddStep("for CI, set the variables and secrets that the top of each workflow lists")
	return result, edit.Save(root, files)
}

// HookImageStep is owed while a project has the placeholder for its hook image.
const HookImageStep = "in a clone of fleetgen run `make hook-image REPO=REGISTRY/fleetgen`, " +
	"and set project.hookImage in regions/project.cue to that image"

// AddStep adds to what the user still has to do.
func (r *Result) AddStep(format string, args ...any) {
	r.NextSteps = append(r.NextSteps, fmt.Sprintf(format, args...))
}

// SettingsCommands collects the commands that the files of out/argocd-settings give in their comments.
func SettingsCommands(files []manifest.File) []string {
	var commands []string
	for _, file := range files {
		if path.Dir(file.Path) != layout.ArgoCDSettings {
			continue
		}
		for line := range strings.Lines(string(file.Data)) {
			command := strings.TrimSpace(strings.TrimPrefix(line, "#"))
			if line[0] == '#' && strings.HasPrefix(command, "kubectl ") {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

func refresh(dir string) (*Result, error) {
	p, err := gen.Open(dir)
	if err != nil {
		return nil, err
	}
	files := slices.Concat(scaffold.Absent(p.Root, scaffold.EditorSupport(p.Root)), scaffold.Attributes(p.Root),
		scaffold.SchemaCopy(p.Root))
	written := manifest.Paths(files)
	schemaDir := scaffold.InModule(p.Root, scaffold.SchemaDir)
	old, _ := filepath.Glob(filepath.Join(p.Root, schemaDir, "*.cue")) // the pattern is valid
	for _, name := range old {
		if name := path.Join(schemaDir, filepath.Base(name)); !slices.Contains(written, name) {
			files = append(files, manifest.File{Path: name})
		}
	}
	return &Result{Files: written}, edit.Save(p.Root, files)
}
