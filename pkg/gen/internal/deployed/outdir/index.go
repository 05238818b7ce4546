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

// The index records which files in out/ fleetgen wrote, and each cluster's inventory. It is split so that branches
// merge: indexName has the version and the files that regions share, and regionIndexDir has a file for each region.
const (
	indexName      = layout.Index
	regionIndexDir = ".fleetgen"
	regionIndexExt = ".index"
	indexVersion   = "2"
	// none stands for an empty field of a line.
	none = "-"
)

// legend starts each region's file.
const legend = `# What this region deploys. fleetgen compares a change with it, and refuses one that would end matches.
#   cluster NAME SERVER NAMESPACE APPLICATION
#   workload CLUSTER KIND NAME REPLICAS SIZING DIGEST-OF-SCHEDULED-AUTOSCALER
#   resource CLUSTER KIND NAME
#   file PATH [DIGEST]
# SIZING is fixed, autoscaled, or autoscaled-ignored if Argo CD leaves the live count alone.
# A resource is a secret, ConfigMap or account that servers may use. A dash stands for no value.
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

func digest(data []byte) string { return shortDigest(sha256.Sum256(data)) }

func shortDigest(sum [sha256.Size]byte) string { return hex.EncodeToString(sum[:8]) }

// indexFiles writes the index. The file with the version comes last, so that it is the last to be replaced.
func indexFiles(files []manifest.File, inventories []manifest.Inventory) []manifest.File {
	type regionLines struct {
		clusters string
		// byName holds the lines about each workload, resource or file.
		byName map[string]string
	}
	regions, shared := map[string]*regionLines{}, []string{}
	for _, in := range inventories {
		if regions[in.Region] == nil {
			regions[in.Region] = &regionLines{byName: map[string]string{}}
		}
		r := regions[in.Region]
		r.clusters += line("cluster", in.Cluster, in.Server, in.Namespace, in.Application)
		for _, w := range in.Workloads {
			r.byName[w.Name] += workloadLine(w)
		}
		for _, resource := range in.Provided {
			r.byName[resource.Name] += line("resource", in.Cluster, resource.Kind, url.PathEscape(resource.Name))
		}
	}
	for _, file := range files {
		switch r, key := regions[layout.RegionOf(file.Path)], layout.KeyOf(file.Path); {
		case r == nil:
			shared = append(shared, line("file", file.Path))
		case key == "":
			// Two branches may change different parts of this file, and would then conflict over its digest.
			r.byName[path.Base(file.Path)] += line("file", file.Path)
		default:
			r.byName[key] += line("file", file.Path, digest(file.Data))
		}
	}
	var index []manifest.File
	for region, r := range regions {
		var entries []layout.Entry
		for name, lines := range r.byName {
			entries = append(entries, layout.Entry{Name: name, Lines: lines + "\n"})
		}
		slices.SortFunc(entries, func(a, b layout.Entry) int { return cmp.Compare(a.Name, b.Name) })
		text := manifest.Header + legend + r.clusters + layout.Slotted("", entries)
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
