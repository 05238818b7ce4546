// Package kuberules is the rule book about what the API server and the kubelet refuse, and Argo Rollouts's rules.
package kuberules

import (
	"slices"

	"fleetgen/pkg/gen/internal/check"
)

// Rules lists the topics in the order that they run. Each topic keeps its rules in a file of its own.
func Rules() []check.Rule {
	return slices.Concat(
		objectRules(),
		secretRules(),
		podRules(),
		imageRules(),
		workloadRules(),
		rolloutRules(),
		serviceRules(),
		podSecurityRules(),
		quotaRules(),
		hpaRules(),
		extensionRules(),
	)
}
