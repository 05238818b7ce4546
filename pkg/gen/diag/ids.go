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
	// SealedValueShared is one sealed value in two namespaces. For region add that is no mistake, but a next step.
	SealedValueShared = "sealed-value-shared"
	// ScheduleEnded is a schedule that is over. It is only a warning for an autoscaler that is deployed already.
	ScheduleEnded = "schedule-ended"
)
