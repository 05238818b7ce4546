package secrets

// ExternalSecretTarget is the Secret to write. An empty Name means the ExternalSecret's own.
type ExternalSecretTarget struct {
	Name           string `json:"name,omitempty" schema:"min=1,max=253,format=subdomain"`
	CreationPolicy string `json:"creationPolicy,omitempty" schema:"enum=Owner|Orphan|Merge|None|CreateOrMerge"`
	DeletionPolicy string `json:"deletionPolicy,omitempty" schema:"enum=Delete|Merge|Retain"`
	Immutable      bool   `json:"immutable,omitempty"`

	Manifest *ManifestReference      `json:"manifest,omitempty"`
	Template *ExternalSecretTemplate `json:"template,omitempty"`
}

// ManifestReference makes the target some other kind than Secret.
type ManifestReference struct {
	APIVersion string `json:"apiVersion" schema:"required,min=1"`
	Kind       string `json:"kind" schema:"required,min=1"`
}

// ExternalSecretTemplate builds the Secret's keys from the fetched values.
type ExternalSecretTemplate struct {
	Type          string                         `json:"type,omitempty"`
	EngineVersion string                         `json:"engineVersion,omitempty" schema:"enum=v1|v2"`
	MergePolicy   string                         `json:"mergePolicy,omitempty" schema:"enum=Replace|Merge"`
	Metadata      ExternalSecretTemplateMetadata `json:"metadata,omitzero"`
	Data          map[string]string              `json:"data,omitempty"`
	TemplateFrom  []TemplateFrom                 `json:"templateFrom,omitempty"`
}

// ExternalSecretTemplateMetadata goes on the Secret.
type ExternalSecretTemplateMetadata struct {
	Labels      map[string]string `json:"labels,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
	Finalizers  []string          `json:"finalizers,omitempty"`
}

// TemplateFrom takes templates from elsewhere.
type TemplateFrom struct {
	ConfigMap              *TemplateRef `json:"configMap,omitempty"`
	Secret                 *TemplateRef `json:"secret,omitempty"`
	Literal                *string      `json:"literal,omitempty"`
	Target                 string       `json:"target,omitempty"`
	ValuesDecodingStrategy string       `json:"valuesDecodingStrategy,omitempty" schema:"enum=Auto|Base64|Base64URL|None"`
}

// TemplateRef names keys of a ConfigMap or Secret.
type TemplateRef struct {
	Name  string            `json:"name" schema:"required,min=1,max=253,format=subdomain"`
	Items []TemplateRefItem `json:"items" schema:"required"`
}

// TemplateRefItem is one key.
type TemplateRefItem struct {
	Key        string `json:"key" schema:"required,min=1,max=253,format=key"`
	TemplateAs string `json:"templateAs,omitempty" schema:"enum=Values|KeysAndValues"`
}
