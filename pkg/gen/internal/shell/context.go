package shell

import (
	"cmp"
	"strings"
)

// ContextOr returns the context that the input names, or else a placeholder, which kubectl refuses.
func ContextOr(named, server string) string {
	return cmp.Or(named, "CONTEXT_OF_"+strings.TrimPrefix(server, "https://"))
}

// OnArgoCD returns the flag that sends a kubectl command to Argo CD's own cluster.
// It has a placeholder if the input names no context.
func OnArgoCD(named string) string { return Command("--context", cmp.Or(named, "ARGOCD_CONTEXT")) }
