package scaffold

import (
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/testing/projecttest"
)

func TestANewProjectFollowsTheRepositorysOwnBranch(t *testing.T) {
	const commit = "commit --allow-empty --message start;"
	for commands, want := range map[string]string{
		"init -b trunk":   "trunk",
		"init -b release": "release",
		"init -b master;" + commit + "checkout -b setup":                                             "master",
		"init -b live;" + commit + "update-ref refs/remotes/origin/live HEAD;checkout -b add-fleets": "live",
	} {
		dir := t.TempDir()
		for command := range strings.SplitSeq(commands, ";") {
			projecttest.Git(t, dir, strings.Fields(command)...)
		}
		if got := Describe(t.Context(), dir, "", "").Revision; got != want {
			t.Errorf("after git %s, the branch is %s", commands, got)
		}
	}
}
