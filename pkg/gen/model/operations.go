package model

// Prices are what monthly cost is worked out from.
type Prices struct {
	CPUHour       float64 `json:"cpuHour"`
	MemoryGiBHour float64 `json:"memoryGiBHour"`
}
