package kubeschema

import (
	"cmp"
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetgen/pkg/gen/internal/tree"
)

// diskRows covers the volumes that live outside the pod: those of CSI drivers, and the older built-in drivers.
func diskRows(t tables) {
	const upTo255, some = "min=0,max=255", "required,min=1"
	row[corev1.CSIVolumeSource](t, tags{"driver": "required,format=driver"}, secretNamed("nodePublishSecretRef"))
	row[corev1.CSIPersistentVolumeSource](t, tags{"driver": "required,format=driver", "volumeHandle": required},
		csiSecrets)
	row[corev1.NFSVolumeSource](t, tags{"server": required, "path": "required,format=absolute"})
	row[corev1.LocalVolumeSource](t, tags{"path": "required,format=direct"})

	row[corev1.AWSElasticBlockStoreVolumeSource](t, tags{"volumeID": required, "partition": upTo255})
	row[corev1.AzureDiskVolumeSource](t, tags{"diskName": required, "diskURI": required}, azureDiskURI)
	row[corev1.AzureFileVolumeSource](t, tags{"secretName": required, "shareName": required})
	row[corev1.CephFSVolumeSource](t, tags{"monitors": some})
	row[corev1.CinderVolumeSource](t, tags{"volumeID": required}, needs("secretRef", "secretRef.name"))
	row[corev1.FCVolumeSource](t, tags{"lun": upTo255},
		someOf("targetWWNs", "wwids"), exclusive("targetWWNs", "wwids"), needs("targetWWNs", "lun"))
	row[corev1.FlexVolumeSource](t, tags{"driver": required, "options": "format=flexoption"})
	row[corev1.FlockerVolumeSource](t, tags{"*": "choice", "datasetName": "format=noslash"})
	row[corev1.GCEPersistentDiskVolumeSource](t, tags{"pdName": required, "partition": upTo255})
	row[corev1.GitRepoVolumeSource](t, tags{"repository": required, "directory": "format=relative"})
	row[corev1.GlusterfsVolumeSource](t, tags{"endpoints": required, "path": required})
	row[corev1.ISCSIVolumeSource](t, tags{
		"targetPortal": required, "iqn": "required,format=iscsi", "initiatorName": "notempty,format=iscsi", "lun": upTo255,
	}, chapSecret)
	row[corev1.PhotonPersistentDiskVolumeSource](t, tags{"pdID": required})
	row[corev1.PortworxVolumeSource](t, tags{"volumeID": required})
	row[corev1.QuobyteVolumeSource](t,
		tags{"registry": "required,format=hostports", "volume": required, "tenant": "max=64"})
	row[corev1.RBDVolumeSource](t, tags{"monitors": some, "image": required})
	row[corev1.ScaleIOVolumeSource](t, tags{"gateway": required, "system": required, "volumeName": required})
	row[corev1.StorageOSVolumeSource](t, tags{"volumeName": "required,format=label", "volumeNamespace": "format=label"},
		needs("secretRef", "secretRef.name"))
	row[corev1.VsphereVirtualDiskVolumeSource](t, tags{"volumePath": required})

	enum[corev1.AzureDataDiskCachingMode](t, "None|ReadOnly|ReadWrite")
	enum[corev1.AzureDataDiskKind](t, "Dedicated|Managed|Shared")
}

func secretNamed(field string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		if n.Has(field) && !isSubdomain(n.Str(field, "name")) {
			return field + ".name", field + " needs a valid name of a Secret"
		}
		return "", ""
	}
}

func csiSecrets(n *tree.Node) (string, string) {
	for _, ref := range n.Kids {
		// The API server does not look at nodeStageSecretRef.
		if !strings.HasSuffix(ref.Key, "SecretRef") || ref.Key == "nodeStageSecretRef" || ref.Kind != tree.Map {
			continue
		}
		if !isSubdomain(ref.Str("name")) || len(validation.IsDNS1123Label(ref.Str("namespace"))) > 0 {
			return ref.Key, ref.Key + " needs a valid name and namespace"
		}
	}
	return "", ""
}

func azureDiskURI(n *tree.Node) (string, string) {
	kind, start := cmp.Or(n.Str("kind"), "Shared"), "https://"
	if kind == "Managed" {
		start = "/subscriptions/"
	}
	if !strings.HasPrefix(n.Str("diskURI"), start) {
		return "diskURI", "the diskURI of a " + kind + " disk starts with " + start
	}
	return "", ""
}

func chapSecret(n *tree.Node) (string, string) {
	if (n.Str("chapAuthDiscovery") == "true" || n.Str("chapAuthSession") == "true") && !n.Has("secretRef") {
		return "secretRef", "CHAP authentication needs a secretRef"
	}
	return "", ""
}

func iscsiNameLength(n *tree.Node) (string, string) {
	if n.Has("iscsi", "initiatorName") && len(n.Str("name"))+len(n.Str("iscsi", "targetPortal")) > 63 {
		return "name", "with an initiatorName, the volume's name and targetPortal may have 63 characters together"
	}
	return "", ""
}

func isISCSIName(s string) bool {
	const qualified, numeric = `iqn\.\d{4}-\d\d\.[-.[:alnum:]]+:[^\s,;*&$|]+`, `eui.[[:alnum:]]{16}|naa.[[:alnum:]]{32}`
	ok, _ := regexp.MatchString("^("+qualified+"|"+numeric+")$", s)
	return ok
}
