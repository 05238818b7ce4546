package agones

// The label and the annotation that fleetgen's drain hook puts on servers, for the game to watch.
const (
	// DrainingLabel is "true" on an Allocated GameServer whose build is being replaced.
	DrainingLabel = "fleetgen/draining"
	// DrainDeadlineAnnotation is when that server's grace period ends, in RFC 3339.
	DrainDeadlineAnnotation = "fleetgen/drain-deadline"
)
