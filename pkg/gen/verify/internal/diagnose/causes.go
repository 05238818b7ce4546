package diagnose

import (
	"slices"
	"strings"
)

// Cause is one way for a cluster test to fail.
type Cause string

// Every cause that a diagnosis can name.
const (
	SDKAccount       Cause = "sdk-account"
	PodSecurity      Cause = "pod-security"
	PodRefused       Cause = "pod-refused"
	MissingSecret    Cause = "missing-secret"
	HostPort         Cause = "host-port"
	ResourcePressure Cause = "resource-pressure"
	ImagePull        Cause = "image-pull"
	VersionMismatch  Cause = "version-mismatch"
	FailingProbe     Cause = "failing-probe"
	Crash            Cause = "crash"
	NeverReady       Cause = "never-ready"
)

type rule struct {
	cause  Cause
	fault  Fault
	remedy string
	match  func(clue) bool
}

// rules come in the order that a pod meets them, so that a cause precedes its effects.
func rules() []rule {
	pulling := func(c clue) bool {
		return c.is("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName") ||
			c.says("failed to pull image")
	}
	return []rule{
		{
			ResourcePressure, Environment,
			"give Docker more memory, disk or CPU, or free some with `docker system prune`",
			func(c clue) bool {
				return c.is("MemoryPressure", "DiskPressure", "PIDPressure", "Evicted") || c.says("no space left on device")
			},
		},
		{
			SDKAccount, Manifests,
			"keep the account and its binding in the overlay (unset chartOwnsSdkAccount), " +
				"or bind your own account to the ClusterRole agones-sdk",
			func(c clue) bool {
				return c.is(reasonUnbound) || c.kind == "GameServer" && c.says("error looking up service account")
			},
		},
		{
			PodSecurity, Manifests,
			"meet the level, or label the namespace pod-security.kubernetes.io/enforce=privileged, which host ports need",
			func(c clue) bool {
				return c.says("violates podsecurity")
			},
		},
		{
			PodRefused, Manifests,
			"correct the pod template, or the quota or limit range that refuses it",
			func(c clue) bool {
				return c.kind == "GameServer" && c.is("Error") ||
					c.is("FailedCreate") && !c.says(`serviceaccount "default" not found`)
			},
		},
		{
			HostPort, Manifests,
			"use Dynamic ports, or widen the cluster's port range",
			func(c clue) bool {
				return c.says("didn't have free ports")
			},
		},
		{
			ResourcePressure, Environment,
			"give Docker more memory, disk or CPU",
			func(c clue) bool {
				return c.is("Unschedulable", "FailedScheduling") && c.says("insufficient ", "too many pods", "-pressure")
			},
		},
		{
			MissingSecret, Manifests,
			"declare it under secrets or objects, or pass --secret NAME/KEY=VALUE if something else makes it",
			func(c clue) bool {
				return c.is("CreateContainerConfigError", "FailedMount", "Failed") && c.says("secret", "configmap") &&
					c.says("not found", "couldn't find key", "non-existent")
			},
		},
		{
			ImagePull, Environment,
			"the registry is down, or cannot be reached from here: retry, or pass --load IMAGE",
			func(c clue) bool {
				return pulling(c) && c.says("i/o timeout", "handshake timeout", "deadline exceeded", "network is unreachable",
					"no route to host", "connection refused", "connection reset", ": eof", "unexpected eof", "proxyconnect",
					"server misbehaving", "temporary failure", "x509:", "too many requests", "toomanyrequests",
					"internal server error", "bad gateway", "service unavailable", "gateway timeout", "gateway time-out")
			},
		},
		{
			ImagePull, Manifests,
			"check the name and tag; for a private or local image pass --load IMAGE, with --image if its name differs", pulling,
		},
		{
			VersionMismatch, Environment,
			"set versions.agones and versions.kubernetes to a supported pair, with feature gates that the release has",
			func(c clue) bool {
				return c.is(reasonIncompatible)
			},
		},
		{
			Crash, Manifests, "raise its memory limit",
			func(c clue) bool {
				return c.is(reasonOOM) || c.is(reasonVerdict) && c.says("ran out of memory")
			},
		},
		{
			FailingProbe, Manifests,
			probeRemedy,
			func(c clue) bool {
				return c.is("Killing") && c.says("failed liveness probe", "failed startup probe") ||
					c.is(reasonVerdict) && c.says("missed its health pings")
			},
		},
		{
			Crash, Manifests,
			"it must keep running with no players: read its log in the dump; --arg and --env change how it starts in the test",
			func(c clue) bool {
				return c.is(reasonVerdict) && c.says(" exited ")
			},
		},
		{
			Crash, Manifests,
			"read its logs in the dump; --arg and --env change how it starts in the test",
			func(c clue) bool {
				return c.is(reasonCrashed)
			},
		},
		{
			FailingProbe, Manifests,
			probeRemedy,
			func(c clue) bool {
				return c.is("Unhealthy") && c.says("probe failed", "health check failure")
			},
		},
		{
			Crash, Manifests,
			"the game must keep running, and call Ready(); --arg and --env change how it starts in the test",
			func(c clue) bool {
				return c.kind == "GameServer" && c.is("Unhealthy")
			},
		},
		{
			PodRefused, Manifests,
			"correct the container's settings",
			func(c clue) bool {
				return c.is("CreateContainerConfigError", "CreateContainerError", "RunContainerError")
			},
		},
		{
			NeverReady, Manifests,
			"read its logs in the dump; --arg and --env change how it starts in the test",
			func(c clue) bool {
				return c.is(reasonNeverReady)
			},
		},
	}
}

const probeRemedy = "check the probe's port and path, or that the game sends health pings; " +
	"raise initialDelaySeconds for a slow start"

func (c clue) is(reasons ...string) bool { return slices.Contains(reasons, c.reason) }

func (c clue) says(phrases ...string) bool {
	message := strings.ToLower(c.message)
	return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(message, phrase) })
}

// Of returns the diagnosis of a cause that is already known.
func Of(cause Cause, summary string) Diagnosis {
	all := rules()
	rule := all[slices.IndexFunc(all, func(r rule) bool { return r.cause == cause })]
	return Diagnosis{Cause: string(cause), Fault: rule.fault, Summary: summary, Remedy: rule.remedy}
}

// Diagnose names the likeliest cause, if it finds any. It looks first at the nodes and the given
// namespaces, which hold the user's objects. What fails anywhere else is the environment's fault.
func (e *Evidence) Diagnose(namespaces []string) Diagnosis {
	clues := e.clues()
	for _, users := range []bool{true, false} {
		for _, rule := range rules() {
			for _, c := range clues {
				if (c.kind == "Node" || slices.Contains(namespaces, c.namespace)) != users || !rule.match(c) {
					continue
				}
				found := Diagnosis{Cause: string(rule.cause), Fault: rule.fault, Summary: c.String(), Remedy: rule.remedy}
				if !users && rule.fault == Manifests {
					found.Fault = Environment
					found.Remedy = "it is part of the test cluster: check Docker's network, memory and CPU, " +
						"and the pod's logs in the dump"
				}
				return found
			}
		}
	}
	return Diagnosis{}
}

// Fault says who must act on a failure.
type Fault string

// A fault of the Manifests makes the command exit 1, and one of the Environment exit 2.
const (
	Manifests   Fault = "manifests"
	Environment Fault = "environment"
)

// Diagnosis is the likeliest cause of a failure, and what to do about it.
type Diagnosis struct {
	// Cause is a stable name, such as "image-pull".
	Cause   string `json:"cause"`
	Fault   Fault  `json:"fault"`
	Summary string `json:"summary"`
	Remedy  string `json:"remedy"`
}

// Section is one part of the diagnostics. A part that could not be collected says why in Text.
type Section struct {
	Title string `json:"title"`
	Text  string `json:"text"`
}
