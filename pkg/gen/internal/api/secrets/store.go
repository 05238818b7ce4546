package secrets

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// SecretStore says how to reach a secret manager. A ClusterSecretStore has the same fields.
type SecretStore struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              SecretStoreSpec `json:"spec" schema:"required"`
	Status            *tree.Node      `json:"status,omitempty"`
}

// SecretStoreSpec leaves each value open, because every release of External Secrets adds providers and settings.
type SecretStoreSpec struct {
	Provider        *tree.Node `json:"provider" schema:"required"`
	Controller      string     `json:"controller,omitempty"`
	RefreshInterval *tree.Node `json:"refreshInterval,omitempty"`
	RetrySettings   *tree.Node `json:"retrySettings,omitempty"`
	Conditions      *tree.Node `json:"conditions,omitempty"`
}
