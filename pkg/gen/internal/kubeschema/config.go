package kubeschema

import (
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func configRows(t tables) {
	row[corev1.ConfigMap](t, tags{"data": "format=key", "binaryData": "format=key"}, keyInBothMaps)
	row[corev1.Secret](t, tags{"data": "format=key", "stringData": "format=key"}, secretType)
}

func keyInBothMaps(n *tree.Node) (string, string) {
	for _, key := range n.Get("binaryData").Keys() {
		if n.Get("data", key) != nil {
			return "binaryData", "the key " + quoted(key) + " is in data too"
		}
	}
	return "", ""
}

// secretType requires what each built-in type of Secret must hold. It never looks at a value.
func secretType(n *tree.Node) (string, string) {
	holds := func(key string) bool { return n.Get("data", key) != nil || n.Get("stringData", key) != nil }
	var keys []string
	switch corev1.SecretType(n.Str("type")) {
	case corev1.SecretTypeServiceAccountToken:
		if !has(n, "metadata", "annotations", corev1.ServiceAccountNameKey) {
			return "type", "a token's Secret needs the annotation " + corev1.ServiceAccountNameKey
		}
	case corev1.SecretTypeDockercfg:
		keys = []string{corev1.DockerConfigKey}
	case corev1.SecretTypeDockerConfigJson:
		keys = []string{corev1.DockerConfigJsonKey}
	case corev1.SecretTypeBasicAuth:
		if !holds(corev1.BasicAuthUsernameKey) {
			keys = []string{corev1.BasicAuthPasswordKey}
		}
	case corev1.SecretTypeSSHAuth:
		keys = []string{corev1.SSHAuthPrivateKey}
	case corev1.SecretTypeTLS:
		keys = []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey}
	}
	for _, key := range keys {
		if !holds(key) {
			return "type", "a Secret of this type needs the key " + key
		}
	}
	return "", ""
}
