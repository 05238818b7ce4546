package argocd

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// AppProject limits what its Applications may sync, where to and when.
type AppProject struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero" schema:"required"`
	Spec              AppProjectSpec `json:"spec" schema:"required"`
	Status            *tree.Node     `json:"status,omitempty"`
}

// AppProjectSpec holds the limits. An absent NamespaceResourceWhitelist allows every
// kind and an empty one allows none; an absent ClusterResourceWhitelist allows none.
type AppProjectSpec struct {
	Description                string                                 `json:"description,omitempty" schema:"max=255"`
	SourceRepos                []string                               `json:"sourceRepos,omitempty"`
	SourceNamespaces           []string                               `json:"sourceNamespaces,omitempty"`
	Destinations               []ApplicationDestination               `json:"destinations,omitempty"`
	DestinationServiceAccounts []ApplicationDestinationServiceAccount `json:"destinationServiceAccounts,omitempty"`

	PermitOnlyProjectScopedClusters bool `json:"permitOnlyProjectScopedClusters,omitempty"`

	ClusterResourceWhitelist   []ClusterResourceRestrictionItem  `json:"clusterResourceWhitelist,omitempty"`
	ClusterResourceBlacklist   []ClusterResourceRestrictionItem  `json:"clusterResourceBlacklist,omitempty"`
	NamespaceResourceWhitelist []metav1.GroupKind                `json:"namespaceResourceWhitelist,omitempty"`
	NamespaceResourceBlacklist []metav1.GroupKind                `json:"namespaceResourceBlacklist,omitempty"`
	OrphanedResources          *OrphanedResourcesMonitorSettings `json:"orphanedResources,omitempty"`
	Roles                      []ProjectRole                     `json:"roles,omitempty"`
	SyncWindows                []SyncWindow                      `json:"syncWindows,omitempty"`
	SignatureKeys              []SignatureKey                    `json:"signatureKeys,omitempty"`
	SourceIntegrity            *SourceIntegrity                  `json:"sourceIntegrity,omitempty"`
}

// ClusterResourceRestrictionItem is a cluster-scoped kind, or with Name some objects of it.
type ClusterResourceRestrictionItem struct {
	Group string `json:"group" schema:"required"`
	Kind  string `json:"kind" schema:"required"`
	Name  string `json:"name,omitempty"`
}

// ApplicationDestinationServiceAccount is the account that syncs to a destination.
type ApplicationDestinationServiceAccount struct {
	Server                string `json:"server" schema:"required"`
	Namespace             string `json:"namespace,omitempty"`
	DefaultServiceAccount string `json:"defaultServiceAccount" schema:"required"`
}

// OrphanedResourcesMonitorSettings reports objects that no Application owns.
type OrphanedResourcesMonitorSettings struct {
	Warn   *bool                 `json:"warn,omitempty"`
	Ignore []OrphanedResourceKey `json:"ignore,omitempty"`
}

// OrphanedResourceKey matches objects that need no owner.
type OrphanedResourceKey struct {
	Group string `json:"group,omitempty"`
	Kind  string `json:"kind,omitempty"`
	Name  string `json:"name,omitempty"`
}

// ProjectRole gives OIDC groups rights within the project.
type ProjectRole struct {
	Name        string     `json:"name" schema:"required"`
	Description string     `json:"description,omitempty"`
	Groups      []string   `json:"groups,omitempty"`
	Policies    []string   `json:"policies,omitempty"`
	JWTTokens   []JWTToken `json:"jwtTokens,omitempty"`
}

// JWTToken records a token that was issued for a role.
type JWTToken struct {
	IssuedAt  int64  `json:"iat" schema:"required"`
	ExpiresAt int64  `json:"exp,omitempty"`
	ID        string `json:"id,omitempty"`
}

// SyncWindow allows or denies syncs at recurring times.
type SyncWindow struct {
	Kind           string   `json:"kind,omitempty"`
	Schedule       string   `json:"schedule,omitempty"`
	Duration       string   `json:"duration,omitempty"`
	TimeZone       string   `json:"timeZone,omitempty"`
	Applications   []string `json:"applications,omitempty"`
	Namespaces     []string `json:"namespaces,omitempty"`
	Clusters       []string `json:"clusters,omitempty"`
	UseAndOperator bool     `json:"andOperator,omitempty"`
	ManualSync     bool     `json:"manualSync,omitempty"`
	SyncOverrun    bool     `json:"syncOverrun,omitempty"`
	Description    string   `json:"description,omitempty"`
}

// SignatureKey is a GnuPG key that commits must be signed with.
type SignatureKey struct {
	KeyID string `json:"keyID" schema:"required"`
}

// SourceIntegrity demands signed sources.
type SourceIntegrity struct {
	Git SourceIntegrityGit `json:"git" schema:"required"`
}

// SourceIntegrityGit holds the demands on git sources.
type SourceIntegrityGit struct {
	Policies []SourceIntegrityGitPolicy `json:"policies" schema:"required"`
}

// SourceIntegrityGitPolicy ties keys to repositories.
type SourceIntegrityGitPolicy struct {
	Repos []SourceIntegrityRepo `json:"repos" schema:"required"`
	GPG   SourceIntegrityGPG    `json:"gpg" schema:"required"`
}

// SourceIntegrityRepo matches repositories by URL.
type SourceIntegrityRepo struct {
	URL string `json:"url" schema:"required"`
}

// SourceIntegrityGPG says which commits must be signed, and by whom.
type SourceIntegrityGPG struct {
	Mode string   `json:"mode" schema:"required"`
	Keys []string `json:"keys" schema:"required"`
}
