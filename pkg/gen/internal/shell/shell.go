// Package shell writes the commands that fleetgen prints for people to run.
package shell

import (
	"regexp"
	"strings"
)

// plainWord matches what a POSIX shell reads as it is.
var plainWord = regexp.MustCompile(`^[\w@%+=:,./-]+$`)

// Command joins words, and quotes those that a shell would otherwise split or expand.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		quoted[i] = word
		if !plainWord.MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Kubectl is a kubectl command for one context, so that it never runs against whichever is current.
func Kubectl(context string, args ...string) string {
	return Command(append([]string{"kubectl", "--context", context}, args...)...)
}
