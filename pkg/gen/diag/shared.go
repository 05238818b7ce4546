package diag

// The ids of rules that another package than the reporting one has to recognise.
const (
	// SealedValueShared is no mistake for region add, where sealing is one of the next steps.
	SealedValueShared = "sealed-value-shared"
	// ScheduleEnded is only a warning for an autoscaler that is deployed already.
	ScheduleEnded = "schedule-ended"
)
