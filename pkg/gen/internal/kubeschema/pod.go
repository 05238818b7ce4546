package kubeschema

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// newest marks the fields that came with the version of the Kubernetes types that fleetgen is built with.
const newest = "since=37"

func podRows(t tables) {
	const name, optionalName = "format=subdomain", "notempty,format=subdomain"
	row[corev1.Pod](t, tags{"spec": required})
	row[corev1.PodSpec](t, tags{
		"containers": "required,min=1", "volumes": "unique=name", "nodeSelector": "format=labels",
		"serviceAccountName": name, "nodeName": name, "priorityClassName": name, "runtimeClassName": optionalName,
		"hostname": "format=label", "subdomain": "format=label", "activeDeadlineSeconds": "min=1,max=2147483647",
		"schedulingGates": "unique=name", "resourceClaims": "unique=name", "resources": "since=32",
		"hostnameOverride": "since=34,max=64,format=subdomain", "schedulingGroup": "since=36", "evictionResponders": newest,
	}, exclusive("schedulingGates", "nodeName"), hostnameOverride, oldAccountField)
	row[corev1.PodResourceClaim](t, tags{
		"name": "required,format=label", "resourceClaimName": "choice," + optionalName,
		"resourceClaimTemplateName": "choice," + optionalName,
	})
	row[corev1.PodOS](t, tags{"name": required})
	row[corev1.PodReadinessGate](t, tags{"conditionType": "required,format=qualified"})
	row[corev1.HostAlias](t, tags{"ip": "required,format=ip", "hostnames": name})
	row[corev1.PodDNSConfig](t, tags{"nameservers": "max=3,format=ip", "searches": "max=32,format=search"}, searchListSize)
	row[corev1.PodDNSConfigOption](t, tags{"name": required})

	enum[corev1.RestartPolicy](t, "Always|OnFailure|Never")
	enum[corev1.DNSPolicy](t, "ClusterFirst|ClusterFirstWithHostNet|Default|None")
	enum[corev1.OSName](t, "linux|windows")
}

func hostnameOverride(n *tree.Node) (string, string) {
	if has(n, "hostnameOverride") && (n.Str("hostNetwork") == "true" || n.Str("setHostnameAsFQDN") == "true") {
		return "hostnameOverride", "hostnameOverride goes with neither hostNetwork nor setHostnameAsFQDN"
	}
	return "", ""
}

// oldAccountField tests the old name of serviceAccountName, which counts only where the new one is absent.
func oldAccountField(n *tree.Node) (string, string) {
	if has(n, "serviceAccount") && !has(n, "serviceAccountName") && !isSubdomain(n.Str("serviceAccount")) {
		return "serviceAccount", quoted(n.Str("serviceAccount")) + " is not a valid name"
	}
	return "", ""
}

func searchListSize(n *tree.Node) (string, string) {
	if len(strings.Join(texts(n.Get("searches")), " ")) > 2048 {
		return "searches", "the search list takes more than 2048 characters"
	}
	return "", ""
}
