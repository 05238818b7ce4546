package schema

// #Fleet is an Agones Fleet, its autoscaler, and what guards its rollouts.
#Fleet: {
	#Workload

	// Start from this other fleet as it is merged on each cluster, without its names, state, canary and pin.
	extends?: #ObjectName | null

	// Draining removes the autoscaler and every idle server, and lets matches finish. Default: active.
	state?: #State | null

	// Beside an autoscaler, only the first count: Argo CD is then told to leave it alone.
	replicas?:   #Count | null
	autoscaler?: #Autoscaler | null

	scheduling?: "Packed" | "Distributed" | null
	strategy?:   #Strategy | null
	priorities?: [...#Priority] | null
	allocationOverflow?: {
		labels?:      #Labels | null
		annotations?: #Annotations | null
	} | null

	// Tolerate and prefer the spot pool. A reclaimed node ends its matches, whatever eviction says.
	spot?: bool | null

	// For simulate: how long a new server takes to become Ready. Default: --boot, or what Prometheus measured.
	boot?: #Duration | null
	// For simulate: how long a match lasts. Default: --match, or what Prometheus measured.
	match?: #Duration | null

	// A change to any of these fields replaces the fleet's servers.
	#GameServer
	#Pod
	#Container

	// Run sidecars as init containers with restartPolicy Always where Agones allows, so that one that crashes is
	// restarted. Default: true.
	nativeSidecars?: bool | null

	#Rollout
}

// #AllFleets is a fleet's fields, for every fleet of a layer. It cannot set name or extends.
#AllFleets: {
	#Fleet

	name?:    _
	extends?: _

	_name: {
		if name != _|_ {error("every fleet would get the same name; move name to one fleet")}
	}
	_extends: {
		if extends != _|_ {error("the fleet that is extended would extend itself; move extends to the fleets that need it")}
	}
}

// #GameServer is the template of a fleet's servers, around the pod.
#GameServer: {
	// What allocators select on. Agones does not copy these to the pod.
	serverLabels?:      #Labels | null
	serverAnnotations?: #Annotations | null
	serverMetadata?:    #TemplateMetadata | null
	// The GameServer's own scheduling field. The Fleet's overrides it.
	serverScheduling?: "Packed" | "Distributed" | null

	// Agones's container field. Written by itself when there are several containers. With one, Agones ignores it.
	container?: #Name | null
	// The ports that Agones assigns and advertises.
	ports?: {[string]: #Port | null} | null
	// Ports of the game container that Agones need not know of, such as metrics.
	containerPorts?: {[string]: #ContainerPort | null} | null

	health?: {
		disabled?:            bool | null
		initialDelaySeconds?: #Count | null
		periodSeconds?:       #Count | null
		failureThreshold?:    #Count | null
	} | null
	sdkServer?: {
		logLevel?: "Error" | "Info" | "Debug" | "Trace" | null
		grpcPort?: #PortNumber | null
		httpPort?: #PortNumber | null
	} | null
	counters?: {[string]: #Counter | null} | null
	lists?: {[string]: #List | null} | null
	players?: {initialCapacity?: #Capacity | null} | null
	// When a node drain or the cluster autoscaler may evict a server. Default: Never.
	eviction?: {safe?: "Never" | "OnUpgrade" | "Always" | null} | null
}

#Port: {
	// Default: the key. "" leaves the port unnamed.
	name?: string | null
	// Default: Dynamic.
	portPolicy?:    "Dynamic" | "Static" | "Passthrough" | "None" | null
	containerPort?: #PortNumber | null
	// For Static ports.
	hostPort?: #PortNumber | null
	// Default: UDP.
	protocol?: "UDP" | "TCP" | "TCPUDP" | null
	// One of the cluster's portRanges.
	range?: #Word | null
	// The sidecar that listens on it. Default: the game container.
	container?: #Name | null
}

#Counter: {
	count?: #Capacity | null
	// Default: 1000.
	capacity?: #Capacity | null
}

#List: {
	// Default: 1000. That is also the most, unless installAgones raises the chart's gameservers.lists.maxItems.
	capacity?: #ListCapacity | null
	values?: [...string] | null
}

#Priority: {
	type!:  "Counter" | "List"
	key!:   string
	order?: "Ascending" | "Descending"
}

// #Strategy is how a new build replaces idle servers. Allocated servers always finish their match.
#Strategy: {
	// Recreate removes every Ready server at once. Default: RollingUpdate.
	type?: "RollingUpdate" | "Recreate" | null
	rollingUpdate?: {
		// Default: a quarter of the autoscaler's smallest buffer, and at least 1.
		// Where the buffer is a percentage, or there is none, "25%".
		maxSurge?: #Size | null
		// A percentage is a share of the Ready servers. Default: as maxSurge.
		maxUnavailable?: #Size | null
	} | null
}
