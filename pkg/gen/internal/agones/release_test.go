package agones

import (
	"strings"
	"testing"
)

func TestSupportedKubernetes(t *testing.T) {
	for version, want := range map[string]string{
		"1.49": "1.30 1.31 1.32", "1.50": "1.31 1.32 1.33", "1.53.1": "1.31 1.32 1.33", "1.54": "1.32 1.33 1.34",
		"1.56": "1.32 1.33 1.34", "1.57": "1.33 1.34 1.35", "v1.59.0": "1.33 1.34 1.35", "1.60": "1.34 1.35 1.36",
		"1.48": "", "1.61": "", "1.59.x": "", "2.59": "",
	} {
		if minors, known := SupportedKubernetes(version); strings.Join(minors, " ") != want || known != (want != "") {
			t.Errorf("%s: got %v, %v; want %s", version, minors, known, want)
		}
	}
}

func TestChartVersionIsExact(t *testing.T) {
	for version, want := range map[string]string{
		"1.59": "1.59.0", "v1.60": "1.60.0", "1.52": "1.52.2", "1.52.1": "1.52.1",
	} {
		if got := ChartVersion(version); got != want {
			t.Errorf("%s gives %s, want %s", version, got, want)
		}
	}
}

func TestANewerReleaseHasTheNewestGatesAndIsNotKnown(t *testing.T) {
	gates, known := FeatureGates("1.99")
	if known || !gates.Enabled(SidecarContainers, nil) || CheckedAs("v1.99.2") != "1.60" || CheckedAs("1.55") != "1.55" {
		t.Errorf("got %v, %v", gates, known)
	}
}
