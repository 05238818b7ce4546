package verify

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/verify/internal/diagnose"
)

// diagnosed is an error whose cause is known where it arises.
type diagnosed Diagnosis

func (d diagnosed) Error() string { return d.Summary }

func because(cause diagnose.Cause, format string, args ...any) diagnosed {
	return diagnosed(diagnose.Of(cause, fmt.Sprintf(format, args...)))
}

// unmet is a wait that ran out, or that can no longer succeed. The cluster's state says why.
type unmet string

func (u unmet) Error() string { return string(u) }

// explain collects the diagnostics and puts a diagnosis above them.
func (r *run) explain(ctx context.Context, err error) *Failure {
	failure := &Failure{Error: strings.ReplaceAll(err.Error(), "\n", "; ")}
	var found Diagnosis
	server, isServer := errors.AsType[failedServer](err)
	if r.started {
		evidence := diagnose.Collect(ctx, r.client, &r.crashes)
		failure.Dump = evidence.Dump()
		if isServer {
			evidence.AddVerdict(server.namespace, server.Server, server.Reason)
			title := "events and log of GameServer " + server.Server
			failure.Dump = slices.Insert(failure.Dump, 0, diagnose.NewSection(title, strings.Join(server.Details(), "\n"), nil))
		}
		if r.moreDump != nil {
			failure.Dump = append(failure.Dump, r.moreDump(context.WithoutCancel(ctx))...)
		}
		found = evidence.Diagnose(r.namespaces)
	}
	findings, isRefusal := errors.AsType[refused](err)
	known, isKnown := errors.AsType[diagnosed](err)
	_, isUnmet := errors.AsType[unmet](err)
	_, isProgram := errors.AsType[*exec.ExitError](err) // kind or helm, which says why it failed
	_, isLost := errors.AsType[lostMatch](err)
	plain := func(cause string, fault Fault, remedy string) Diagnosis {
		return Diagnosis{Cause: cause, Fault: fault, Summary: failure.Error, Remedy: remedy}
	}
	switch {
	case isRefusal:
		if r.target.Region != argoScope {
			diag.Findings(findings).InRegion(r.target.Region)
		}
		r.report.Findings = append(r.report.Findings, findings...)
		failure.Diagnosis = plain(findings[0].Rule, Manifests, findings[0].Remedy)
	case ctx.Err() != nil:
		failure.Error = "interrupted"
		failure.Diagnosis = plain("interrupted", Environment, "run it again")
	case isKnown:
		failure.Diagnosis = plain(known.Cause, known.Fault, known.Remedy)
	case found.Cause != "" && !isProgram && (isUnmet || found.Fault == Environment):
		failure.Diagnosis = found
	case isLost:
		failure.Diagnosis = plain("match-lost", Manifests,
			"see whether the game shuts down when no player joins, or on an allocationOverflow mark; "+
				"--arg and --env can turn that off for the test")
	case isUnmet && len(r.namespaces) > 0:
		failure.Diagnosis = plain("unexplained", Manifests,
			"nothing on the cluster names a cause: read the events in the dump, or rerun with --keep-on-failure")
	default:
		failure.Diagnosis = plain("environment", Environment,
			"the manifests were not judged: put that right and run it again")
	}
	return failure
}
