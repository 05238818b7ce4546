package disruption

import (
	"fmt"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/shell"
)

// Handover gives the commands after which replicas can leave git without the count being unset.
// Any sync that still has replicas undoes the client-side command, so it is run just before the merge.
func Handover(w manifest.Workload, context string) string {
	return "to hand over, just before the merge (`fleetgen plan` prints this for every cluster):\n" +
		"  " + HandoverCommand(w, context, false) + "\n" +
		"or, only where Argo CD syncs with ServerSideApply=true:\n" +
		"  " + HandoverCommand(w, context, true)
}

// HandoverCommand is one line for a POSIX shell, which needs nothing but kubectl.
//
// A client-side apply deletes the fields that are in the last-applied annotation and not in git, so the command
// takes the count out of that annotation. A server-side apply deletes the fields that no other manager owns,
// so the command applies the present count under a second manager.
func HandoverCommand(w manifest.Workload, context string, serverSide bool) string {
	resource := map[string]string{
		"Fleet": "fleets.agones.dev", "Deployment": "deployments.apps", "Rollout": "rollouts.argoproj.io",
	}[w.Kind]
	kubectl, object := shell.Kubectl(shell.ContextOr(context, w.Server), "-n", w.Namespace), resource+"/"+w.Name
	if serverSide {
		const count = `{"apiVersion":"{{.apiVersion}}","kind":"{{.kind}}",` +
			`"metadata":{"name":"{{.metadata.name}}"},"spec":{"replicas":{{.spec.replicas}}}}`
		return fmt.Sprintf("%s get %s -o go-template='%s' | %[1]s apply --server-side --field-manager=handover -f -",
			kubectl, object, count)
	}
	return fmt.Sprintf("%s apply view-last-applied %s -o json | "+
		`%[1]s patch --local -f - --type merge -p '{"spec":{"replicas":null}}' -o json | `+
		"%[1]s apply set-last-applied -f -", kubectl, object)
}
