package cleanup

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/shell"
)

// key identifies an object inside one namespace.
type key struct{ Group, Kind, Name string }

func keyOf(o *manifest.Object) key { return key{o.GroupKind().Group, o.Kind, o.Name} }

// application is as much of a live Application as cleanup reads.
type application struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              argocd.ApplicationSpec
	// Operation is a sync that has been asked for, or is running.
	Operation *struct{}
	Status    struct {
		Sync           struct{ Status string }
		OperationState struct{ Phase string }
		Resources      []resource
	}
}

// resource is Argo CD's report on one object. Every live hook is reported as requiring pruning, even one that git has.
type resource struct {
	key
	Namespace, Status     string
	Hook, RequiresPruning bool
}

// unsettled says why the Application's report on a site cannot be acted on, or returns "".
func (a application) unsettled(s site) string {
	source, phase := a.Spec.Source, a.Status.OperationState.Phase
	behind := slices.IndexFunc(a.Status.Resources, func(r resource) bool {
		return !r.RequiresPruning && r.Status != "Synced" && r.Status != "" // Argo CD does not compare hooks
	})
	var reason string
	switch {
	case !a.deploysTo(s) || len(a.Spec.Sources) > 0 ||
		source != nil && (source.RepoURL != s.Sync.Source.RepoURL || source.Path != s.Sync.Source.Path):
		reason = "has another source or destination than out/argocd gives it; pull, or apply out/argocd"
	case a.Operation != nil || phase == "Running" || phase == "Terminating":
		reason = "is syncing"
	case phase != "Succeeded":
		reason = "has not synced, or its last sync failed; mend that, or run `" +
			shell.Command("argocd", "app", "sync", a.Name) + "`"
	case a.Status.Sync.Status != "Synced" && a.Status.Sync.Status != "OutOfSync":
		reason = "cannot be compared with git"
	case behind >= 0:
		reason = fmt.Sprintf("has not synced %s %s yet", a.Status.Resources[behind].Kind, a.Status.Resources[behind].Name)
	default:
		return ""
	}
	return "the Application " + a.Name + " " + reason
}

// deploysTo also holds for a destination that is given by name, since that name may stand for the site's server.
func (a application) deploysTo(s site) bool {
	to := a.Spec.Destination
	return to.Namespace == s.Namespace &&
		(to.Server == "" || manifest.CanonicalServer(to.Server) == manifest.CanonicalServer(s.Server))
}

// stillDeployed says which Application keeps a site that has left git from being cleaned up, or returns "".
func stillDeployed(apps []application, s site) string {
	for _, app := range apps {
		if app.Name == s.Application || app.deploysTo(s) {
			return "Argo CD still has the Application " + app.Name + "; if that is this project's, apply out/argocd"
		}
	}
	return ""
}

// forbidsPruning reports whether an Application has prune: false, or a sync option to that effect.
func forbidsPruning(spec *argocd.ApplicationSpec) bool {
	policy := spec.SyncPolicy
	return policy != nil &&
		(policy.Automated != nil && !policy.Automated.Prune || guarded(strings.Join(policy.SyncOptions, ",")))
}

// guarded reports whether sync options keep Argo CD from deleting without being asked.
func guarded(options string) bool {
	return slices.ContainsFunc(argocd.Options(options), func(option string) bool {
		name, value, _ := strings.Cut(option, "=")
		return (name == "Prune" || name == "Delete") && value != "true"
	})
}
