package check

import (
	"encoding/base64"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/api/secrets"
)

func secretRules() []rule {
	return []rule{
		refusal("plain-secret", "No Secret holds values, which anyone who can read the repository could read. "+
			"It is a warning for one that Helm rendered.",
			"use an ExternalSecret or a SealedSecret, and replace any value that has been committed", on(plainSecret)),
		warning("sealed-value",
			"Every value of a SealedSecret looks like kubeseal's output. With one that does not, the Secret is never made.",
			"paste what kubeseal prints; if this is the secret itself, replace it", on(sealedValues)),
	}
}

func plainSecret(c *check, s *corev1.Secret) {
	// A chart may make up the values each time that it is rendered, as the Agones chart does.
	fromChart := !c.set.Generated && (s.Labels["heritage"] == "Helm" ||
		s.Labels["app.kubernetes.io/managed-by"] == "Helm")
	if len(s.Data) > 0 {
		c.at(root("data")).errorIf(!fromChart).say("the Secret's values are only base64, which is not encryption")
	} else if len(s.StringData) > 0 {
		c.at(root("stringData")).errorIf(!fromChart).say("the Secret's values are in plain text")
	}
}

// sealedValues does not quote a value, which may be a password.
func sealedValues(c *check, s *secrets.SealedSecret) {
	for key, value := range s.Spec.EncryptedData {
		if value == "" || !parses(base64.StdEncoding.DecodeString)(value) {
			c.at(root("spec.encryptedData").key(key)).say("the value of %q is not sealed, so the Secret is never made", key)
		}
	}
}
