package schema

// #Service is a matchmaker, a queue or the like: a Deployment or an Argo Rollout, its Service and its HPA.
#Service: {
	#Workload

	state?: "active" | "absent" | null
	// Default: Deployment.
	kind?: "Deployment" | "Rollout" | null

	// Beside an autoscaler, only the first count: Argo CD is then told to leave it alone.
	replicas?:   #Count | null
	autoscaler?: #ServiceAutoscaler | null

	// The strategy of that kind, as it is. Default for a Rollout: a canary at 20%
	// and then 50%, with a minute at each.
	strategy?: {...} | null
	// The labels that select the pods, which get them too. Default: app.kubernetes.io/name.
	selector?: #Labels | null
	// Any other field of that kind's spec, such as minReadySeconds.
	spec?: {...} | null

	// Each is a port of the container and of the Service.
	ports?: {[string]: #ServicePort | null} | null
	// The Service, which exists when there are ports.
	service?: {
		#Metadata
		enabled?: bool | null
		// Any field of a Service's spec, such as type. Ports given here replace the derived ones.
		spec?: {...} | null
	} | null

	spot?: false | error("services cannot run on spot nodes; remove spot, since a reclaimed node would take matchmaking down")

	#Pod
	#Container
}

#ServicePort: {
	#ContainerPort

	// The Service's port. Default: containerPort.
	port?: #PortNumber | null
}

// #ServiceAutoscaler is a HorizontalPodAutoscaler.
#ServiceAutoscaler: {
	#Metadata
	minReplicas?: #Positive | null
	maxReplicas?: #Positive | null
	// Targets, in percent of the pods' requests.
	cpuUtilization?:    #Positive | null
	memoryUtilization?: #Positive | null
	// Any other metrics, as they are.
	metrics?: [...{...}] | null
	// scaleUp and scaleDown, as they are. Default: up at once, by double or four pods
	// every 15 s; down after five minutes, by a quarter each minute. {} writes none.
	behavior?: {...} | null

	_maxReplicas: {
		if (minReplicas > maxReplicas) != _|_ if minReplicas > maxReplicas {
			error("maxReplicas is below minReplicas (\(minReplicas)); raise the one or lower the other")
		}
	}
}
