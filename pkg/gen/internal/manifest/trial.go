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
	// TrialLabel holds the name of the fleet that is on trial. It is on the trial Fleet, on that Fleet's sets,
	// servers and pods, on both trial Jobs, and on the pod whose log explains the trial.
	TrialLabel = "fleetgen/trial"
	// TrialIDLabel tells the trials of one fleet apart. It is on both trial Jobs, and follows the template.
	TrialIDLabel = "fleetgen/trial-id"
	// TemplateLabel is on a trial's servers, and holds the digest of the fleet's template.
	TemplateLabel = "fleetgen/template"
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

// HoldSyncAnnotation is "false" on a Fleet or autoscaler that a sync must not wait for.
// The health checks then report it as Healthy.
const HoldSyncAnnotation = "fleetgen/hold-sync"

// What the trials of one cluster share.
const (
	// TrialAccount names the ServiceAccount, Role and RoleBinding of the trial Jobs.
	TrialAccount = "fleetgen-trial"
	// RecoveryJob runs after a failed sync.
	RecoveryJob = "fleetgen-recover"
	// SyncStartHook is a ServiceAccount with no rights, whose creation is the first step of a sync.
	SyncStartHook = "fleetgen-sync-start"
)

// WatchSuffix ends the name of the trial Job that gives the verdict.
const WatchSuffix = "-watch"

// TrialOf returns the name of the fleet that the object tries out, or "" if it is no trial Fleet, server or Job.
func (o *Object) TrialOf() string { return o.Node.Str("metadata", "labels", TrialLabel) }

// IsTrial reports whether the object exists only to run trials, or to recover from one that failed.
func (o *Object) IsTrial() bool {
	switch o.Kind {
	case "ServiceAccount", "Role", "RoleBinding":
		return o.Name == TrialAccount || o.Name == SyncStartHook
	case "Job":
		return o.Node.Str("spec", "template", "spec", "serviceAccountName") == TrialAccount
	}
	return o.TrialOf() != ""
}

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
