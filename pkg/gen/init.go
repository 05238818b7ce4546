package gen

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/scaffold"
)

// placeholderGitURL stands until the project has a remote.
const placeholderGitURL = "https://replace-me.invalid/deploy.git"

// InitOptions are the flags of init. What is empty is taken from the folder and its git repository.
type InitOptions struct {
	Name, GitURL, Region, Server string
	// Refresh only brings an existing project's editor support up to date.
	Refresh bool
}

// Started is what init or region add wrote, and what is left to do. If Findings has errors, nothing was written.
type Started struct {
	Findings diag.Findings
	// Files have paths from the project's root.
	Files []string
	Owed  []string
}

// Init starts a project in dir. It overwrites nothing but its own copy of the schema.
func Init(ctx context.Context, dir string, options InitOptions) (*Started, error) {
	if options.Refresh {
		return refresh(dir)
	}
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	p := &Project{Root: root, Limits: DefaultLimits()}
	if sources, _ := p.Sources(); len(sources) > 0 {
		return nil, fmt.Errorf(`%s already has input in regions/; "fleetgen init --refresh" adds editor support to it`, dir)
	}
	project := p.describe(ctx, options.Name, options.GitURL)
	region := scaffold.Region{Name: options.Region, Cluster: "main", Server: cmp.Or(options.Server, manifest.PlaceholderServer), TimeZone: "UTC"}
	if err := checkRegionName(region.Name); err != nil {
		return nil, err
	}
	files := slices.Concat([]manifest.File{project.File(), region.File()}, project.Samples(), p.surroundings(project))

	out, err := p.With(files...).build(false)
	if err != nil {
		return nil, err
	}
	if out.Findings.HasErrors() {
		return &Started{Findings: out.Findings}, nil
	}
	started := &Started{Files: paths(files)}
	if project.GitURL == placeholderGitURL {
		started.owe("set project.git.url in regions/project.cue to this repository's URL")
	}
	if options.Server == "" {
		started.owe("set the cluster's server in %s, and register that cluster with Argo CD", region.File().Path)
	}
	started.owe("describe your game server in regions/fleets.cue")
	started.owe("run `fleetgen generate`, then commit and push regions/ and out/")
	started.owe("give Argo CD its health checks, policy and sync timeout:\n%s", strings.Join(settingsCommands(out.Files), "\n"))
	started.owe("create the Applications: kubectl apply -k out/argocd")
	started.owe("for CI, set the repository variables FLEETGEN_REPOSITORY and FLEETGEN_REF")
	return started, saveFiles(root, files)
}

func (s *Started) owe(format string, args ...any) {
	s.Owed = append(s.Owed, fmt.Sprintf(format, args...))
}

// settingsCommands collects the commands that the files of out/argocd-settings give in their comments.
func settingsCommands(files []manifest.File) []string {
	var commands []string
	for _, file := range files {
		if path.Dir(file.Path) != "argocd-settings" {
			continue
		}
		for line := range strings.Lines(string(file.Data)) {
			if command := strings.TrimSpace(strings.TrimPrefix(line, "#")); line[0] == '#' && strings.HasPrefix(command, "kubectl ") {
				commands = append(commands, command)
			}
		}
	}
	return commands
}

func refresh(dir string) (*Started, error) {
	p, err := Open(dir)
	if err != nil {
		return nil, err
	}
	files := append(p.absent(scaffold.EditorSupport()), scaffold.SchemaCopy()...)
	written := paths(files)
	old, _ := filepath.Glob(filepath.Join(p.Root, scaffold.SchemaDir, "*.cue")) // the pattern is valid
	for _, name := range old {
		if name := path.Join(scaffold.SchemaDir, filepath.Base(name)); !slices.Contains(written, name) {
			files = append(files, manifest.File{Path: name})
		}
	}
	return &Started{Files: written}, saveFiles(p.Root, files)
}

func paths(files []manifest.File) []string {
	names := make([]string, len(files))
	for i, f := range files {
		names[i] = f.Path
	}
	return names
}
