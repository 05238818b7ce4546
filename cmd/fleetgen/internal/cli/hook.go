package cli

import (
	"time"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen/hook"
)

func newHook(a *app) *cobra.Command {
	target := &hook.Target{Progress: func(line string) { a.progress("%s", line) }}
	cmd := &cobra.Command{
		Use:   "hook",
		Short: "What the generated Argo CD hook Jobs run",
		Long: `What the generated Argo CD hook Jobs run.

A hook uses its pod's account. To run one by hand, give --kubeconfig or set KUBECONFIG:
~/.kube/config is never used by default.`,
		Example: "  fleetgen hook verify --kubeconfig eu-west.yaml --namespace arena-eu-west --fleet ranked",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newHookDrain(a, target), newHookVerify(a, target))
	for _, sub := range cmd.Commands() {
		flags := sub.Flags()
		flags.StringVar(&target.Fleet, "fleet", "", "the Fleet's name")
		flags.StringVarP(&target.Namespace, "namespace", "n", "",
			"the Fleet's namespace (default: that of the pod or the context)")
		flags.StringVar(&target.Kubeconfig, "kubeconfig", "", "the cluster to use outside a pod")
		flags.DurationVar(&target.Interval, "interval", hook.DefaultInterval, "time between looks at the cluster")
		flags.DurationVar(&target.Patience, "retry-for", hook.DefaultPatience,
			"how long the API server may keep failing when an answer is needed")
		_ = sub.MarkFlagRequired("fleet") // fails only for an unknown flag
	}
	return cmd
}

func newHookDrain(a *app, target *hook.Target) *cobra.Command {
	var options hook.DrainOptions
	cmd := &cobra.Command{
		Use:   "drain",
		Short: "Tell the old build's matches to wind down, and wait for them",
		Long: `Tell the old build's matches to wind down, and wait for them.

Does nothing if the Fleet does not exist or already has the template. Otherwise it labels the
old build's Allocated servers fleetgen/draining=true and waits up to the grace period.
Matches that last longer go on, unless --force is given.`,
		Example: "  fleetgen hook drain --namespace arena-eu-west --fleet ranked --template 772fdf06d5deed3b --grace 2m",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			outcome, err := hook.Drain(cmd.Context(), *target, options)
			return a.hookVerdict(target.Fleet, outcome, err)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Template, "template", "",
		"digest of the template about to be applied, as in the generated Job")
	flags.DurationVar(&options.Grace, "grace", 2*time.Minute, "how long to wait for matches to end")
	flags.BoolVar(&options.Force, "force", false, "end the matches that outlast the grace period")
	_ = cmd.MarkFlagRequired("template") // fails only for an unknown flag
	return cmd
}

func newHookVerify(a *app, target *hook.Target) *cobra.Command {
	var options hook.VerifyOptions
	cmd := &cobra.Command{
		Use:   "verify",
		Short: "Fail unless the Fleet's newest build has Ready servers",
		Long: `Fail unless the Fleet's newest build has Ready servers.

Ready servers of older builds do not count. A Fleet of size 0, or with every server Allocated,
passes with a note. A failure exits 1 and lists the servers' states and warning events.`,
		Example: `  fleetgen hook verify --namespace arena-eu-west --fleet ranked --deadline 5m
  fleetgen hook verify --fleet casual --min-ready 2 --counter rooms --counter-min-available 8`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			outcome, err := hook.Verify(cmd.Context(), *target, options)
			return a.hookVerdict(target.Fleet, outcome, err)
		},
	}
	flags := cmd.Flags()
	flags.DurationVar(&options.Deadline, "deadline", 5*time.Minute, "how long the build has")
	flags.Int32Var(&options.MinReady, "min-ready", 1, "Ready servers that the build must have")
	for kind, floor := range map[string]*hook.Floor{"counter": &options.Counter, "list": &options.List} {
		flags.StringVar(&floor.Key, kind, "", "key of a "+kind+" that has a floor")
		flags.Int64Var(&floor.MinAvailable, kind+"-min-available", 0, "free room that the build must have in that "+kind)
		flags.Int64Var(&floor.MinCount, kind+"-min-count", 0, "what all builds together must hold in that "+kind)
	}
	return cmd
}

func (a *app) hookVerdict(fleet string, outcome hook.Outcome, err error) error {
	if err != nil {
		return err
	}
	if err := a.printer().Hook(fleet, outcome); err != nil || outcome.Passed {
		return err
	}
	return exitFindings
}
