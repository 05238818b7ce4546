package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
)

// Change is what happens to one object in one region.
type Change struct {
	// Region is empty for what all regions share.
	Region string `json:"region"`
	// Clusters is set if the change reaches only some of the region's clusters.
	Clusters []string `json:"clusters,omitempty"`
	Kind     string   `json:"kind"`
	Name     string   `json:"name"`
	Impact   Impact   `json:"impact"`
	// Summary is Details and Callouts in one line.
	Summary string `json:"summary"`
	// Details say what differs, one field each.
	Details []string `json:"details,omitempty"`
	// Callouts say what a reviewer should know that the fields do not show.
	Callouts []string `json:"callouts,omitempty"`
	// Command is for the user to run, and the last callout says when.
	Command string `json:"command,omitempty"`
}

func newChange(o *manifest.Object) *Change { return &Change{Kind: o.Kind, Name: o.Name, Impact: None} }

// raise keeps the worse of the two impacts.
func (c *Change) raise(impact Impact) {
	if impact.Rank() > c.Impact.Rank() {
		c.Impact = impact
	}
}

func (c *Change) detail(format string, args ...any) {
	c.Details = append(c.Details, fmt.Sprintf(format, args...))
}

func (c *Change) callOut(format string, args ...any) {
	c.Callouts = append(c.Callouts, fmt.Sprintf(format, args...))
}

func (c *Change) empty() bool { return len(c.Details)+len(c.Callouts) == 0 }

// fold makes one change of the same change on several clusters of a region, and puts the worst first.
func fold(changes []*Change, clusters map[string][]string) []Change {
	type key struct{ region, kind, name, impact, summary, command string }
	var folded []Change
	seen := map[key]int{}
	for _, c := range changes {
		if c.empty() {
			continue
		}
		c.Summary = strings.Join(slices.Concat(c.Details, c.Callouts), "; ")
		k := key{c.Region, c.Kind, c.Name, string(c.Impact), c.Summary, c.Command}
		if i, ok := seen[k]; ok {
			folded[i].Clusters = append(folded[i].Clusters, c.Clusters...)
			continue
		}
		seen[k] = len(folded)
		folded = append(folded, *c)
	}
	for i := range folded {
		c := &folded[i]
		slices.Sort(c.Clusters)
		if slices.Equal(c.Clusters, clusters[c.Region]) {
			c.Clusters = nil
		}
	}
	slices.SortStableFunc(folded, func(a, b Change) int {
		return cmp.Or(b.Impact.Rank()-a.Impact.Rank(),
			cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name), cmp.Compare(a.Region, b.Region))
	})
	return folded
}
