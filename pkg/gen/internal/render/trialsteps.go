package render

import (
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// Labels that trial Jobs get while they run.
const (
	// watchingLabel says that the watch Job is about to watch, so the server may start.
	watchingLabel = "fleetgen/watching"
	// failedLabel says that a Job has already failed one attempt of a sync.
	failedLabel = "fleetgen/failed"
)

// Values for kubectl's --output. A Go template fails by calling a template that does not exist.
const (
	// kubectl wait cannot wait for one of several states. kubectl get can: it ends its watch, and exits 0, when its
	// template fails. It also exits 0 when the connection drops, so the verdict is a step of its own.
	watchUntilSettled = `go-template={{if not .metadata.deletionTimestamp}}{{with .status.state}}{{println .}}` +
		`{{if eq . "Ready" "Allocated" "Reserved" "Unhealthy" "Error"}}{{template "stop watching"}}{{end}}` +
		`{{end}}{{end}}`
	failUnlessReady = `go-template={{$ready := false}}{{range .items}}` +
		`{{if eq (print .status.state) "Ready" "Allocated" "Reserved"}}{{$ready = true}}{{end}}{{end}}` +
		`{{if not $ready}}{{template "no server became Ready"}}{{end}}`
	describePod = `jsonpath={.metadata.name} {.status.phase} {.status..reason} ` +
		`exitCode=[{.status.containerStatuses..exitCode}] {.status..message}{"\n"}`
)

// noTimeout leaves it to the Job's deadline to end a wait, so that a new deadline changes no pod.
const noTimeout = "--timeout=-1s"

// trialSteps writes the kubectl commands of one trial.
type trialSteps struct {
	*cluster
	fleet *model.Fleet
	// template is the digest of the fleet's template, and id ends the Jobs' names.
	template, id string
}

func (t trialSteps) mainJob() string {
	return manifest.Suffixed(t.fleet.Name, manifest.TrialSuffix+"-"+t.id)
}

func (t trialSteps) watchJob() string {
	return manifest.Suffixed(t.fleet.Name, manifest.TrialSuffix+"-"+t.id+manifest.WatchSuffix)
}

// selector selects the objects of the fleet's trials that meet one more condition.
func (t trialSteps) selector(condition string) string {
	return t.everything() + "," + condition
}

func (t trialSteps) everything() string {
	return "--selector=" + manifest.TrialLabel + "=" + t.fleet.Name
}

func (t trialSteps) ownTemplate() string {
	return t.selector(manifest.TemplateLabel + "=" + t.template)
}

func (t trialSteps) ownJobs() string { return t.selector(manifest.TrialIDLabel + "=" + t.id) }

func (t trialSteps) earlierJobs() string { return t.selector(manifest.TrialIDLabel + "!=" + t.id) }

// watchPod succeeds if a server of the new template becomes Ready, or is taken before anyone sees it Ready.
func (t trialSteps) watchPod() corev1.PodTemplateSpec {
	servers := t.ownTemplate()
	return kubectlPod(t.fleet, []corev1.Container{
		t.kubectl("announce", "label", "jobs", t.ownJobs(), "--overwrite", watchingLabel+"=true", failedLabel+"-"),
		t.kubectl("watch", "get", serverResource, servers, "--watch-only", "--output="+watchUntilSettled),
		t.kubectl("verdict", "get", serverResource, servers, "--output="+failUnlessReady),
	}, t.kubectl("delete-earlier", "delete", "jobs", t.earlierJobs(), "--wait=false"))
}

// mainPod runs one server for as long as the watch Job runs, and then ends as that Job did.
func (t trialSteps) mainPod() corev1.PodTemplateSpec {
	trialFleet, watchJob := manifest.TrialName(t.fleet.Name), "job/"+t.watchJob()

	// This sidecar's log says why a trial failed, after the server and its pod are gone.
	log := t.kubectl("pods", "get", "pods", t.selector(manifest.ComponentLabel+"="+manifest.TrialComponent),
		"--watch", "--output="+describePod)
	log.RestartPolicy = new(corev1.ContainerRestartPolicyAlways)

	pod := kubectlPod(t.fleet, []corev1.Container{
		log,
		// Agones deletes the last trial's set just before it makes this one. Labelling a set as it goes would fail.
		t.kubectl("await-set", "wait", setResource, t.ownTemplate(), "--for=create", noTimeout),
		// The watch sees only what happens after it starts. Argo CD may not even have created its Job yet.
		t.kubectl("await-watch", "wait", "jobs", t.ownJobs()+","+watchingLabel, "--for=create", noTimeout),
		// A match on an earlier trial's server would count as the one replica. Without this label on its set, the
		// Fleet does not count it, and the match goes on.
		t.kubectl("hide-matches", "label", setResource, t.everything(), agones.FleetLabel+"-"),
		t.kubectl("start", "scale", fleetResource, trialFleet, "--replicas=1"),
		// An earlier trial that is still running would stop this server. One that failed must start afresh if its
		// template comes back.
		t.kubectl("cancel-earlier", "delete", "jobs", t.earlierJobs(), unsuccessfulJobs, "--wait=false"),
		t.kubectl("await-verdict", "wait", watchJob, "--for=jsonpath={.status['succeeded','failed']}", noTimeout),
		t.stopTrials(t.everything()),
	},
		t.kubectl("unhide-matches", "label", setResource, t.selector("!"+agones.FleetLabel),
			agones.FleetLabel+"="+trialFleet),
		t.kubectl("verdict", "wait", watchJob, "--for=jsonpath={.status.succeeded}=1", "--timeout=0"),
	)
	pod.Labels[manifest.TrialLabel] = t.fleet.Name
	return pod
}

// stopTrials scales trial Fleets to zero, and also their sets, since a Fleet does not scale a hidden set.
func (c *cluster) stopTrials(selector string) corev1.Container {
	return c.kubectl("stop", "scale", fleetResource+","+setResource, selector, "--replicas=0")
}
