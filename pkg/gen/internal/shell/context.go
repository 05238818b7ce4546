package shell

import (
	"cmp"
	"strings"

	"fleetgen/pkg/gen/internal/cluster/kube"
)

// ContextOr returns the context that the input names, or else the one in the user's kubeconfig that has this server.
// If there is none it returns a placeholder, which kubectl refuses.
func ContextOr(named, server string) string {
	if named != "" {
		return named
	}
	if config, err := kube.ReadKubeconfig(""); err == nil {
		if found, err := config.Context("", server); err == nil {
			return found
		}
	}
	return "CONTEXT_OF_" + strings.TrimPrefix(server, "https://")
}

// OnArgoCD returns the flag that sends a kubectl command to Argo CD's own cluster.
// It has a placeholder if the input names no context.
func OnArgoCD(named string) string { return Command("--context", cmp.Or(named, "ARGOCD_CONTEXT")) }
