package gen_test

import (
	"strings"
	"testing"

	"fleetgen/pkg/gen/internal/testing/gentest"
)

func TestMonitoringIsASettingOfAnyLayer(t *testing.T) {
	for input, want := range map[string]string{
		``:                        "",
		`project: monitoring: {}`: `exported_namespace=\"p-eu\"`,
		`project: monitoring: {}, regions: eu: monitoring: null`:                                  "",
		`project: monitoring: {}, regions: eu: state: "draining"`:                                 "",
		`regions: eu: monitoring: labels: release: "stack"`:                                       `"release":"stack"`,
		`regions: eu: clusters: main: monitoring: namespaceLabel: "namespace"`:                    `{namespace=\"p-eu\"`,
		`project: monitoring: {}, regions: eu: fleets: game: autoscaler: buffer: maxReplicas: 77`: "== 77",
	} {
		p := gentest.New(t)
		gentest.Write(t, p, "regions/input.cue", "package regions\n"+input)
		out, got := gentest.Build(t, p), ""
		for _, o := range out.Targets[0].Objects {
			if o.Kind == "PrometheusRule" {
				got = string(o.Node.JSON())
			}
		}
		if !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%s: got %s, want %s", input, got, want)
		}
	}
}
