package cli

import (
	"path/filepath"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen/onboard"
)

func newInit(a *app) *cobra.Command {
	var options onboard.InitOptions
	cmd := &cobra.Command{
		Use:   "init [DIR]",
		Short: "Start a project, with editor support and CI workflows",
		Long: `Writes a project of one region and one fleet, a copy of the schema for stock cue
and editors, and GitHub workflows that check each change and ship a release. Inside a
git repository the workflows go to its root. No file of yours is overwritten.`,
		Example: `  fleetgen init games
  fleetgen init --name arena --region eu-west --server https://eu-west.k8s.example.com
  fleetgen init --refresh`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := a.dir
			if len(args) == 1 && filepath.IsAbs(args[0]) {
				dir = args[0]
			} else if len(args) == 1 {
				dir = filepath.Join(dir, args[0])
			}
			return a.started(onboard.Init(cmd.Context(), dir, options))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Name, "name", "", "the project's name (default: the folder's)")
	flags.StringVar(&options.GitURL, "git-url", "", "where Argo CD reads this repository (default: the remote origin)")
	flags.StringVar(&options.Region, "region", "dev", "the first region's name")
	flags.StringVar(&options.Server, "server", "", "the first cluster's API server (default: a placeholder)")
	flags.StringVar(&options.HookImage, "hook-image", releasedHookImage,
		"the image that runs the trial and the other hooks (without one, a placeholder)")
	flags.BoolVar(&options.Refresh, "refresh", false, "only add or update the editor support of an existing project")
	return cmd
}

func (a *app) started(s *onboard.Result, err error) error {
	if err != nil {
		return err
	}
	return verdict(s.Findings, a.printer().Started(s))
}
