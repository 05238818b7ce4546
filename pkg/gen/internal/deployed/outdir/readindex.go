package outdir

import (
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/layout"
)

// index is what the index files say. A file with conflict markers reads as both sides together.
type index struct {
	// version is empty if indexName is missing.
	version string
	// files maps each path to the digests that are recorded for it, which may be none.
	files      map[string][]string
	clusters   []*manifest.Inventory
	byName     map[[2]string]*manifest.Inventory
	conflicted bool
}

func readIndex(files map[string]entry) (*index, error) {
	var names []string
	for name := range files {
		if isIndex(name) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	x := &index{files: map[string][]string{}, byName: map[[2]string]*manifest.Inventory{}}
	for _, name := range names {
		region := strings.TrimSuffix(path.Base(name), regionIndexExt)
		for line := range strings.Lines(string(files[name].index)) {
			if f := strings.Fields(line); len(f) > 1 {
				x.readLine(region, f)
			}
		}
	}
	if !slices.Contains([]string{"", "1", "2", indexVersion}, x.version) {
		return nil, fmt.Errorf("%s has format %s, and this fleetgen reads format %s: upgrade fleetgen",
			layout.FromRoot(indexName), x.version, indexVersion)
	}
	return x, nil
}

// readLine skips what it does not know.
func (x *index) readLine(region string, f []string) {
	switch {
	case f[0] == conflictMarker:
		x.conflicted = true
	case f[0] == "version":
		x.version = f[1]
	case f[0] == "file":
		x.files[f[1]] = append(x.files[f[1]], f[2:]...)
	case f[0] == "cluster" && len(f) == 5:
		c := x.cluster(region, f[1])
		c.Server, c.Namespace, c.Application = f[2], f[3], f[4]
	case f[0] == "resource" && len(f) == 4:
		c := x.cluster(region, f[1])
		c.Provided = append(c.Provided, manifest.Resource{Kind: f[2], Name: text(f[3])})
	case f[0] == "key" && len(f) == 5:
		c := x.cluster(region, f[1])
		c.Read = append(c.Read, manifest.Key{Resource: manifest.Resource{Kind: f[2], Name: text(f[3])}, Key: text(f[4])})
	case f[0] == "workload" && len(f) == 7:
		addWorkload(x.cluster(region, f[1]), f[2], f[3], f[4], f[5], text(f[6]))
	case f[0] == "workload" && len(f) == 9:
		// In version 1, each workload's line also names its region and where it runs.
		c := x.cluster(f[1], f[2])
		c.Server, c.Namespace = f[3], f[4]
		addWorkload(c, f[5], f[6], f[7], f[8], "")
	}
}

func (x *index) cluster(region, name string) *manifest.Inventory {
	key := [2]string{region, name}
	if x.byName[key] == nil {
		x.byName[key] = &manifest.Inventory{Region: region, Cluster: name}
		x.clusters = append(x.clusters, x.byName[key])
	}
	return x.byName[key]
}

func addWorkload(c *manifest.Inventory, kind, name, count, sizing, schedules string) {
	replicas, err := strconv.Atoi(count)
	if err != nil {
		replicas = manifest.NoReplicas
	}
	c.Workloads = append(c.Workloads, manifest.Workload{
		Region: c.Region, Cluster: c.Cluster, Server: c.Server, Namespace: c.Namespace, Kind: kind, Name: name,
		Replicas: replicas, Autoscaled: sizing != "fixed", CountIgnored: sizing == "autoscaled-ignored", Schedules: schedules,
	})
}

func text(field string) string {
	if field == none {
		return ""
	}
	unescaped, _ := url.PathUnescape(field) // a damaged field reads as empty
	return unescaped
}

// Inventories returns what the last generate wrote, whatever has been edited since. They are not complete if
// part of the index is lost, or if it has an earlier version, which records less. The files then tell the rest.
func (s *Snapshot) Inventories() (inventories []manifest.Inventory, complete bool) {
	for _, c := range s.index.clusters {
		inventories = append(inventories, *c)
	}
	complete = s.index.version == indexVersion && len(inventories) > 0
	for name := range s.files {
		if region := layout.RegionOf(name); complete && region != "" {
			_, complete = s.files[regionIndex(region)]
		}
	}
	return inventories, complete
}

// Conflicted reports whether the index has git's conflict markers in it.
func (s *Snapshot) Conflicted() bool { return s.index.conflicted }
