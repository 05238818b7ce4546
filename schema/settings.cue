package schema

// #Settings may stand in the project, an environment, a region or a cluster. The later wins.
#Settings: {
	#Platform

	// Where the workloads run. Default: <project>-<region>.
	namespace?: #Name | null
	// The namespace's Pod Security level. Default: the lowest that its pods need.
	// "unmanaged" leaves the namespace's labels alone.
	podSecurity?: "privileged" | "baseline" | "restricted" | "unmanaged" | null

	// Node labels for every fleet in this layer. Services are not affected.
	nodeSelector?: #Labels | null
	// Turns the trial on or off for every fleet in this layer.
	trial?: bool | null

	// Where to pull images from. Each key is the start of an image's name, up to a slash, and its value replaces that.
	// The longest key wins. A change replaces the servers and pods whose images it renames.
	mirrors?: {[#ImagePrefix]: #ImagePrefix | null} | null

	spotPool?:      #SpotPool | null
	syncWaves?:     #SyncWaves | null
	installAgones?: #InstallAgones | null
	prices?:        #Prices | null
	monitoring?:    #Monitoring | null
}

// #Monitoring writes a PrometheusRule with alerts for each cluster's fleets. {} takes the defaults.
#Monitoring: {
	// Labels of the PrometheusRule. kube-prometheus-stack loads it only with release: ITS_RELEASE_NAME.
	labels?: #Labels | null
	// The label that holds the game's namespace in Agones's metrics. Default: exported_namespace, as under the Agones
	// chart's ServiceMonitor. With honorLabels, it is namespace.
	namespaceLabel?: #MetricLabel | null
}

#MetricLabel: =~"^[a-zA-Z_][a-zA-Z0-9_]*$" | error("not a label of a metric; use letters, digits and underscores")

// #Platform is what fleetgen has to be told about a cluster.
#Platform: {
	versions?: #Versions | null
	// The Agones feature gates that differ from the version's defaults.
	featureGates?: {[string]: bool | null} | null
	// The host port ranges of the Agones installation. "default" is 7000 to 8000 unless listed.
	portRanges?: {[#Word]: #PortRange | null} | null
	// Default: generic.
	cloudProduct?: "generic" | "gke-autopilot" | null
	// True when the Agones chart lists the namespace in gameservers.namespaces, and so
	// owns the SDK account, its binding and the disruption budget.
	chartOwnsSdkAccount?: bool | null
}

#Versions: {
	// Default: 1.59.
	agones?: #Version | null
	// Default: 1.34, or the nearest that the Agones version supports.
	kubernetes?: #Version | null
}

#PortRange: {
	minPort!: #PortNumber
	maxPort!: #PortNumber

	_maxPort: {
		if (minPort > maxPort) != _|_ if minPort > maxPort {
			error("maxPort is below minPort; swap them")
		}
	}
}

// #SpotPool is the pool that fleets with spot: true tolerate and prefer.
#SpotPool: {
	// The pool's taint. Default: game-workload=spot:NoSchedule.
	taint?: {
		key?:    #LabelKey
		value?:  #LabelValue
		effect?: "NoSchedule" | "PreferNoSchedule" | "NoExecute"
	} | null
	// The labels of the pool's nodes. Default: the taint's key and value.
	nodeLabels?: #Labels | null
}

// #SyncWaves orders one sync. A fleet's trial runs two waves before it, and its drain one.
#SyncWaves: {
	// Accounts, secrets, configuration, and autoscalers where a cluster has a trial. Default: -20.
	access?: #Wave | null
	// Default: -10.
	services?: #Wave | null
	// Fleets and HPAs. Keep it last. Default: 0.
	fleets?: #Wave | null
}

// #ImagePrefix is a registry, perhaps followed by the first folders of an image's name.
#ImagePrefix: =~"^[a-zA-Z0-9][-a-zA-Z0-9._]*(:[0-9]+)?(/[a-zA-Z0-9]+([._-]+[a-zA-Z0-9]+)*)*$" |
	error("not the start of an image's name; write it like \"example.com/game\", with no https://, tag or final slash")
