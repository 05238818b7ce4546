package model

import (
	"fleetgen/pkg/gen/internal/api/secrets"
	"fleetgen/pkg/gen/internal/tree"
)

// Secret has exactly one of External and Sealed.
type Secret struct {
	Workload
	External *ExternalSecret           `json:"external"`
	Sealed   *secrets.SealedSecretSpec `json:"sealed"`
}

// ExternalSecret is filled from a store.
type ExternalSecret struct {
	Store           string                     `json:"store"`
	StoreKind       string                     `json:"storeKind"`
	RefreshInterval string                     `json:"refreshInterval"`
	Keys            []RemoteKey                `json:"keys"`
	Spec            secrets.ExternalSecretSpec `json:"spec"`
}

// RemoteKey says where one key of a secret is in the store.
type RemoteKey struct {
	Entry
	Ref
}

// Ref is the store's side of a RemoteKey.
type Ref = secrets.ExternalSecretDataRemoteRef

// Object is any other Kubernetes object.
type Object struct {
	Key    string
	Source *tree.Node
}
