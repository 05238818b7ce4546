package model

import "slices"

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
	// CanaryOf is the key of the fleet whose canary this is, or "". A canary takes no pin.
	CanaryOf string
	// Raw is true for a container that is listed under pod, as Kubernetes writes it. It takes no pin either.
	Raw bool
}

// SidecarPin is the key under which images.yaml pins a sidecar or an init container of a workload.
func SidecarPin(workload, sidecar string) string { return workload + "/" + sidecar }

// Builds lists what the region's fleets and services run, cluster by cluster.
func (r *Region) Builds() []Build {
	var builds []Build
	add := func(main Build, pod Pod) {
		main.Workload, main.Container = main.Owner.Key, pod.ContainerName
		builds = append(builds, main)
		if main.CanaryOf != "" {
			return // its other containers are its fleet's
		}
		other := func(key, name, image string, raw bool) {
			b := main
			b.Workload, b.Container, b.Image, b.Raw = SidecarPin(main.Workload, key), name, image, raw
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
