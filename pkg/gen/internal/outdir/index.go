package outdir

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
)

const (
	indexName    = ".fleetgen-index"
	indexVersion = 1
)

// index records which files in out/ are fleetgen's, and the workloads in them.
// It has one fact a line, so that git merges it.
type index struct {
	// files maps a path to the digests that fleetgen has written there. There are
	// two while a run is under way, and after a merge that kept both sides.
	files     map[string][]string
	workloads []manifest.Workload
}

func digest(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}

// parseIndex returns nil for data that is not an index. It passes over lines that
// it does not know, so an index with conflict markers in it reads as both sides together.
func parseIndex(data []byte) (*index, error) {
	in, found := &index{files: map[string][]string{}}, false
	for line := range strings.Lines(string(data)) {
		switch f := strings.Fields(line); {
		case len(f) == 2 && f[0] == "version":
			if f[1] != strconv.Itoa(indexVersion) {
				return nil, fmt.Errorf("out/%s has format %s, and this fleetgen reads format %d: upgrade fleetgen", indexName, f[1], indexVersion)
			}
			found = true
		case len(f) == 3 && f[0] == "file":
			in.files[f[1]] = append(in.files[f[1]], f[2])
		case len(f) == 9 && f[0] == "workload":
			replicas, err := strconv.Atoi(f[7])
			if err != nil {
				replicas = manifest.NoReplicas
			}
			in.workloads = append(in.workloads, manifest.Workload{
				Region: f[1], Cluster: f[2], Server: f[3], Namespace: f[4], Kind: f[5], Name: f[6],
				Replicas: replicas, Autoscaled: f[8] == "autoscaled",
			})
		}
	}
	if !found {
		return nil, nil //nolint:nilnil // a missing index is no failure
	}
	return in, nil
}

func (in *index) encode() []byte {
	b := bytes.NewBufferString(manifest.Header)
	fmt.Fprintf(b, "version %d\n", indexVersion)
	line := func(fields ...string) {
		b.WriteString(strings.Join(fields, " "))
		b.WriteByte('\n')
	}
	for _, path := range slices.Sorted(maps.Keys(in.files)) {
		for _, sum := range in.files[path] {
			line("file", path, sum)
		}
	}
	for _, w := range in.workloads {
		replicas, sizing := "-", "fixed"
		if w.Replicas != manifest.NoReplicas {
			replicas = strconv.Itoa(w.Replicas)
		}
		if w.Autoscaled {
			sizing = "autoscaled"
		}
		line("workload", w.Region, w.Cluster, w.Server, w.Namespace, w.Kind, w.Name, replicas, sizing)
	}
	return b.Bytes()
}
