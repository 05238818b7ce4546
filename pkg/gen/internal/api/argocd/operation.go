package argocd

// Operation is a sync that has been asked for and has not finished.
type Operation struct {
	Sync        *SyncOperation     `json:"sync,omitempty"`
	InitiatedBy OperationInitiator `json:"initiatedBy,omitzero"`
	Info        []Info             `json:"info,omitempty"`
	Retry       RetryStrategy      `json:"retry,omitzero"`
}

// OperationInitiator is who asked.
type OperationInitiator struct {
	Username  string `json:"username,omitempty"`
	Automated bool   `json:"automated,omitempty"`
}

// SyncOperation holds the settings of one sync.
type SyncOperation struct {
	Revision              string                  `json:"revision,omitempty"`
	Revisions             []string                `json:"revisions,omitempty"`
	Prune                 bool                    `json:"prune,omitempty"`
	DryRun                bool                    `json:"dryRun,omitempty"`
	SyncStrategy          *SyncStrategy           `json:"syncStrategy,omitempty"`
	SyncOptions           []string                `json:"syncOptions,omitempty"`
	Resources             []SyncOperationResource `json:"resources,omitempty"`
	Source                *ApplicationSource      `json:"source,omitempty"`
	Sources               []ApplicationSource     `json:"sources,omitempty"`
	Manifests             []string                `json:"manifests,omitempty"`
	SelfHealAttemptsCount int64                   `json:"autoHealAttemptsCount,omitempty"`
}

// SyncStrategy chooses between a plain apply and one that runs hooks.
type SyncStrategy struct {
	Apply *SyncStrategyApply `json:"apply,omitempty"`
	Hook  *SyncStrategyApply `json:"hook,omitempty"`
}

// SyncStrategyApply may recreate objects that cannot be patched.
type SyncStrategyApply struct {
	Force bool `json:"force,omitempty"`
}

// SyncOperationResource narrows a sync to one object.
type SyncOperationResource struct {
	Group     string `json:"group,omitempty"`
	Kind      string `json:"kind" schema:"required"`
	Name      string `json:"name" schema:"required"`
	Namespace string `json:"namespace,omitempty"`
}
