package argocd

import (
	"strconv"
	"strings"
)

// Release is a version of Argo CD 3, such as "3.2" or "v3.2.1". The empty Release is the newest.
type Release string

// NewestRelease is the newest Argo CD that fleetgen knows, and the one that it assumes.
const NewestRelease Release = "3.5"

// Feature is something that Argo CD 3.0 lacks. Its value is the minor number of the first release that has it.
type Feature int

// An older release refuses these fields, or ignores these options.
const (
	// WindowDescription is description on an AppProject's sync window.
	WindowDescription Feature = 1
	// RetryRefresh is retry.refresh, by which a retry takes the newest commit.
	RetryRefresh Feature = 2
	// NamedClusterResources is name in an AppProject's clusterResourceWhitelist.
	NamedClusterResources Feature = 3
	// LiveSyncOptions is Replace=true and Force=true read from the live object, and not only from git.
	LiveSyncOptions Feature = 3
	// ApplicationPruneOptions is Prune=false and Delete=false as sync options of a whole Application.
	ApplicationPruneOptions Feature = 4
	// SyncOverrun is syncOverrun on a sync window, by which a running sync may finish.
	SyncOverrun Feature = 5
)

// Has reports whether the release has a feature.
func (r Release) Has(feature Feature) bool {
	_, rest, _ := strings.Cut(string(r), ".")
	text, _, _ := strings.Cut(rest, ".")
	minor, err := strconv.Atoi(text)
	return err != nil || minor >= int(feature)
}
