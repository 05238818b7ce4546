package adopt

// Adoption is what an import makes of its source. Objects are named "Kind/name".
type Adoption struct {
	Adopted []Adopted `json:"adopted"`
	LeftOut []LeftOut `json:"leftOut"`
	// Differences replace no server and no pod.
	Differences []Difference `json:"differences"`
	// Unrendered is true when the source may hold a placeholder, and so may not be what runs.
	Unrendered bool `json:"unrendered"`
}

// Adopted is one object of the source, and the input that now generates it.
type Adopted struct {
	Object string `json:"object"`
	Input  string `json:"input"`
}

// LeftOut is an object of the source that the region does not manage.
type LeftOut struct {
	Object string `json:"object"`
	Reason string `json:"reason"`
}

// Difference is one thing that the first sync changes. From and To are JSON, and empty
// where there is no value. Without a Path, the whole object is new.
type Difference struct {
	Object string `json:"object"`
	Path   string `json:"path"`
	From   string `json:"from"`
	To     string `json:"to"`
}
