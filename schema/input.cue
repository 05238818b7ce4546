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

	// A package that embeds a definition stays open, so its names are held by hand.
	[=~"^(fleets|services|secrets|configs)$"]: [Key=string]: _key: Key & #ObjectName
	[=~"^(environments|regions)$"]: [Key=string]: _key:            Key & #Name
	[!~"^(project|allFleets|fleets|services|secrets|configs|objects|environments|regions|images|holds|scale)$"]: error("unknown field; a helper of your own takes a name that starts with _")
}

// #Package holds the top-level fields.
#Package: {
	project!: #Project

	// Applies to every fleet, before the fleet's own fields.
	allFleets?: #AllFleets

	// What every region runs, by name.
	fleets?: [#ObjectName]:   #Fleet
	services?: [#ObjectName]: #Service
	secrets?: [#ObjectName]:  #Secret
	configs?: [#ObjectName]:  #Config
	objects?: [string]:       #Object

	// Overrides for all the regions that name that environment.
	environments?: [#Name]: #Environment
	regions?: [#Name]:      #Region

	// Per region, the image of a fleet or service, or of its sidecar. It wins until a promotion brings another build.
	images?: {[#Name]: {[#PinName]: #Image} | null} | null
	holds?: #Holds | null
	// Per region and fleet, the sizes that `scale` has set. Lives in REGION.scale.yaml.
	scale?: {[#Name]: {[#ObjectName]: #Scale} | null} | null
}

// #PinName is the name of a fleet or service. For a sidecar or init container, add a slash and its name: "hub/proxy".
#PinName: =~"^[a-z0-9]([-a-z0-9.]*[a-z0-9])?(/[a-z0-9]([-a-z0-9]*[a-z0-9])?)?$" |
	error("not a valid name; use a fleet's or a service's, or for a sidecar one such as \"hub/proxy\"")

// #Workloads is what a later layer overrides, removes or adds, by name.
#Workloads: {
	// Applies to every fleet here, inherited ones included, just before this layer's own entry for the fleet.
	allFleets?: #AllFleets
	fleets?: {[#ObjectName]: #Fleet | null} | null
	services?: {[#ObjectName]: #Service | null} | null
	secrets?: {[#ObjectName]: #Secret | null} | null
	configs?: {[#ObjectName]: #Config | null} | null
	objects?: {[string]: #Object | null} | null
}

// _pinned reaches every image in the input.
_pinned: {
	[=~"^(environments|regions|clusters)$"]: [string]: _pinned
	[=~"^(fleets|services|sidecars|initContainers)$"]: {[string]: _pinned | null} | null
	[=~"^(allFleets|canary)$"]: _pinned | null
	[=~"^image$"]:              #PinnedImage | null
	[=~"^images$"]: {[string]: {[string]: #PinnedImage} | null} | null
}
