package schema

// #Rollout is what stands between a new build and a fleet's players.
#Rollout: {
	// When the template changes, start one server of it before the Fleet is touched,
	// and fail the sync unless that server becomes Ready and stays up. Default: true.
	trial?: bool | null
	// How long the trial's server may take to become Ready, with finding a node and pulling images.
	// Default: 5m, or 4m more than a long boot, health.initialDelaySeconds or startupProbe.
	trialDeadline?: #Duration | null
	// How long the trial's server must stay up after Ready.
	// Default: 30s, or as long as the fleet's health settings need to notice missing pings.
	trialSoak?: #Duration | null
	// The trial has none of the fleet's labels. These are for a pod that cannot start without some.
	trialPodLabels?: #Labels | null

	canary?: #Canary | null
	drain?:  #Drain | null
	verify?: #Verify | null
}

// #Canary is a second Fleet, <fleet>-canary, that runs another build.
#Canary: {
	image?: #Image | null
	// Default: 1.
	replicas?: #Count | null
	// End a canary as any fleet: draining first, and absent once its matches are over.
	state?: #State | null
}

// #Drain asks the old build's matches to wind down before the Fleet changes.
#Drain: {
	// How long to wait for them. Default: 120s.
	grace?: #Duration | null
	// End the matches that are still running after that. Default: false.
	force?: bool | null
}

// #Verify is the check that ends a sync.
#Verify: {
	// Default: true.
	enabled?: bool | null
	// How long the new build has. Default: as for trialDeadline.
	deadline?: #Duration | null
	// How many of its servers must be Ready. Default: 1.
	minReady?: #Positive | null
	counter?:  #Floor | null
	list?:     #Floor | null
}

// #Floor is the least that one of the fleet's counters or lists must show.
#Floor: {
	key?: string | null
	// Free room on the new build's Ready and Allocated servers.
	minAvailable?: #Capacity | null
	// What is in use on the servers of every build, such as players.
	minCount?: #Capacity | null
}

// #InstallAgones has Argo CD install the Agones chart on a cluster.
// The version, feature gates, port ranges and cloud product are the cluster's.
#InstallAgones: {
	// Default: true, wherever installAgones is set.
	enabled?: bool | null
	// A mirror of the chart repository. Default: Agones's own.
	repoURL?: #RepoURL | null
	// More values for the chart, such as agones: ping: install: false.
	values?: {...} | null
}
