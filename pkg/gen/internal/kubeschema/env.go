package kubeschema

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func envRows(t tables) {
	const name = "required,format=subdomain"
	row[corev1.EnvVar](t, tags{"name": "required,format=env"}, exclusive("value", "valueFrom"))
	row[corev1.EnvVarSource](t, tags{"*": "choice", "fileKeyRef": "since=34"},
		podField("spec.nodeName", "spec.serviceAccountName", "status.hostIP", "status.hostIPs", "status.podIP",
			"status.podIPs"))
	row[corev1.EnvFromSource](t, tags{"prefix": "format=env", "configMapRef": "choice", "secretRef": "choice"})
	row[corev1.SecretKeySelector](t, tags{"name": name, "key": "required,format=key"})
	row[corev1.ConfigMapKeySelector](t, tags{"name": name, "key": "required,format=key"})
	row[corev1.SecretEnvSource](t, tags{"name": name})
	row[corev1.ConfigMapEnvSource](t, tags{"name": name})
	row[corev1.FileKeySelector](t,
		tags{"volumeName": "required,format=label", "path": "required,format=relative", "key": "required,format=env"})
	row[corev1.ObjectFieldSelector](t, tags{"apiVersion": "enum=v1", "fieldPath": required})
	row[corev1.ResourceFieldSelector](t, tags{"resource": required}, resourceField, divisor)
}

// podField tests a fieldRef against the pod fields that can be read in that place.
func podField(readable ...string) CrossFieldRule {
	readable = append(readable, "metadata.name", "metadata.namespace", "metadata.uid")
	return func(n *tree.Node) (string, string) {
		path := n.Str("fieldRef", "fieldPath")
		if path == "spec.host" {
			path = "spec.nodeName" // its old name
		}
		if path == "" || slices.Contains(readable, path) {
			return "", ""
		}
		whole, rest, _ := strings.Cut(path, "['")
		key, closed := strings.CutSuffix(rest, "']")
		if whole == "metadata.annotations" {
			key = strings.ToLower(key)
		}
		switch {
		case !closed || whole != "metadata.labels" && whole != "metadata.annotations":
			return "fieldRef", quoted(path) + " cannot be read here; these can: " + strings.Join(readable, ", ") +
				", metadata.labels['KEY'], metadata.annotations['KEY']"
		case !isQualified(key):
			return "fieldRef", quoted(key) + " is not a valid key"
		}
		return "", ""
	}
}

func resourceField(n *tree.Node) (string, string) {
	side, name, _ := strings.Cut(n.Str("resource"), ".")
	if has(n, "resource") && (side != "limits" && side != "requests" || !standardResource(name)) {
		return "resource", "resource must be limits or requests, a dot, and cpu, memory or ephemeral-storage"
	}
	return "", ""
}

func divisor(n *tree.Node) (string, string) {
	allowed := []string{"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"}
	if strings.HasSuffix(n.Str("resource"), ".cpu") {
		allowed = []string{"1m", "1"}
	}
	if q, ok := n.Get("divisor").Quantity(); ok && !q.IsZero() && !slices.Contains(allowed, q.String()) {
		return "divisor", "the divisor of " + n.Str("resource") + " is one of " + strings.Join(allowed, ", ")
	}
	return "", ""
}
