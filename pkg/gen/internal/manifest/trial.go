package manifest

import (
	"errors"
	"fmt"
	"maps"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/tree"
)

// Labels on what fleetgen runs during a release.
const (
	// TrialLabel is on a trial's server and its pod, and holds the name of the fleet that is on trial.
	TrialLabel = "fleetgen/trial"
	// ComponentLabel is on every pod that fleetgen adds, so that a NetworkPolicy can select it.
	ComponentLabel = "fleetgen/component"
)

// The values of ComponentLabel.
const (
	// TrialComponent is the pod of a trial server.
	TrialComponent = "trial"
	// HookComponent is the pod of any generated Job. It needs the API server and nothing else.
	HookComponent = "hook"
)

// Annotations that the generated health checks read.
const (
	// HoldSyncAnnotation is "false" on an autoscaler that a sync must not wait for. It is then reported as Healthy.
	HoldSyncAnnotation = "fleetgen/hold-sync"
	// StartSecondsAnnotation is on a Fleet that a sync waits for. With no server after that time, the Fleet is Degraded.
	StartSecondsAnnotation = "fleetgen/start-seconds"
)

// What the trials of one cluster share.
const (
	TrialJob = "fleetgen-trial"
	// TrialAccount names the Job's ServiceAccount, Role and RoleBinding.
	TrialAccount = "fleetgen-trial"
	// SyncStartHook is a ServiceAccount with no rights, whose creation is the first step of a sync.
	SyncStartHook = "fleetgen-sync-start"
)

// PlaceholderHookImage is what init and import write until there is a real image.
const PlaceholderHookImage = "replace-me.invalid/fleetgen:0"

// IsTrial reports whether the object exists only to run trials.
func (o *Object) IsTrial() bool { return o.Role == RoleTrial }

// TrialRecordKey is the key of a trial's ConfigMap in which the hook remembers verdicts. Git never has that key, so
// Argo CD leaves it alone.
const TrialRecordKey = "record"

// TrialPlan is what the ConfigMap TrialName(fleet) tells the hook.
type TrialPlan struct {
	Deadline, Soak time.Duration
	// Scheduling and Template are the Fleet's.
	Scheduling string
	Template   agones.GameServerTemplateSpec
	// PodLabels replace the labels of the template's pod.
	PodLabels map[string]string
}

// Data returns the plan as a ConfigMap's data. The template is YAML, so that a new image changes one line.
func (p TrialPlan) Data() map[string]string {
	data := map[string]string{
		"deadline": p.Deadline.String(), "soak": p.Soak.String(), "scheduling": p.Scheduling,
		"podLabels": labels.Set(p.PodLabels).String(), "template": string(tree.Encode(p.Template).YAML()),
	}
	maps.DeleteFunc(data, func(_, value string) bool { return value == "" })
	return data
}

// ReadTrialPlan is the reverse of Data. It refuses what it does not know, which a later release may have added.
func ReadTrialPlan(data map[string]string) (p TrialPlan, err error) {
	for key, value := range data {
		switch key {
		case "deadline":
			p.Deadline, err = time.ParseDuration(value)
		case "soak":
			p.Soak, err = time.ParseDuration(value)
		case "scheduling":
			p.Scheduling = value
		case "podLabels":
			p.PodLabels, err = labels.ConvertSelectorToLabelsMap(value)
		case "template":
			err = yaml.UnmarshalStrict([]byte(value), &p.Template)
		case TrialRecordKey:
		default:
			err = errors.New("unknown key")
		}
		if err != nil {
			return p, fmt.Errorf("%s: %w", key, err)
		}
	}
	return p, nil
}

// Server returns the trial's server. It has none of the template's labels, so no selector for the fleet matches it.
func (p TrialPlan) Server(fleet string) agones.GameServer {
	server := agones.GameServer{Spec: p.Template.Spec}
	server.GenerateName, server.Annotations = fleet+TrialSuffix+"-", p.Template.Annotations
	server.Labels = map[string]string{TrialLabel: fleet}
	server.Spec.Scheduling = p.Scheduling // A Fleet does the same to its servers.
	server.Spec.Template.Labels = labels.Merge(p.PodLabels, labels.Set{TrialLabel: fleet, ComponentLabel: TrialComponent})
	return server
}
