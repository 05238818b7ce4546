package guard

import (
	"fmt"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
)

// secretRefusals compares the Secrets and ConfigMaps of one cluster before and after an edit.
func secretRefusals(old, now manifest.Inventory) (findings diag.Findings) {
	refuse := func(rule diag.Rule, source manifest.Source, message, remedy string) {
		f := source.Finding(rule, message).WithRemedy(remedy)
		f.Object = source.Kind + "/" + source.Name
		findings = append(findings, f)
	}
	for _, source := range now.Sources {
		// Secrets sync before Fleets do, so for a while, or for as long as a trial fails, the old template is in use.
		for _, key := range old.Read {
			if key.Resource == source.Resource && source.Keys.Lacks(key.Key) {
				refuse(ruleDropsDependency, source,
					fmt.Sprintf("the deployed Fleet reads the key %q of %s, and could start no server without it",
						key.Key, source.Resource),
					"keep the old key beside the new one until every Fleet has stopped reading it, and then remove it")
			}
		}
		for _, operator := range manifest.SecretOperators() {
			before := manifest.Resource{Kind: operator, Name: source.Name}
			if source.Kind == "Secret" && source.Object.Kind != operator && slices.Contains(old.Provided, before) {
				refuse(ruleSecretOwner, source, fmt.Sprintf("the %s that is deployed is never pruned, "+
					"and would keep this Secret from the %s", operator, source.Object.Kind), "")
			}
		}
	}
	return findings
}
