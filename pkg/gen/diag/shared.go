package diag

// The ids of rules that another package than the reporting one has to recognise.
const (
	// SealedValueShared is no mistake for region add, where sealing is one of the next steps.
	SealedValueShared = "sealed-value-shared"
	// ScheduleEnded is only a warning for an autoscaler that is deployed already.
	ScheduleEnded = "schedule-ended"
	// WaveOrder reports a wave setting that is too early. SyncOrder would report it again for each pod.
	WaveOrder = "wave-order"
	SyncOrder = "sync-order"
)
