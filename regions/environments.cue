package regions

environments: production: {
	// No deploys on Friday evening, in each region's own time, unless someone syncs by hand.
	syncWindows: [{kind: "deny", schedule: "0 17 * * 5", duration: "7h", manualSync: true}]
}

environments: staging: {
	fleets: {
		ranked: {
			env: LOG_LEVEL: "debug"
			autoscaler: {
				buffer: {bufferSize: 2, minReplicas: 2, maxReplicas: 4}
				schedules: null
			}
			drain: null
		}
		casual: state:      "absent"
		coop: state:        "absent"
		"ranked-v2": state: "absent"
		// Naming another policy replaces the inherited one.
		hub: autoscaler: buffer: {bufferSize: 2, maxReplicas: 3}
	}
	services: matchmaker: {
		autoscaler: null
		replicas:   1
	}
}
