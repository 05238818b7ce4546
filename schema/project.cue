package schema

// #Project is what holds for the whole repository.
#Project: {
	// Starts the default names of namespaces, AppProjects and Applications.
	name!:   #Name
	git!:    #Git
	argocd?: #ArgoCD

	// Defaults for every cluster.
	#Settings

	// The image that runs the trial, drains and the check after a sync. `make hook-image` pushes it.
	hookImage?: #Image & #HookImage
	// Accept images that have no tag, or the tag latest.
	allowUnpinnedImages?: bool

	// A folder of CRDs, from the project's root, against which custom resources in objects are checked.
	crds?: string
	// Kinds in objects that have no schema and are let through unchecked.
	skipKinds?: [...#Kind]
	waivers?: [...#Waiver]
}

// #Git is where Argo CD reads the project. It is the one repository that a region's AppProject allows.
#Git: {
	url!: #RepoURL
	// A branch, tag or commit. Default: HEAD.
	revision?: #Word
	// The project's folder inside a monorepo, from the git root.
	path?: #RelativePath
}

// #ArgoCD is the Argo CD installation that syncs every region.
#ArgoCD: {
	// Where Argo CD runs. Default: argocd.
	namespace?: #Name
	// The Argo CD that the output must fit. An older one gets none of the fields that it lacks. Default: 3.5.
	version?: #ArgoCDVersion
	// The ApplicationSet's name. Default: the project's.
	applicationSet?: #Name
	// The kubeconfig context that reaches Argo CD's own cluster. With it, status also reports on each sync.
	context?: #Context
	// When Argo CD gives up on a sync. It applies to all its Applications. Default: Argo CD's own setting.
	syncTimeout?: #Duration
	// Removed, since it did not keep the order of waves. Use fleetgen ship.
	rollingSync?: false |
		error("rollingSync is gone, since it did not keep the order of waves; delete this field, and release with \"fleetgen ship\"")
	#Sync
}

// A version from 3.0 on, such as "3.2" or "3.2.1".
#ArgoCDVersion: =~"^v?3\\.[0-9]{1,3}(\\.[0-9]{1,3})?$" |
	error("not a version of Argo CD 3; write it like \"3.2\" or \"3.2.1\", as the output needs 3.0 or later")

// #Sync is how an Application syncs.
#Sync: {
	// Delete what has left git. Fleets and the SDK account are never pruned. Default: true.
	prune?: bool | null
	// Undo changes made on the cluster. Default: true.
	selfHeal?: bool | null
	// More sync options, such as "ServerSideApply=true".
	syncOptions?: [...#SyncOption] | null
	// More fields that Argo CD leaves out of its comparison.
	ignoreDifferences?: [...#IgnoreRule] | null
	// More labels for the Application.
	labels?: {[#ApplicationLabelKey]: #LabelValue | null} | null
	// Annotations for the Application, such as a subscription to Argo CD's notifications.
	annotations?: #Annotations | null
}

// A label's key that does not start with fleetgen/.
#ApplicationLabelKey: #LabelKey & !~"^fleetgen/" |
	error("not a valid key; use an optional domain and slash, then up to 63 letters, digits, dashes, dots and underscores; the domain fleetgen is taken")

// #IgnoreRule is one entry of an Application's ignoreDifferences.
#IgnoreRule: {
	group?:     string
	kind!:      string
	name?:      string
	namespace?: string
	jsonPointers?: [...string]
	jqPathExpressions?: [...string]
	managedFieldsManagers?: [...string]
}

// #Waiver silences a warning or a policy rule for one object, one region, or one object in one region.
#Waiver: {
	rule!:   string
	region?: #Name
	// "Kind/name", or the name alone.
	object?: string
	reason!: #Reason

	_rule: {
		if reason != _|_ if region == _|_ && object == _|_ {
			error("a waiver needs a region or an object; name where the rule does not apply")
		}
	}
}
