package agones

// What Agones assumes where a manifest leaves a field out.
const (
	DefaultScheduling    = "Packed"
	DefaultPriorityOrder = "Ascending"
	// DefaultRolloutStep is both maxSurge and maxUnavailable.
	DefaultRolloutStep = "25%"

	DefaultPortPolicy = Dynamic
	DefaultProtocol   = "UDP"
	DefaultPortRange  = "default"
	DefaultGRPCPort   = 9357
	DefaultHTTPPort   = 9358

	DefaultSyncType    = "FixedInterval"
	DefaultSyncSeconds = 30
)

// The host ports of the default range, unless the installation names others.
const (
	DefaultMinPort = 7000
	DefaultMaxPort = 8000
)
