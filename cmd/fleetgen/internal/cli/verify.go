package cli

import (
	"cmp"
	"errors"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/spf13/cobra"

	"fleetgen/cmd/fleetgen/internal/report"
	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/verify"
)

func newVerify(a *app) *cobra.Command {
	var options verify.Options
	var junit, crds string
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Apply out/ to a disposable cluster, and explain what fails",
		Long: `Applies out/ to a cluster that it creates and removes. It never reads your
kubeconfig, or touches a cluster that it did not create.

  kind       Needs Docker, kind and helm. Installs Agones, syncs each cluster's
             objects at test size, and holds a server of each fleet as a trial
             does. Then it allocates a server, rolls the fleet, and confirms that
             the allocated server survives.
  apiserver  Needs etcd and kube-apiserver in $KUBEBUILDER_ASSETS. Applies every
             folder twice, and dry-runs each workload's pod. No container runs.

A SELECTOR is WORKLOAD, for its main container, or WORKLOAD/CONTAINER. Both may hold *.
It exits 1 when the manifests are at fault, and 2 when the environment is.`,
		Example: `  fleetgen verify --backend apiserver --junit verify.xml
  fleetgen verify --region staging --stand-ins
  fleetgen verify --region staging --load game:dev --image ranked=game:dev --env ranked=MODE=test`,
		Args: cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if options.Backend != "" && options.Backend != verify.Kind && options.Backend != verify.APIServer {
				return errors.New("--backend: use kind or apiserver")
			}
			if options.Timeout <= 0 {
				return errors.New("--timeout must be more than 0")
			}
			return nil
		},
		RunE: a.inProject(func(cmd *cobra.Command, p *gen.Project, _ []string) error {
			// A closed terminal or pipe would otherwise end the process with the cluster still up.
			ctx, stop := signal.NotifyContext(cmd.Context(), syscall.SIGHUP)
			defer stop()
			signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)

			options.Assets = os.Getenv("KUBEBUILDER_ASSETS")
			if dir := cmp.Or(crds, os.Getenv("CRD_DIR")); dir != "" {
				options.CRDDirs = []string{dir}
			}
			options.Observer = report.VerifyProgress{Printer: report.Printer{Out: a.stderr}}
			result, err := verify.Run(ctx, p, options)
			if err != nil {
				return err
			}
			return a.verified(result, junit)
		}),
	}
	flags, overrides := cmd.Flags(), &options.Overrides
	flags.StringVar((*string)(&options.Backend), "backend", "", "kind or apiserver (default kind where Docker answers)")
	flags.StringSliceVar(&options.Regions, "region", nil, "test only the region `NAME`; may be repeated")
	flags.StringVar(&crds, "crds", "", "`DIR` of CRDs to use in place of pinned downloads (default $CRD_DIR)")
	flags.StringVar(&junit, "junit", "", "also write the steps to `FILE` as JUnit XML")
	flags.DurationVar(&options.Timeout, "timeout", verify.DefaultTimeout, "how long each wait may take")
	flags.BoolVar(&options.KeepOnFailure, "keep-on-failure", false,
		"leave a failed cluster running, and print how to connect")
	flags.BoolVar(&overrides.StandIns, "stand-ins", false,
		"kind: run public images in place of those that --image and --load do not name")
	flags.StringArrayVar(&overrides.Load, "load", nil, "kind: copy `IMAGE` from the local Docker engine to the cluster")
	flags.StringArrayVar(&overrides.Images, "image", nil,
		"kind: substitute an image, as `SELECTOR=IMAGE` or REPOSITORY=IMAGE")
	flags.StringArrayVar(&overrides.Args, "arg", nil, "kind: replace a container's args, as one `SELECTOR=ARG` for each")
	flags.StringArrayVar(&overrides.Env, "env", nil, "kind: set a variable, as `SELECTOR=NAME=VALUE`")
	flags.StringArrayVar(&overrides.Secrets, "secret", nil,
		"kind: give a secret's key a value other than the placeholder, as `SECRET/KEY=VALUE`")
	flags.StringVar(&overrides.NodeImage, "node-image", "", "kind: run the node from `IMAGE`, in place of the pinned one")
	flags.StringVar(&overrides.Chart, "chart", "",
		"kind: install Agones from `CHART`: a folder, a .tgz, an oci:// chart or a Helm repository's URL")
	return cmd
}

func (a *app) verified(result verify.Report, junit string) error {
	if err := errors.Join(a.printer().Verify(result), writeJUnit(junit, result)); err != nil {
		return err
	}
	switch result.Fault() {
	case verify.Manifests:
		return exitFindings
	case verify.Environment:
		return exitFailure
	}
	return nil
}

func writeJUnit(path string, result verify.Report) error {
	if path == "" {
		return nil
	}
	data, err := report.JUnit(result)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
