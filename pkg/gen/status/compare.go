package status

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// firstDifference returns the path of a field that wanted sets and that live has otherwise, or "".
// Both have one API type, so quantities and times are spelt alike. A field that only live has may be a default.
func firstDifference(wanted, live any) string {
	want, have := fields(wanted), fields(live)
	for _, path := range slices.Sorted(maps.Keys(want)) {
		if want[path] != have[path] {
			return path[1:]
		}
	}
	return ""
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
