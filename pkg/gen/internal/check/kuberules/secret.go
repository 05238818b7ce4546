package kuberules

import (
	"encoding/base64"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/api/secrets"
	"fleetgen/pkg/gen/internal/check"
)

func secretRules() []check.Rule {
	return []check.Rule{
		check.Refusal("plain-secret", "No Secret holds values, which anyone who can read the repository could read. "+
			"It is a warning for one that Helm rendered.",
			"use an ExternalSecret or a SealedSecret, and replace any value that has been committed", check.On(plainSecret)),
		check.Warning("sealed-value",
			"Every value of a SealedSecret looks like kubeseal's output. With one that does not, the Secret is never made.",
			"paste what kubeseal prints; if this is the secret itself, replace it", check.On(sealedValues)),
	}
}

func plainSecret(c *check.Run, s *corev1.Secret) {
	// A chart may make up the values each time that it is rendered, as the Agones chart does.
	fromChart := !c.Set.Generated && (s.Labels["heritage"] == "Helm" ||
		s.Labels["app.kubernetes.io/managed-by"] == "Helm")
	for key, value := range s.Data {
		if isConfidential(s, key, string(value)) {
			c.At(check.Root("data")).ErrorIf(!fromChart).Say("the Secret's values are only base64, which is not encryption")
			return
		}
	}
	for key, value := range s.StringData {
		if isConfidential(s, key, value) {
			c.At(check.Root("stringData")).ErrorIf(!fromChart).Say("the Secret's values are in plain text")
			return
		}
	}
}

var (
	// unfilledValue matches a value that is empty, or that another tool fills in: <path:vault/data/game#key>, ${KEY},
	// $GAME_KEY, or a reference of 1Password, vals or Bank-Vaults.
	unfilledValue = regexp.MustCompile(`^\s*(|<[^<>\n]+>|\$\{\w+\}|\$[A-Z]+_[A-Z0-9_]+|\{\{[^\n]*\}\}|\{\}|` +
		`op://[^\n]+|ref\+\w+://\S+|vault:\S+#\S+)\s*$`)
	// credential matches a URL with a user in it, or the fields of an Argo CD cluster's config that let someone log in.
	credential = regexp.MustCompile(`(?i)https?://[^/]*@|://[^/]*:[^/]*@|"(bearerToken|password|keyData|env)"`)
)

// isConfidential reports whether a value of a Secret may be worth hiding.
// Argo CD keeps its repositories and clusters in Secrets, even those that need no credential.
func isConfidential(s *corev1.Secret, key, value string) bool {
	settings := []string{
		"url", "type", "name", "project", "username", "enableOCI", "enableLfs", "insecure", "insecureOCIForceHttp", "depth",
		"proxy", "noProxy", "forceHttpBasicAuth", "useAzureWorkloadIdentity", "githubAppID", "githubAppInstallationID",
		"githubAppEnterpriseBaseUrl", "server", "namespaces", "clusterResources", "shard", "config",
	}
	if s.Labels["argocd.argoproj.io/secret-type"] != "" && slices.Contains(settings, key) {
		return credential.MatchString(value)
	}
	return !unfilledValue.MatchString(value)
}

// sealedValues does not quote a value, which may be a password.
func sealedValues(c *check.Run, s *secrets.SealedSecret) {
	for key, value := range s.Spec.EncryptedData {
		if value == "" || !check.Parses(base64.StdEncoding.DecodeString)(value) {
			c.At(check.Root("spec.encryptedData").Key(key)).
				Say("the value of %q is not sealed, so the Secret is never made", key)
		}
	}
}
