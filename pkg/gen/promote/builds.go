package promote

import (
	"cmp"
	"slices"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
)

// Build is the image that one region should run for one workload.
type Build struct {
	Workload string `json:"workload"`
	Region   string `json:"region"`
	// Clusters is set where the region's other clusters run another build, or none.
	Clusters []string `json:"clusters,omitempty"`
	Wave     int      `json:"wave"`
	Image    string   `json:"image"`
	Pinned   bool     `json:"pinned"`
	Hold     string   `json:"hold,omitempty"`
}

// Hold is a region that is on hold, and why.
type Hold struct{ Region, Reason string }

// Builds is what every region should run.
type Builds struct {
	Builds []Build `json:"builds"`
	// Holds are in the order of a release.
	Holds []Hold `json:"-"`
}

// List returns the builds of one workload or, for "", of all. It returns nil if the findings have errors.
func List(p *gen.Project, workload string) (*Builds, diag.Findings, error) {
	m, findings, err := p.LoadValid()
	if m != nil && workload != "" {
		findings = checkWorkload(m, workload)
	}
	if err != nil || findings.HasErrors() {
		return nil, findings, err
	}
	builds := &Builds{Builds: listBuilds(m, workload)}
	for _, region := range m.ByWave() {
		if reason := m.Hold(region.Name); reason != "" {
			builds.Holds = append(builds.Holds, Hold{region.Name, reason})
		}
	}
	return builds, nil, nil
}

func listBuilds(m *model.Project, workload string) []Build {
	var rows []Build
	for _, region := range m.ByWave() {
		first := len(rows)
		for _, b := range region.Builds() {
			if i := slices.IndexFunc(rows[first:], func(r Build) bool { return r.Workload == b.Workload && r.Image == b.Image }); i >= 0 {
				rows[first+i].Clusters = append(rows[first+i].Clusters, b.Cluster)
			} else if workload == "" || b.Workload == workload {
				pinned := m.Input.Has("images", region.Name, b.Workload)
				rows = append(rows, Build{b.Workload, region.Name, []string{b.Cluster}, region.Wave, b.Image, pinned, m.Hold(region.Name)})
			}
		}
		for i := first; i < len(rows); i++ {
			if len(rows[i].Clusters) == len(region.Clusters) {
				rows[i].Clusters = nil
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b Build) int { return cmp.Compare(a.Workload, b.Workload) })
	return rows
}
