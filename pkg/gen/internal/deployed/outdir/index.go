package outdir

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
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
		lines := append(regions[in.Region], line("cluster", in.Cluster, in.Server, in.Namespace, in.Application))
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
