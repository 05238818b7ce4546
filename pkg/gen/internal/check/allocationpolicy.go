package check

import (
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
)

// allocationPolicy looks for what Agones needs only when a request fails over, which is too late to find out.
func allocationPolicy(c *check, p *agones.GameServerAllocationPolicy) {
	connection, at := p.Spec.ConnectionInfo, root("spec.connectionInfo.secretName")
	if len(connection.AllocationEndpoints) == 0 {
		return
	}
	switch secret := c.source("Secret", connection.SecretName); {
	case connection.SecretName == "":
		c.at(at).say("there is no client secret, so no allocation reaches that cluster")
	case secret == nil:
		c.undefined("Secret", connection.SecretName, at)
	default:
		for _, key := range []string{corev1.TLSCertKey, corev1.TLSPrivateKeyKey} {
			if secret.Lacks(key) {
				c.at(at).say("the Secret %q has no key %q, so no allocation reaches that cluster", connection.SecretName, key)
				return
			}
		}
	}
}
