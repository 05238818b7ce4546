package kubeschema

import (
	"cmp"
	"maps"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetgen/pkg/gen/internal/tree"
)

func workloadRows(t tables) {
	spec := tags{"spec": required}
	workload := func(own tags) tags {
		maps.Copy(own, tags{"minReadySeconds": "min=0", "selector": required, "template": required})
		return own
	}
	row[appsv1.Deployment](t, spec)
	row[appsv1.DeploymentSpec](t, workload(tags{"replicas": "min=0", "revisionHistoryLimit": "min=0"}))
	row[appsv1.ReplicaSet](t, spec)
	row[appsv1.ReplicaSetSpec](t, workload(tags{"replicas": "min=0"}))
	row[appsv1.DaemonSet](t, spec)
	row[appsv1.DaemonSetSpec](t, workload(tags{"revisionHistoryLimit": "min=0"}))
	row[appsv1.DaemonSetUpdateStrategy](t, nil, daemonSetSteps)
	row[appsv1.RollingUpdateDaemonSet](t, tags{"*": "notempty,format=portion"})
	row[appsv1.StatefulSet](t, spec)
	row[appsv1.StatefulSetSpec](t, workload(tags{"replicas": "min=0", "serviceName": "format=label"}), claimTemplateNames)
	row[appsv1.StatefulSetOrdinals](t, tags{"start": "min=0"})
	row[appsv1.StatefulSetUpdateStrategy](t, nil, statefulSetStrategy)
	row[appsv1.RollingUpdateStatefulSetStrategy](t, tags{"partition": "min=0", "maxUnavailable": "format=portion"})
	row[policyv1.PodDisruptionBudgetSpec](t,
		tags{"minAvailable": "notempty,format=portion", "maxUnavailable": "notempty,format=portion"},
		exclusive("minAvailable", "maxUnavailable"))

	enum[appsv1.DeploymentStrategyType](t, "RollingUpdate|Recreate")
	enum[appsv1.StatefulSetUpdateStrategyType](t, "RollingUpdate|OnDelete")
	enum[appsv1.DaemonSetUpdateStrategyType](t, "RollingUpdate|OnDelete")
	enum[appsv1.PodManagementPolicyType](t, "OrderedReady|Parallel")
	enum[appsv1.PersistentVolumeClaimRetentionPolicyType](t, "Retain|Delete")
	enum[policyv1.UnhealthyPodEvictionPolicyType](t, "IfHealthyBudget|AlwaysAllow")
}

func daemonSetSteps(n *tree.Node) (string, string) {
	isZero := func(name, usual string) bool {
		return strings.Trim(cmp.Or(n.Str("rollingUpdate", name), usual), "0%") == ""
	}
	if n.Str("type") != "OnDelete" && isZero("maxSurge", "0") == isZero("maxUnavailable", "1") {
		return "rollingUpdate", "exactly one of maxSurge and maxUnavailable must be 0; the default of maxUnavailable is 1"
	}
	return "", ""
}

func statefulSetStrategy(n *tree.Node) (string, string) {
	if n.Str("type") == "OnDelete" && n.Has("rollingUpdate") {
		return "rollingUpdate", "the strategy OnDelete cannot have rollingUpdate"
	}
	return "", ""
}

// claimTemplateNames tests the names that become the names of the pod's volumes.
func claimTemplateNames(n *tree.Node) (string, string) {
	for _, claim := range n.Get("volumeClaimTemplates").Children() {
		if len(validation.IsDNS1123Label(claim.Str("metadata", "name"))) > 0 {
			return "volumeClaimTemplates." + claim.Key + ".metadata.name",
				"the template needs a name that a volume can have: at most 63 lower-case letters, digits and -"
		}
	}
	return "", ""
}
