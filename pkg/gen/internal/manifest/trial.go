package manifest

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
