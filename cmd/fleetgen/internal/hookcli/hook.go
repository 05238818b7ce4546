// Package hookcli defines `fleetgen hook`. It is apart from the other commands, which the hook image does without.
package hookcli

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"fleetgen/pkg/gen/hook"
)

// finisher ends a command with a hook's result.
type finisher func(err error, outcomes ...hook.Outcome) error

// New returns the command. It prints each verdict with show, and returns failed if any did not pass.
func New(show func(hook.Outcome) error, failed error) *cobra.Command {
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
	target := &hook.Target{Progress: func(line string) { _, _ = fmt.Fprintln(cmd.ErrOrStderr(), line) }}
	finish := func(err error, outcomes ...hook.Outcome) error {
		passed := true
		for _, outcome := range outcomes {
			outcome.Fleet, passed = cmp.Or(outcome.Fleet, target.Fleet), passed && outcome.Passed
			if outcome.Summary != "" {
				err = errors.Join(err, show(outcome))
			}
		}
		if err == nil && !passed {
			return failed
		}
		return err
	}
	cmd.AddCommand(newTrial(target, finish), newDrain(target, finish), newVerify(target, finish))
	for _, sub := range cmd.Commands() {
		flags := sub.Flags()
		if flags.Lookup("fleet") == nil {
			flags.StringVar(&target.Fleet, "fleet", "", "the Fleet's name")
		}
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

func newTrial(target *hook.Target, finish finisher) *cobra.Command {
	var options hook.TrialOptions
	cmd := &cobra.Command{
		Use:   "trial",
		Short: "Fail unless one server of each new template becomes Ready and stays up",
		Long: `Fail unless one server of each new template becomes Ready and stays up.

Each fleet's template, deadline and soak are in the ConfigMap FLEET-trial, which also remembers
verdicts. A template that the cluster has run needs no trial. A failure exits 1, and prints
its cause, the server's events and the end of the game's log.`,
		Example: "  fleetgen hook trial --namespace arena-eu-west --fleet ranked --fleet casual",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			outcomes, err := hook.Trial(cmd.Context(), *target, options)
			return finish(err, outcomes...)
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&options.Fleets, "fleet", nil, "a Fleet that has a trial; repeat for each")
	flags.IntVar(&options.Retries, "retries", 0, "how many later runs repeat a failure, and do not try the build again")
	flags.StringToIntVar(&options.Sizes, "size", nil, "a fixed size to apply if a trial fails, as `FLEET=N`")
	return cmd
}

func newDrain(target *hook.Target, finish finisher) *cobra.Command {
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
			return finish(err, outcome)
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

func newVerify(target *hook.Target, finish finisher) *cobra.Command {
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
			return finish(err, outcome)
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
