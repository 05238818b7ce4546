package kubeschema

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func storageRows(t tables) {
	const class, modes = "format=subdomain", "required,min=1"
	row[corev1.PersistentVolumeClaim](t, tags{"spec": required})
	row[corev1.PersistentVolumeClaimSpec](t, tags{
		"accessModes": modes, "resources": required, "storageClassName": class, "volumeAttributesClassName": class,
	}, claimSize, singlePodAccess, dataSources)
	row[corev1.TypedLocalObjectReference](t, tags{"kind": required, "name": required})
	row[corev1.TypedObjectReference](t, tags{"kind": required, "name": required, "namespace": "format=label"})

	row[corev1.PersistentVolume](t, tags{"spec": required})
	row[corev1.PersistentVolumeSpec](t, tags{
		"accessModes": modes, "capacity": required, "storageClassName": class,
		"volumeAttributesClassName":     "notempty," + class,
		"persistentVolumeReclaimPolicy": "enum=Delete|Retain|Recycle",
	}, volumeCapacity, singlePodAccess, needs("local", "nodeAffinity"), needs("volumeAttributesClassName", "csi"))
	row[corev1.PersistentVolumeSource](t, tags{"*": "choice"})
	row[corev1.VolumeNodeAffinity](t, tags{"required": required})

	enum[corev1.PersistentVolumeAccessMode](t, "ReadWriteOnce|ReadWriteOncePod|ReadOnlyMany|ReadWriteMany")
	enum[corev1.PersistentVolumeMode](t, "Block|Filesystem")
}

func claimSize(n *tree.Node) (string, string) {
	if has(n, "resources") && !has(n, "resources", "requests", "storage") {
		return "resources", "a claim needs resources.requests.storage"
	}
	if q, ok := n.Get("resources", "requests", "storage").Quantity(); ok && q.Sign() <= 0 {
		return "resources", "a claim must request more than 0"
	}
	return "", ""
}

func volumeCapacity(n *tree.Node) (string, string) {
	if q, _ := n.Get("capacity", "storage").Quantity(); q.Sign() <= 0 || len(n.Get("capacity").Kids) > 1 {
		return "capacity", "capacity holds only storage, which must be above 0"
	}
	return "", ""
}

func singlePodAccess(n *tree.Node) (string, string) {
	modes := slices.Compact(texts(n.Get("accessModes")))
	if len(modes) > 1 && slices.Contains(modes, string(corev1.ReadWriteOncePod)) {
		return "accessModes", "ReadWriteOncePod goes with no other access mode"
	}
	return "", ""
}

func dataSources(n *tree.Node) (string, string) {
	for _, name := range []string{"dataSource", "dataSourceRef"} {
		switch group := n.Str(name, "apiGroup"); {
		case !n.Has(name):
		case group == "" && n.Str(name, "kind") != "PersistentVolumeClaim":
			return name + ".kind", "without an apiGroup, the source must be a PersistentVolumeClaim"
		case group != "" && !isSubdomain(group):
			return name + ".apiGroup", quoted(group) + " is not an API group"
		}
	}
	differs := func(field string) bool { return n.Str("dataSource", field) != n.Str("dataSourceRef", field) }
	if n.Has("dataSource") && n.Has("dataSourceRef") &&
		slices.ContainsFunc([]string{"apiGroup", "kind", "name", "namespace"}, differs) {
		return "dataSourceRef", "dataSource and dataSourceRef must name the same source"
	}
	return "", ""
}
