package schema

// #Autoscaler sizes a fleet by one policy. Naming another policy replaces the inherited one.
#Autoscaler: {
	#Metadata

	buffer?:  #BufferPolicy | null
	counter?: #CapacityPolicy | null
	list?:    #CapacityPolicy | null
	webhook?: #Endpoint | null
	wasm?: {...} | null

	// Times at which another policy applies. If several are active, one with dates wins over one without,
	// and then that of a later layer. The autoscaler's own policy is the fallback.
	schedules?: {[#Name]: #Schedule | null} | null

	// Agones's own Chain and Schedule policies, as they are, for what schedules cannot say.
	chain?: [...{...}] | null
	schedule?: {...} | null

	sync?: {
		type?: "FixedInterval" | null
		// Default: 30.
		fixedInterval?: {seconds?: #Count | null} | null
	} | null

	_one: len([for p in [buffer, counter, list, webhook, wasm, chain, schedule] if p != _|_ if p != null {p}]) & <=1 |
		error("an autoscaler has one policy; keep one of buffer, counter, list, webhook, wasm, chain and schedule")
}

// #Schedule is a period, recurring or between two dates, with a policy of its own.
// If that policy leaves out its ceiling, it follows the ceiling of the autoscaler's own policy.
#Schedule: {
	// When each period starts.
	cron?: #Cron | null
	// How long each period lasts.
	duration?: #Duration | null
	// Default: the region's.
	timeZone?: #Word | null
	// The dates between which the schedule exists. Default: always.
	between?: {
		start?: #Time | null
		end?:   #Time | null
	} | null

	buffer?:  #BufferPolicy | null
	counter?: #CapacityPolicy | null
	list?:    #CapacityPolicy | null
	webhook?: #Endpoint | null
	wasm?: {...} | null

	_one: len([for p in [buffer, counter, list, webhook, wasm] if p != _|_ if p != null {p}]) & <=1 |
		error("a schedule has one policy; keep one of buffer, counter, list, webhook and wasm")
}

// #BufferPolicy keeps a number, or a share, of servers Ready.
#BufferPolicy: {
	bufferSize?:  #Size | null
	minReplicas?: #Count | null
	maxReplicas?: #Positive | null

	_maxReplicas: {
		if (minReplicas > maxReplicas) != _|_ if minReplicas > maxReplicas {
			error("maxReplicas is below minReplicas (\(minReplicas)); raise the one or lower the other")
		}
	}
}

// #CapacityPolicy keeps room free in one of the fleet's counters or lists.
#CapacityPolicy: {
	key?:         string | null
	bufferSize?:  #Size | null
	minCapacity?: #Capacity | null
	maxCapacity?: #Capacity | null

	_maxCapacity: {
		if (minCapacity > maxCapacity) != _|_ if minCapacity > maxCapacity {
			error("maxCapacity is below minCapacity (\(minCapacity)); raise the one or lower the other")
		}
	}
}

// #Endpoint is a URL or a Service. Naming one replaces the other.
#Endpoint: {
	url?: string | null
	service?: {
		name?: #Name | null
		// Default: the fleet's.
		namespace?: #Name | null
		path?:      string | null
		port?:      #PortNumber | null
	} | null
	// PEM certificates, in base64.
	caBundle?: string | null
}
