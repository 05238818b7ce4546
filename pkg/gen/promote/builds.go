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
	Revision string   `json:"revision,omitempty"`
	Image    string   `json:"image"`
	Pinned   bool     `json:"pinned"`
	Frozen   bool     `json:"frozen,omitempty"`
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
	if m == nil {
		return nil, findings, err
	}
	builds := &Builds{Builds: listBuilds(m, workload)}
	if workload != "" && len(builds.Builds) == 0 {
		return nil, checkWorkload(m, workload), nil
	}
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
		for key, builds := range region.BuildsByKey() {
			if workload != "" && key != workload {
				continue
			}
			for _, image := range model.Images(builds) {
				row := Build{
					Workload: key, Region: region.Name, Wave: region.Wave, Image: image, Hold: m.Hold(region.Name),
					Revision: region.Revision, Pinned: builds[0].Pinned, Frozen: builds[0].Owner.Frozen,
				}
				for _, b := range builds {
					if b.Image == image {
						row.Clusters = append(row.Clusters, b.Cluster)
					}
				}
				if len(row.Clusters) >= len(region.Clusters) {
					row.Clusters = nil
				}
				rows = append(rows, row)
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b Build) int { return cmp.Compare(a.Workload, b.Workload) })
	return rows
}
