package diff

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// immutableFields lists, with spaces between them, the fields that the API server refuses to update in an object.
func immutableFields(o *manifest.Object) string {
	switch o.Kind {
	case "Job":
		return "spec.template spec.selector spec.completions spec.completionMode spec.podFailurePolicy " +
			"spec.backoffLimitPerIndex spec.successPolicy spec.managedBy"
	case "Deployment", "Rollout", "ReplicaSet", "DaemonSet":
		return "spec.selector"
	case "StatefulSet":
		return "spec.selector spec.serviceName spec.volumeClaimTemplates spec.podManagementPolicy"
	case "Pod":
		return "spec.volumes spec.serviceAccountName spec.nodeSelector spec.restartPolicy spec.containers.*.env " +
			"spec.containers.*.command spec.containers.*.args spec.containers.*.ports spec.containers.*.resources"
	case "GameServerSet":
		return "spec.template"
	case "Service":
		return "spec.clusterIP spec.clusterIPs spec.loadBalancerClass spec.healthCheckNodePort"
	case "PersistentVolumeClaim":
		return "spec.accessModes spec.storageClassName spec.volumeMode spec.volumeName spec.selector spec.dataSource"
	case "PersistentVolume":
		return "spec.csi spec.hostPath spec.nfs spec.local spec.volumeMode spec.nodeAffinity"
	case "StorageClass":
		return "provisioner parameters reclaimPolicy volumeBindingMode"
	case "PriorityClass":
		return "value preemptionPolicy"
	case "RuntimeClass":
		return "handler"
	case "IngressClass":
		return "spec.controller"
	case "ResourceQuota":
		return "spec.scopes"
	case "CustomResourceDefinition":
		return "spec.scope spec.names.kind"
	case "RoleBinding", "ClusterRoleBinding":
		return "roleRef"
	case "ConfigMap", "Secret":
		if o.Node.Str("immutable") == "true" {
			return "type immutable data binaryData stringData"
		}
		return "type"
	}
	return ""
}

// callOutImmutable adds a callout if the API server would refuse to make a change in place.
func callOutImmutable(c *Change, old, now *manifest.Object, changed []field) {
	if isHook(now) || argocd.HasOption(now.Annotation(argocd.SyncOptionsAnnotation), "Force=true") {
		return // Argo CD deletes it and creates it again
	}
	for pattern := range strings.FieldsSeq(immutableFields(old)) {
		if !slices.ContainsFunc(changed, func(f field) bool { return matches(f.path, tree.ParsePath(pattern)) }) {
			continue
		}
		name := pattern[strings.LastIndexByte(pattern, '.')+1:]
		if name == "roleRef" {
			c.callOut("a roleRef cannot change in place, so the %s has to be deleted and created again", now.Kind)
		} else {
			c.callOut("its %s cannot change in place, so the sync fails until the old %s is deleted or the new one "+
				"has another name", name, now.Kind)
		}
		return
	}
	storage := tree.Path{"spec", "resources", "requests", "storage"}
	if old.Kind == "PersistentVolumeClaim" && old.Node.Has(storage...) && now.Node.Has(storage...) {
		from, _ := old.Node.Get(storage...).Quantity()
		if to, _ := now.Node.Get(storage...).Quantity(); to.Cmp(from) < 0 {
			c.callOut("a claim cannot shrink, so the sync fails")
		}
	}
}

// matches reports whether a path is at or below a pattern, in which * stands for any key.
func matches(path, pattern tree.Path) bool {
	return len(path) >= len(pattern) &&
		slices.EqualFunc(path[:len(pattern)], pattern, func(key, want string) bool { return want == "*" || key == want })
}
