// Package schema describes the input of fleetgen: what runs, and where.
//
// A workload is written once and then adjusted by layers, of which the later wins:
//
//	shared definition < environment < region < cluster < image pin
//
// Every layer has the same shape, so nearly every field is optional, and null
// removes what an earlier layer set. The schema states what one definition can
// get wrong by itself. fleetgen applies the defaults and checks the merged result.
package schema

// #Input is the whole of the regions package.
#Input: #Package & {
	project: _
	if !(*project.allowUnpinnedImages | false) {_pinned}
	[!~"^(project|fleets|services|secrets|objects|environments|regions|images|holds)$"]: error("unknown field; a helper of your own takes a name that starts with _")
}

// #Package holds the top-level fields.
#Package: {
	project!: #Project

	// What every region runs, by name.
	fleets?:   #Fleets
	services?: #Services
	secrets?:  #Secrets
	objects?: [string]: #Object

	// Overrides for all the regions that name that environment.
	environments?: #Environments
	regions?:      #Regions

	// Per region, the image of a fleet or service. Lives in images.yaml, which `promote` edits.
	images?: {[#Name]: {[#ObjectName]: #Image | null} | null} | null
	holds?: #Holds | null
}

#Fleets: [#ObjectName]:   #Fleet
#Services: [#ObjectName]: #Service
#Secrets: [#ObjectName]:  #Secret
#Environments: [#Name]:   #Environment
#Regions: [#Name]:        #Region

// #Workloads is what a later layer overrides, removes or adds, by name.
#Workloads: {
	fleets?: {[#ObjectName]: #Fleet | null} | null
	services?: {[#ObjectName]: #Service | null} | null
	secrets?: {[#ObjectName]: #Secret | null} | null
	objects?: {[string]: #Object | null} | null
}

// _pinned reaches every image in the input.
_pinned: {
	[=~"^(environments|regions|clusters)$"]: [string]: _pinned
	[=~"^(fleets|services|sidecars|initContainers)$"]: {[string]: _pinned | null} | null
	[=~"^canary$"]: _pinned | null
	[=~"^image$"]:  #PinnedImage | null
	[=~"^images$"]: {[string]: {[string]: #PinnedImage | null} | null} | null
}
