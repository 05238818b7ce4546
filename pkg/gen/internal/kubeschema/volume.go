package kubeschema

import (
	"maps"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func volumeRows(t tables) {
	const mode, file = "min=0,max=511", "required,format=file"
	files := tags{"defaultMode": mode, "defaultUser": newest}
	projection := tags{"name": required, "items": "unique=path"}
	row[corev1.Volume](t, tags{"name": "required,format=label"}, oneBlock("a volume"), iscsiNameLength)
	row[corev1.VolumeMount](t, tags{
		"name": required, "mountPath": required, "subPath": "format=relative", "subPathExpr": "format=relative",
		"bindMountOptions": newest,
	}, exclusive("subPath", "subPathExpr"), recursiveMount)
	row[corev1.VolumeDevice](t, tags{"*": required, "devicePath": "format=direct"})
	row[corev1.KeyToPath](t, tags{"key": required, "path": file, "mode": mode, "user": newest})
	row[corev1.EmptyDirVolumeSource](t, tags{"mode": newest}, notNegative("sizeLimit"))
	row[corev1.SecretVolumeSource](t, tags{"secretName": required, "defaultMode": mode, "defaultUser": newest})
	row[corev1.ConfigMapVolumeSource](t, tags{"name": required, "defaultMode": mode, "defaultUser": newest})
	row[corev1.DownwardAPIVolumeSource](t, files)
	row[corev1.DownwardAPIVolumeFile](t,
		tags{"path": file, "mode": mode, "user": newest, "fieldRef": "choice", "resourceFieldRef": "choice"},
		podField("metadata.labels", "metadata.annotations"), needs("resourceFieldRef", "resourceFieldRef.containerName"))
	row[corev1.HostPathVolumeSource](t, tags{"path": "required,format=direct"})
	row[corev1.PersistentVolumeClaimVolumeSource](t, tags{"claimName": required})
	row[corev1.EphemeralVolumeSource](t, tags{"volumeClaimTemplate": required})
	row[corev1.PersistentVolumeClaimTemplate](t, tags{"spec": required}, claimTemplateMetadata)
	row[corev1.ImageVolumeSource](t, tags{"reference": required})

	row[corev1.ProjectedVolumeSource](t, files, projectedPaths)
	row[corev1.VolumeProjection](t, tags{"podCertificate": "since=34"}, oneBlock("a source"))
	row[corev1.SecretProjection](t, projection)
	row[corev1.ConfigMapProjection](t, projection)
	row[corev1.DownwardAPIProjection](t, tags{"items": "unique=path"})
	row[corev1.ServiceAccountTokenProjection](t,
		tags{"path": file, "expirationSeconds": "min=600,max=4294967296", "user": newest})
	row[corev1.ClusterTrustBundleProjection](t,
		tags{"path": file, "name": "choice", "signerName": "choice", "user": newest},
		exclusive("name", "labelSelector"))
	row[corev1.PodCertificateProjection](t,
		tags{"signerName": required, "keyType": required, "userAnnotations": "since=35", "user": newest})

	enum[corev1.MountPropagationMode](t, "None|HostToContainer|Bidirectional")
	enum[corev1.RecursiveReadOnlyMode](t, "Disabled|IfPossible|Enabled")
	enum[corev1.HostPathType](t, "|Directory|DirectoryOrCreate|File|FileOrCreate|Socket|CharDevice|BlockDevice")
}

func recursiveMount(n *tree.Node) (string, string) {
	switch {
	case !has(n, "recursiveReadOnly") || n.Str("recursiveReadOnly") == "Disabled":
	case n.Str("readOnly") != "true":
		return "recursiveReadOnly", "recursiveReadOnly needs readOnly: true"
	case has(n, "mountPropagation") && n.Str("mountPropagation") != "None":
		return "recursiveReadOnly", "recursiveReadOnly needs mountPropagation: None"
	}
	return "", ""
}

func claimTemplateMetadata(n *tree.Node) (string, string) {
	for _, field := range n.Get("metadata").Children() {
		if field.Key != "labels" && field.Key != "annotations" && Present(field, true) && field.Text != "0" {
			return "metadata." + field.Key, "the template of a claim can have only labels and annotations"
		}
	}
	return "", ""
}

func projectedPaths(n *tree.Node) (string, string) {
	taken := map[string]bool{}
	for _, source := range n.Get("sources").Children() {
		for _, kind := range source.Kids {
			paths := map[string]bool{} // a path twice in one source is reported there
			for _, item := range kind.Get("items").Children() {
				if taken[item.Str("path")] && has(item, "path") {
					return "sources", "two sources write the file " + quoted(item.Str("path"))
				}
				paths[item.Str("path")] = true
			}
			maps.Copy(taken, paths)
		}
	}
	return "", ""
}
