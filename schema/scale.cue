package schema

// #Scale is what `fleetgen scale` has set for one fleet in one region. It wins over every layer.
#Scale: {
	// The size of a fleet that has no autoscaler.
	replicas?: #Positive

	#ScaleValues

	// For each number, the values that the input had when it was set. An edit to another value gets a warning.
	replaces?: [string]: [...string]

	// Values that apply on top of the others, and end by themselves.
	temporary?: {
		until!: #Time
		#ScaleValues
	}
}

// #ScaleValues set an autoscaler's numbers. A policy that is not listed in under is only ever raised by them.
#ScaleValues: {
	// The counter or list whose capacity the numbers count. Default: they count servers.
	key?:        string
	bufferSize?: #Size
	min?:        #Capacity
	max?:        #Capacity
	// For each number, the schedules that were running when it was set. Default: the autoscaler's own policy,
	// which is called "fallback" here.
	under?: {
		bufferSize?: [...string]
		min?: [...string]
		max?: [...string]
	}
}
