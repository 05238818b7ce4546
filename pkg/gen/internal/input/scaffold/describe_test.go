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

func TestARemotesLoginStaysOutOfTheProject(t *testing.T) {
	for remote, want := range map[string]string{
		"git@git.example.com:a/b.git":                     "git@git.example.com:a/b.git",
		"ssh://git:made-up@git.example.com:22/b.git":      "ssh://git@git.example.com:22/b.git",
		"https://ci:made-up@git.example.com/a%20b.git":    "https://git.example.com/a%20b.git",
		"https://git.example.com/b.git?token=made-up#top": "https://git.example.com/b.git",
		"../b.git": "",
	} {
		if got := publicRemote(remote); got != want {
			t.Errorf("%s: got %q, want %q", remote, got, want)
		}
	}
}
