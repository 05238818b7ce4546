package secrets

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// ExternalSecret copies values from a secret manager into a Secret.
type ExternalSecret struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              ExternalSecretSpec `json:"spec"`
	Status            *tree.Node         `json:"status,omitempty"`
}

// ClusterExternalSecret makes the same ExternalSecret in several namespaces.
type ClusterExternalSecret struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`
	Spec              struct {
		ExternalSecretSpec ExternalSecretSpec `json:"externalSecretSpec" schema:"required"`
	} `json:"spec" schema:"required,open"`
	Status *tree.Node `json:"status,omitempty"`
}

// ExternalSecretSpec says what is fetched, from where and how often.
type ExternalSecretSpec struct {
	RefreshInterval string `json:"refreshInterval,omitempty" schema:"format=duration"`
	RefreshPolicy   string `json:"refreshPolicy,omitempty" schema:"enum=CreatedOnce|Periodic|OnChange"`

	SyncWindows    *SyncWindows                      `json:"syncWindows,omitempty"`
	SecretStoreRef SecretStoreRef                    `json:"secretStoreRef,omitzero"`
	Target         ExternalSecretTarget              `json:"target,omitzero"`
	Data           []ExternalSecretData              `json:"data,omitempty"`
	DataFrom       []ExternalSecretDataFromRemoteRef `json:"dataFrom,omitempty"`
}

// SyncWindows allows or denies refreshes at recurring times.
type SyncWindows struct {
	Kind    string       `json:"kind" schema:"required,enum=allow|deny"`
	Windows []SyncWindow `json:"windows" schema:"required,min=1"`
}

// SyncWindow is one recurring period.
type SyncWindow struct {
	Schedule string `json:"schedule" schema:"required,min=1,format=cron"`
	Duration string `json:"duration" schema:"required,format=duration"`
}

// SecretStoreRef names a store. An empty Kind means SecretStore.
type SecretStoreRef struct {
	Kind string `json:"kind,omitempty" schema:"enum=SecretStore|ClusterSecretStore"`
	Name string `json:"name,omitempty" schema:"min=1,max=253,format=subdomain"`
}

// ExternalSecretData fills one key.
type ExternalSecretData struct {
	SecretKey string                      `json:"secretKey" schema:"required,min=1,max=253,format=key"`
	RemoteRef ExternalSecretDataRemoteRef `json:"remoteRef" schema:"required"`
	SourceRef *SourceRef                  `json:"sourceRef,omitempty" schema:"min=1,max=1"`
}

// ExternalSecretDataRemoteRef is a value in the secret manager.
type ExternalSecretDataRemoteRef struct {
	Key            string `json:"key" schema:"required"`
	Property       string `json:"property,omitempty"`
	Version        string `json:"version,omitempty"`
	MetadataPolicy string `json:"metadataPolicy,omitempty" schema:"enum=None|Fetch"`
	Conversion     `json:",inline"`
}

// Conversion says how fetched keys and values are read.
type Conversion struct {
	ConversionStrategy string `json:"conversionStrategy,omitempty" schema:"enum=Default|Unicode"`
	DecodingStrategy   string `json:"decodingStrategy,omitempty" schema:"enum=Auto|Base64|Base64URL|None"`
	NullBytePolicy     string `json:"nullBytePolicy,omitempty" schema:"enum=Ignore|Fail"`
}

// SourceRef overrides the store for one entry.
type SourceRef struct {
	StoreRef     *SecretStoreRef `json:"storeRef,omitempty"`
	GeneratorRef *GeneratorRef   `json:"generatorRef,omitempty"`
}

// GeneratorRef names a resource that makes values.
type GeneratorRef struct {
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind" schema:"required,enum=ACRAccessToken|BeyondtrustWorkloadCredentialsDynamicSecret|ClusterGenerator|CloudsmithAccessToken|ECRAuthorizationToken|Fake|GCRAccessToken|GithubAccessToken|GitlabDeployToken|QuayAccessToken|Password|SSHKey|STSSessionToken|UUID|VaultDynamicSecret|Webhook|Grafana|MFA"` //nolint:lll // A tag cannot be broken.
	Name       string `json:"name" schema:"required,min=1,max=253,format=subdomain"`
}

// ExternalSecretDataFromRemoteRef fills keys that are known only once they are fetched.
type ExternalSecretDataFromRemoteRef struct {
	Extract   *ExternalSecretDataRemoteRef `json:"extract,omitempty"`
	Find      *ExternalSecretFind          `json:"find,omitempty"`
	Rewrite   []ExternalSecretRewrite      `json:"rewrite,omitempty"`
	SourceRef *SourceRef                   `json:"sourceRef,omitempty" schema:"min=1,max=1"`
}

// ExternalSecretFind searches the secret manager.
type ExternalSecretFind struct {
	Path       *string           `json:"path,omitempty"`
	Name       *FindName         `json:"name,omitempty"`
	Tags       map[string]string `json:"tags,omitempty"`
	Conversion `json:",inline"`
}

// FindName matches names.
type FindName struct {
	RegExp string `json:"regexp,omitempty"`
}

// ExternalSecretRewrite holds exactly one change to fetched keys.
type ExternalSecretRewrite struct {
	Regexp    *RewriteRegexp    `json:"regexp,omitempty"`
	Transform *RewriteTransform `json:"transform,omitempty"`
	Merge     *RewriteMerge     `json:"merge,omitempty"`
}

// RewriteRegexp renames keys by pattern.
type RewriteRegexp struct {
	Source string `json:"source" schema:"required"`
	Target string `json:"target" schema:"required"`
}

// RewriteTransform renames keys by template.
type RewriteTransform struct {
	Template string `json:"template" schema:"required"`
}

// RewriteMerge joins several JSON values.
type RewriteMerge struct {
	Into           string   `json:"into,omitempty"`
	Strategy       string   `json:"strategy,omitempty" schema:"enum=Extract|JSON"`
	ConflictPolicy string   `json:"conflictPolicy,omitempty" schema:"enum=Ignore|Error"`
	Priority       []string `json:"priority,omitempty"`
	PriorityPolicy string   `json:"priorityPolicy,omitempty" schema:"enum=IgnoreNotFound|Strict"`
}
