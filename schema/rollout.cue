package schema

// #Rollout is what stands between a new build and a fleet's players.
#Rollout: {
	// Start one server of the new build before the Fleet is touched, and fail the
	// sync unless it becomes Ready. Default: true.
	trial?: bool | null
	// How long the trial's pod may take. Default: 5m.
	trialDeadline?: #Duration | null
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

// #Drain asks the old build's matches to wind down before the Fleet changes. It needs project.hookImage.
#Drain: {
	// How long to wait for them.
	grace?: #Duration | null
	// End the matches that are still running after that.
	force?: bool | null
}

// #Verify is the check that ends a sync when project.hookImage is set.
#Verify: {
	enabled?:  bool | null
	deadline?: #Duration | null
	minReady?: #Count | null
}

// #SyncOrder is how syncs are ordered and bounded.
#SyncOrder: {
	// Sync regions wave by wave.
	rollingSync?: bool
	syncTimeout?: #Duration
}

// #InstallAgones has Argo CD install the Agones chart on a cluster.
#InstallAgones: {
	enabled?: bool | null
}
