package model

import (
	"slices"

	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/tree"
)

// Choice says how one container came by its image. Each of these images gives way to the next:
// Written, Revised, Unpinned, and the pin.
type Choice struct {
	revision.Container
	// Stated is true if the workload's own entry has Written, and false if it comes from allFleets or extends.
	Stated bool
	// Revised is what the region's revision gives, and Unpinned what the region's record makes of that.
	Revised, Unpinned string
	Pinned            bool
}

// Build is the image that one container of a fleet or a service runs on one cluster.
type Build struct {
	Cluster string
	Mirrors Mirrors
	Owner   *Workload
	// Workload is what a pin calls the container: its owner's key or, for a sidecar, what SidecarPin gives.
	Workload string
	// Kind and Container say where the image is in the manifests, with the owner's name.
	Kind, Container string
	Image           string
	Draining        bool
	// Choice is empty for a container that takes no builds.
	Choice
	// CanaryOf is the key of the fleet whose canary this is, or "". A canary takes no builds.
	CanaryOf string
	// Raw is true for a container that is listed under pod, as Kubernetes writes it. It takes none either.
	Raw bool
}

// TakesBuilds reports whether revisions and pins reach the container.
func (b Build) TakesBuilds() bool { return b.CanaryOf == "" && !b.Raw }

func (w *Workload) choice(key string) Choice {
	if i := slices.IndexFunc(w.Choices, func(c Choice) bool { return c.Key == key }); i >= 0 {
		return w.Choices[i]
	}
	return Choice{}
}

// SidecarPin is the key under which images.yaml pins a sidecar or an init container of a workload.
func SidecarPin(workload, sidecar string) string { return workload + "/" + sidecar }

// Builds lists what the region's fleets and services run, cluster by cluster.
func (r *Region) Builds() []Build {
	var builds []Build
	add := func(main Build, pod Pod) {
		main.Workload, main.Container = main.Owner.Key, pod.ContainerName
		main.Choice = main.Owner.choice(main.Workload)
		builds = append(builds, main)
		if main.CanaryOf != "" {
			return // its other containers are its fleet's
		}
		other := func(key, name, image string, raw bool) {
			b := main
			b.Workload, b.Container, b.Image, b.Raw = SidecarPin(main.Workload, key), name, image, raw
			b.Choice = main.Owner.choice(b.Workload)
			builds = append(builds, b)
		}
		for _, s := range slices.Concat(pod.Sidecars, pod.InitContainers) {
			other(s.Key, s.Named(), s.Image, false)
		}
		for _, c := range slices.Concat(pod.Spec.Containers, pod.Spec.InitContainers) {
			other(c.Name, c.Name, c.Image, true)
		}
	}
	for _, c := range r.Clusters {
		for _, f := range c.Fleets {
			add(Build{
				Cluster: c.Name, Mirrors: c.Mirrors, Owner: &f.Workload, Kind: "Fleet", Image: f.Image,
				Draining: f.State == Draining, CanaryOf: f.CanaryOf,
			}, f.Pod)
		}
		for _, s := range c.Services {
			add(Build{Cluster: c.Name, Mirrors: c.Mirrors, Owner: &s.Workload, Kind: s.Kind, Image: s.Image}, s.Pod)
		}
	}
	return builds
}

// ObjectBuilds lists the containers under the region's objects, each with a Workload such as "migrate/main".
func (r *Region) ObjectBuilds() []Build {
	var builds []Build
	for _, c := range r.Clusters {
		for _, o := range c.Objects {
			o.Source.Walk(func(n *tree.Node) bool {
				for _, container := range n.Kids {
					if (n.Key == "containers" || n.Key == "initContainers") && container.Has("image") {
						key := SidecarPin(o.Key, container.Str("name"))
						builds = append(builds, Build{Cluster: c.Name, Workload: key, Image: container.Str("image"), Raw: true})
					}
				}
				return true
			})
		}
	}
	return builds
}

// BuildsByKey groups Builds by the pin that would reach them.
func (r *Region) BuildsByKey() map[string][]Build {
	groups := map[string][]Build{}
	for _, b := range r.Builds() {
		groups[b.Workload] = append(groups[b.Workload], b)
	}
	return groups
}

// Images lists the different images of some builds.
func Images(builds []Build) []string {
	var images []string
	for _, b := range builds {
		if !slices.Contains(images, b.Image) {
			images = append(images, b.Image)
		}
	}
	return images
}

// Images lists the builds of one container in the region. There are several only where clusters differ.
func (r *Region) Images(workload string) []string { return Images(r.BuildsByKey()[workload]) }
