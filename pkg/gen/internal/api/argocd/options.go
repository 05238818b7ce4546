package argocd

import (
	"slices"
	"strings"
)

// Options returns the items of an annotation that holds a comma-separated list: sync options,
// compare options, hook types or hook delete policies. Argo CD ignores spaces around an item, and empty items.
func Options(annotation string) []string {
	var options []string
	for option := range strings.SplitSeq(annotation, ",") {
		option = strings.TrimSpace(option)
		if option != "" {
			options = append(options, option)
		}
	}
	return options
}

// HasOption reports whether an annotation's comma-separated list holds an option, such as NoPrune.
func HasOption(annotation, option string) bool { return slices.Contains(Options(annotation), option) }

// OptionName returns the Prune of Prune=false.
func OptionName(option string) string {
	name, _, _ := strings.Cut(option, "=")
	return name
}
