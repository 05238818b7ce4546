package diag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Closest returns the known name that name is most likely a misspelling of, or "".
func Closest(name string, known []string) string {
	best, bestDistance := "", max(2, len(name)/3)+1
	for _, candidate := range slices.Sorted(slices.Values(known)) {
		distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate))
		if distance < bestDistance && distance < len(candidate) {
			best, bestDistance = candidate, distance
		}
	}
	return best
}

// DidYouMean is the remedy for a name that is close to a known one, or else "".
func DidYouMean(name string, known []string) string {
	if closest := Closest(name, known); closest != "" {
		return fmt.Sprintf("did you mean %q?", closest)
	}
	return ""
}

// Suggest is the remedy for an unknown name: the closest known one, else a
// short list of them all, else "".
func Suggest(name string, known []string) string {
	if hint := DidYouMean(name, known); hint != "" {
		return hint
	}
	if len(known) == 0 || len(known) > 12 {
		return ""
	}
	return "use one of: " + strings.Join(slices.Sorted(slices.Values(known)), ", ")
}
