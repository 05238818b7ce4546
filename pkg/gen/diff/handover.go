package diff

import (
	"fmt"

	"fleetgen/pkg/gen/internal/manifest"
)

// Handover gives the commands after which replicas can leave git without the count being unset.
// Any sync that still has replicas undoes the client-side one, so it comes just before the merge.
func Handover(w manifest.Workload) string {
	return "to hand over, just before the merge, on each cluster and in its namespace:\n" +
		"  " + HandoverCommand(w, false) + "\n" +
		"or, only where Argo CD syncs with ServerSideApply=true:\n" +
		"  " + HandoverCommand(w, true)
}

// HandoverCommand is one line for a POSIX shell, which needs nothing but kubectl.
//
// A client-side apply deletes what the last-applied annotation has and git has not,
// so the count leaves the annotation. A server-side apply deletes what no other
// manager holds, so another manager takes a share in the count as it is.
func HandoverCommand(w manifest.Workload, serverSide bool) string {
	resource := map[string]string{"Fleet": "fleets.agones.dev", "Deployment": "deployments.apps", "Rollout": "rollouts.argoproj.io"}[w.Kind]
	kubectl, object := "kubectl -n "+w.Namespace, resource+"/"+w.Name
	if serverSide {
		const count = `{"apiVersion":"{{.apiVersion}}","kind":"{{.kind}}","metadata":{"name":"{{.metadata.name}}"},"spec":{"replicas":{{.spec.replicas}}}}`
		return fmt.Sprintf("%s get %s -o go-template='%s' | %[1]s apply --server-side --field-manager=handover -f -", kubectl, object, count)
	}
	return fmt.Sprintf(`%s apply view-last-applied %s -o json | kubectl patch --local -f - --type merge -p '{"spec":{"replicas":null}}' -o json | %[1]s apply set-last-applied -f -`,
		kubectl, object)
}
