package status

import (
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"
)

// These match fields that no cluster fills in by default. If only the cluster has one, it was removed from out/.
var (
	noDefaultInFleet = regexp.MustCompile(`^(allocationOverflow|priorities)`)
	noDefaultInPod   = regexp.MustCompile(`^spec\.(initContainers|volumes|imagePullSecrets|priorityClassName|` +
		`(initC|c)ontainers\[\d+]\.(args|command|env|env\[\d+]\.value|envFrom|ports|volumeMounts|` +
		`\w+Probe\.(initialDelaySeconds|exec\.command|\w+\.port)))$`)
)

// differences lists the paths of the fields that a sets and that b has otherwise.
// Both have one API type, so quantities and times are spelt alike.
func differences(a, b any) []string {
	inA, inB := fields(a), fields(b)
	var paths []string
	for path, value := range inA {
		if value != inB[path] {
			paths = append(paths, path[1:])
		}
	}
	slices.Sort(paths)
	return paths
}

// firstDifference returns the path of a field in which live differs from wanted, or "".
// A field that only live has may be a default, so it counts only if neverDefault says so of its path.
func firstDifference(wanted, live any, neverDefault func(path string) bool) string {
	removed := slices.DeleteFunc(differences(live, wanted), func(path string) bool { return !neverDefault(path) })
	return cmp.Or(slices.Concat(differences(wanted, live), removed)...)
}

// fields maps the path of each value that is not zero to that value, and the path of each list to its length.
func fields(typed any) map[string]any {
	found := map[string]any{}
	var visit func(path string, value any)
	visit = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, field := range value {
				visit(path+"."+key, field)
			}
		case []any:
			for i, item := range value {
				found[path] = len(value)
				visit(path+"["+strconv.Itoa(i)+"]", item)
			}
		default:
			if value != nil && value != "" && value != false && value != 0.0 {
				found[path] = value
			}
		}
	}
	var value any
	data, _ := json.Marshal(typed) // API types always encode, and decode again
	_ = json.Unmarshal(data, &value)
	visit("", value)
	return found
}
