package validate

// Coverage says what a validation looked at, so that nothing is left out unnoticed.
type Coverage struct {
	Files          int `json:"files"`
	Kustomizations int `json:"kustomizations"`
	Objects        int `json:"objects"`
	// Applications counts those that were followed to their folders in the same repository.
	Applications int `json:"applications"`
	// Elsewhere counts the charts and the folders of other repositories that Applications sync.
	Elsewhere int `json:"elsewhere"`
	// PartlyExpanded counts the ApplicationSets with a generator that needs a cluster or the network.
	PartlyExpanded int `json:"partlyExpanded"`
	// Kinds counts the objects that were checked, and Skipped those that were not, by kind.
	Kinds   map[string]int `json:"kinds"`
	Skipped map[string]int `json:"skipped"`
}
