package manifest

import (
	"regexp"
	"strings"
)

var variableReference = regexp.MustCompile(`\$\$|\$\(([^)]+)\)`)

// VariablesIn lists the names that a container's variable or argument refers to as $(NAME). $$(NAME) is plain text.
func VariablesIn(text string) (names []string) {
	if !strings.Contains(text, "$(") {
		return nil
	}
	for _, match := range variableReference.FindAllStringSubmatch(text, -1) {
		if match[1] != "" {
			names = append(names, match[1])
		}
	}
	return names
}
