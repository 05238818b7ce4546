// Package argocd declares the Argo CD resources that fleetgen reads and writes.
package argocd

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// The API group and version.
const (
	Group   = "argoproj.io"
	Version = Group + "/v1alpha1"
)

// Names that Argo CD gives a meaning to.
const (
	HookAnnotation           = "argocd.argoproj.io/hook"
	WaveAnnotation           = "argocd.argoproj.io/sync-wave"
	SyncOptionsAnnotation    = "argocd.argoproj.io/sync-options"
	CompareOptionsAnnotation = "argocd.argoproj.io/compare-options"
	// IgnoreExtraneous is the compare option by which an object that has left git is no drift.
	IgnoreExtraneous = "IgnoreExtraneous"
	// ResourcesFinalizer makes deleting an Application delete all that it synced.
	ResourcesFinalizer = "resources-finalizer.argocd.argoproj.io"
)

// Sync options that change what a sync does.
const (
	CreateNamespace          = "CreateNamespace=true"
	RespectIgnoreDifferences = "RespectIgnoreDifferences=true"
	ServerSideApply          = "ServerSideApply=true"
	Replace                  = "Replace=true"
	NoPrune                  = "Prune=false"
	NoDelete                 = "Delete=false"
)

// Application syncs manifests from git to one namespace of one cluster.
type Application struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero" schema:"required"`
	Spec              ApplicationSpec `json:"spec" schema:"required"`
	Operation         *Operation      `json:"operation,omitempty"`
	Status            *tree.Node      `json:"status,omitempty"`
}

// ApplicationSpec says what is synced, where to and how.
type ApplicationSpec struct {
	Project              string                      `json:"project" schema:"required"`
	Source               *ApplicationSource          `json:"source,omitempty"`
	Sources              []ApplicationSource         `json:"sources,omitempty"`
	SourceHydrator       *SourceHydrator             `json:"sourceHydrator,omitempty"`
	Destination          ApplicationDestination      `json:"destination" schema:"required"`
	SyncPolicy           *SyncPolicy                 `json:"syncPolicy,omitempty"`
	IgnoreDifferences    []ResourceIgnoreDifferences `json:"ignoreDifferences,omitempty"`
	Info                 []Info                      `json:"info,omitempty"`
	RevisionHistoryLimit *int64                      `json:"revisionHistoryLimit,omitempty"`
}

// HasSyncOption reports whether the Application syncs with an option such as ServerSideApply.
func (s *ApplicationSpec) HasSyncOption(option string) bool {
	return s.SyncPolicy != nil && slices.Contains(s.SyncPolicy.SyncOptions, option)
}

// ApplicationDestination is a namespace of a cluster, which is given by Server or by Name.
type ApplicationDestination struct {
	Server    string `json:"server,omitempty"`
	Name      string `json:"name,omitempty"`
	Namespace string `json:"namespace,omitempty"`
}

// ResourceIgnoreDifferences leaves fields of some objects out of the comparison with git.
type ResourceIgnoreDifferences struct {
	Group                 string   `json:"group,omitempty"`
	Kind                  string   `json:"kind" schema:"required"`
	Name                  string   `json:"name,omitempty"`
	Namespace             string   `json:"namespace,omitempty"`
	JSONPointers          []string `json:"jsonPointers,omitempty"`
	JQPathExpressions     []string `json:"jqPathExpressions,omitempty"`
	ManagedFieldsManagers []string `json:"managedFieldsManagers,omitempty"`
}

// SyncPolicy says when and how an Application syncs.
type SyncPolicy struct {
	Automated                *SyncPolicyAutomated      `json:"automated,omitempty"`
	Retry                    *RetryStrategy            `json:"retry,omitempty"`
	SyncOptions              []string                  `json:"syncOptions,omitempty"`
	ManagedNamespaceMetadata *ManagedNamespaceMetadata `json:"managedNamespaceMetadata,omitempty"`
}

// SyncPolicyAutomated syncs without being asked.
type SyncPolicyAutomated struct {
	Enabled    *bool `json:"enabled,omitempty"`
	Prune      bool  `json:"prune,omitempty"`
	SelfHeal   bool  `json:"selfHeal,omitempty"`
	AllowEmpty bool  `json:"allowEmpty,omitempty"`
}

// RetryStrategy repeats a failed sync. With Refresh, a retry takes the newest commit.
type RetryStrategy struct {
	Limit   int64    `json:"limit,omitempty"`
	Refresh bool     `json:"refresh,omitempty"`
	Backoff *Backoff `json:"backoff,omitempty"`
}

// Backoff spaces out retries.
type Backoff struct {
	Duration    string `json:"duration,omitempty"`
	Factor      *int64 `json:"factor,omitempty"`
	MaxDuration string `json:"maxDuration,omitempty"`
}

// ManagedNamespaceMetadata goes on the namespace that CreateNamespace makes.
type ManagedNamespaceMetadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Info is a named string.
type Info struct {
	Name  string `json:"name" schema:"required"`
	Value string `json:"value" schema:"required"`
}
