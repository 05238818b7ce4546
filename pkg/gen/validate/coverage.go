package validate

// Coverage says what a validation looked at, so that nothing is left out unnoticed.
type Coverage struct {
	Files          int `json:"files"`
	Kustomizations int `json:"kustomizations"`
	Objects        int `json:"objects"`
	// Kinds counts the objects that were checked, and Skipped those that were not, by kind.
	Kinds   map[string]int `json:"kinds"`
	Skipped map[string]int `json:"skipped"`
}
