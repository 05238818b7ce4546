package schema

// #Environment overrides the shared definitions for every region that names it.
#Environment: {
	#Workloads
	#Settings
	#RegionSettings
	argocd?: #Sync | null
}

// #Region is a group of clusters that serve the same players, under one AppProject.
#Region: {
	clusters!: [#Name]: #Cluster
	environment?: #Name
	state?:       #State
	// The regions that allocations go to, in order, when this region's own clusters have no server.
	failover?: [...#Name] | null

	#Environment
}

// #RegionSettings is what a region sets for all its clusters, or takes from its environment.
#RegionSettings: {
	// The region's place in a release: lower waves get a build first. Default: 0.
	wave?: #Count | null
	// Set it to false to have every edit apply at the next generate, with no promotion. Default: true.
	revisions?: bool | null
	// The IANA zone of schedules and sync windows. Default: UTC.
	timeZone?: #Word | null
	// OIDC groups that may see and sync this region, and no other.
	operators?: [...#Group] | null
	syncWindows?: [...#SyncWindow] | null
	appProject?: #AppProject | null
}

// #Cluster is one Kubernetes cluster, synced by one Application.
#Cluster: {
	// The API server's address, exactly as it is registered in Argo CD.
	server!: #Server
	state?:  #State
	// The Application's name. Default: <project>-<region>-<cluster>.
	application?: #Name
	// The kubeconfig context that reaches this cluster. Default: the one whose server is this cluster's server.
	context?: #Context
	// How other clusters reach this cluster's Agones allocator.
	allocator?: #Allocator | null

	#Workloads
	#Settings
	argocd?: #Sync | null
}

// #Allocator is a cluster's Agones allocator service, as other clusters see it.
#Allocator: {
	// Its host and port. Agones assumes port 443 where there is none.
	endpoint!: =~"^([A-Za-z0-9.-]+|\\[[0-9A-Fa-f:]+\\])(:[0-9]{1,5})?$" |
		error("not a host and a port; write it with no scheme or path, as allocator.example.com:443")
	// The Secret that holds the client certificate, on each cluster that sends allocations here.
	secret!: #ObjectName
}

// #Context is the name of a context in a kubeconfig.
#Context: =~"^[^\\s\\pC]([^\\pC]*[^\\s\\pC])?$" |
	error("not the name of a context; give one that `kubectl config get-contexts` lists")

// #AppProject is the scope of a region in Argo CD.
//
// Its repository is project.git.url and its destinations are the region's own
// servers and namespace. Neither can be widened, so neither is a field.
#AppProject: {
	// Default: <project>-<region>.
	name?: #Name | null
	// Kinds to allow beyond those in use. Argo CD never prunes a kind that it may
	// not see, so keep a kind here until its last object is gone.
	namespaceResourceWhitelist?: [...#GroupKind] | null
	// Cluster-wide kinds to allow. This also tells fleetgen that a custom kind has no namespace.
	clusterResourceWhitelist?: [...#GroupKind] | null
}

// #GroupKind names one kind. There is no wildcard.
#GroupKind: {
	group?: #APIGroup
	kind!:  #Kind
}

// #SyncWindow is a time in which the region's Applications may, or may not, sync.
#SyncWindow: {
	kind!:     "allow" | "deny"
	schedule!: #Cron
	duration!: #Duration
	// Default: the region's.
	timeZone?: #Word
	// Let people sync by hand while automatic syncs are barred.
	manualSync?: bool
	// Let a sync that is running finish when syncs become barred. An Argo CD
	// older than 3.5 cannot, and does not get the field. Default: true.
	syncOverrun?: bool
	description?: string
}
