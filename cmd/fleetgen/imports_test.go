package main

import (
	"os/exec"
	"strings"
	"testing"
)

// A newcomer's first command compiles every one of these packages, so their number is most of that wait.
func TestOutsidePackagesStayFew(t *testing.T) {
	const limit = 700
	const outside = `{{if and .Module (not .Module.Main)}}{{.ImportPath}}{{end}}`
	out, err := exec.CommandContext(t.Context(), "go", "list", "-deps", "-f", outside, ".").Output()
	if err != nil {
		t.Fatal(err)
	}
	if count := len(strings.Fields(string(out))); count == 0 || count > limit {
		t.Errorf("fleetgen imports %d outside packages, and the limit is %d; `go mod why PACKAGE` shows what needs one",
			count, limit)
	}
}
