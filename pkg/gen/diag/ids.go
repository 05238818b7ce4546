package diag

// These rules are reported by one package and recognised by another, so their ids are named here.
const (
	// InputValue is a value in regions/ that the schema refuses.
	InputValue = "input-value"
	// Incomplete is a value that a region needs and that no layer gives.
	Incomplete = "incomplete"
	// UnknownKind is an object for which there is no schema.
	UnknownKind = "unknown-kind"
	// FeatureGate is the use of an Agones feature that the cluster lacks.
	FeatureGate = "feature-gate"
	// UnsupportedVersion is a version of Agones or Kubernetes that fleetgen does not know.
	UnsupportedVersion = "unsupported-version"
)
