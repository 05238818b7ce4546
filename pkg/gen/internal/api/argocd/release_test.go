package argocd

import "testing"

func TestReleaseHasAFeatureFromItsFirstMinorVersion(t *testing.T) {
	for release, want := range map[Release]bool{
		"3.0": false, "v3.1.9": false, "3.2": true, "v3.2.0": true, "3.10": true, "": true,
	} {
		if got := release.Has(RetryRefresh); got != want {
			t.Errorf("%q: got %t, want %t", release, got, want)
		}
	}
}
