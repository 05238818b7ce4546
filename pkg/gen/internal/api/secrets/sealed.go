// Package secrets declares the two resources that keep a Secret's values out of git.
package secrets

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// API groups and versions.
const (
	ExternalGroup   = "external-secrets.io"
	ExternalVersion = ExternalGroup + "/v1"
	// ExternalBetaVersion is read as the same type. Clusters with External Secrets before 0.16 have no v1.
	ExternalBetaVersion = ExternalGroup + "/v1beta1"
	SealedGroup         = "bitnami.com"
	SealedVersion       = SealedGroup + "/v1alpha1"
)

// SealedSecret becomes a Secret of the same name on the one cluster that can decrypt it.
type SealedSecret struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              SealedSecretSpec `json:"spec" schema:"required"`
	Status            *tree.Node       `json:"status,omitempty"`
}

// SealedSecretSpec holds the ciphertext of each key.
type SealedSecretSpec struct {
	EncryptedData map[string]string  `json:"encryptedData" schema:"required"`
	Template      SecretTemplateSpec `json:"template,omitzero"`
	// Data is the old form, in which the whole Secret was one ciphertext.
	Data []byte `json:"data,omitempty"`
}

// SecretTemplateSpec shapes the Secret.
type SecretTemplateSpec struct {
	metav1.ObjectMeta `json:"metadata,omitzero" schema:"open"`
	Type              string            `json:"type,omitempty"`
	Immutable         *bool             `json:"immutable,omitempty"`
	Data              map[string]string `json:"data,omitempty"`
}
