package manifest

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/itchyny/gojq"

	"fleetgen/pkg/gen/internal/api/argocd"
)

// IgnoresReplicas reports whether an ignore rule hides a workload's spec.replicas from Argo CD.
func IgnoresReplicas(rule argocd.ResourceIgnoreDifferences, o *Object) bool {
	elsewhere := rule.Namespace != "" && o.Namespace != "" && rule.Namespace != o.Namespace
	if elsewhere || rule.Name != "" && rule.Name != o.Name ||
		!argocd.Match(rule.Kind, o.Kind) || !argocd.Match(rule.Group, o.GroupKind().Group) {
		return false
	}
	writesCount := func(manager string) bool {
		if o.RunsServers() {
			return manager == "controller" || strings.Contains(manager, "agones")
		}
		return manager == "kube-controller-manager"
	}
	return slices.Contains(rule.JSONPointers, "/spec/replicas") || slices.Contains(rule.JSONPointers, "/spec") ||
		slices.ContainsFunc(rule.ManagedFieldsManagers, writesCount) ||
		slices.ContainsFunc(rule.JQPathExpressions, func(expression string) bool { return selectsReplicas(expression, o) })
}

// selectsReplicas deletes what a jq path selects, as Argo CD does, and looks whether the count went with it.
func selectsReplicas(expression string, o *Object) bool {
	query, err := gojq.Parse(".spec.replicas //= 1 | del(" + expression + ") | .spec.replicas == null")
	var object any
	if err != nil || json.Unmarshal(o.Node.JSON(), &object) != nil {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), time.Second) // Argo CD's own limit
	defer cancel()
	gone, _ := query.RunWithContext(ctx, object).Next()
	return gone == true
}
