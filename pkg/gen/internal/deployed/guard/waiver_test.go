package guard_test

import (
	"strings"
	"testing"

	"fleetgen/pkg/gen"
)

func TestTheWaiverThatARefusalPrintsOverridesIt(t *testing.T) {
	for name, input := range map[string]string{
		"one fleet":         `regions: eu: fleets: a: state: "absent"`,
		"a whole region":    `regions: eu: state: "absent"`,
		"every region":      `regions: [Name=string]: namespace: "moved-\(Name)"`,
		"two separate ones": "regions: eu: namespace: \"moved\"\nregions: us: namespace: \"moved\"",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRepository(t)
			r.write("edit", input)
			var waivers []string
			for _, f := range r.check("HEAD").Findings {
				if _, waiver, found := strings.Cut(f.Remedy, "add to project.waivers: "); found {
					waivers = append(waivers, waiver)
				}
			}
			r.write("waivers", "project: waivers: ["+strings.Join(waivers, ", ")+"]")
			if len(waivers) == 0 || !r.generates(gen.GenerateOptions{}) {
				t.Errorf("with the waivers %v, got %v", waivers, r.check("HEAD").Findings)
			}
		})
	}
}
