package outdir

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"path"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/layout"
)

// The index records which files in out/ fleetgen wrote, and each cluster's inventory. indexName has the version and
// the files that regions share. regionIndexDir has a file for each region, so that a change to one region leaves the
// other regions' files alone.
const (
	indexName      = layout.Index
	regionIndexDir = ".fleetgen"
	regionIndexExt = ".index"
	indexVersion   = "3"
	// none stands for an empty field of a line.
	none = "-"
)

// legend starts each region's file.
const legend = `# What this region deploys. fleetgen compares a change with it, and refuses one that would end matches.
#   cluster NAME SERVER NAMESPACE APPLICATION
#   workload CLUSTER KIND NAME REPLICAS SIZING DIGEST-OF-SCHEDULED-AUTOSCALER
#   resource CLUSTER KIND NAME
#   key CLUSTER KIND NAME KEY
#   file PATH DIGEST
# SIZING is fixed, autoscaled, or autoscaled-ignored if Argo CD leaves the live count alone.
# A resource is a secret, ConfigMap or account that servers may use, and a key is a part of one that they read.
# A dash stands for no value.
`

// IndexPaths returns the file and the folder that hold the index, from the project's root.
func IndexPaths() []string {
	return []string{layout.FromRoot(indexName), layout.FromRoot(regionIndexDir)}
}

func regionIndex(region string) string { return regionIndexDir + "/" + region + regionIndexExt }

func isIndex(name string) bool {
	return name == indexName ||
		path.Dir(name) == regionIndexDir && path.Ext(name) == regionIndexExt && !isTemporary(name)
}

func shortDigest(sum [sha256.Size]byte) string { return hex.EncodeToString(sum[:8]) }

// indexFiles writes the index. The file with the version comes last, so that it is the last to be replaced.
func indexFiles(files []summedFile, inventories []manifest.Inventory) []manifest.File {
	regions, shared := map[string][]string{}, []string{}
	for _, in := range inventories {
		lines := regions[in.Region]
		lines = append(lines, line("cluster", in.Cluster, in.Server, in.Namespace, in.Application))
		for _, w := range in.Workloads {
			lines = append(lines, workloadLine(w))
		}
		for _, resource := range in.Provided {
			lines = append(lines, line("resource", in.Cluster, resource.Kind, url.PathEscape(resource.Name)))
		}
		for _, key := range in.Read {
			lines = append(lines, line("key", in.Cluster, key.Kind, url.PathEscape(key.Name), url.PathEscape(key.Key)))
		}
		regions[in.Region] = lines
	}
	for _, file := range files {
		if region := layout.RegionOf(file.Path); regions[region] != nil {
			regions[region] = append(regions[region], line("file", file.Path, shortDigest(file.sum)))
		} else {
			// With a digest here, changes to any two regions would conflict.
			shared = append(shared, line("file", file.Path))
		}
	}
	var index []manifest.File
	for region, lines := range regions {
		slices.Sort(lines) // this also puts each cluster's line before the lines that refer to the cluster
		text := manifest.Header + legend + strings.Join(lines, "")
		index = append(index, manifest.File{Path: regionIndex(region), Data: []byte(text)})
	}
	slices.Sort(shared)
	text := manifest.Header + line("version", indexVersion) + strings.Join(shared, "")
	return append(index, manifest.File{Path: indexName, Data: []byte(text)})
}

func workloadLine(w manifest.Workload) string {
	replicas, sizing := none, "fixed"
	if w.Replicas != manifest.NoReplicas {
		replicas = strconv.Itoa(w.Replicas)
	}
	if w.CountIgnored {
		sizing = "autoscaled-ignored"
	} else if w.Autoscaled {
		sizing = "autoscaled"
	}
	return line("workload", w.Cluster, w.Kind, w.Name, replicas, sizing, w.Schedules)
}

func line(fields ...string) string {
	for i := range fields {
		fields[i] = cmp.Or(fields[i], none)
	}
	return strings.Join(fields, " ") + "\n"
}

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

// Inventories returns what the last generate wrote, whatever has been edited since. complete is false if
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
