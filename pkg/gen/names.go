package gen

import "slices"

// Names are what a project calls its parts. Each list is sorted, and has no name twice.
type Names struct {
	Regions, Clusters, Fleets []string
	// Workloads are the fleets and the services.
	Workloads []string
}

// Names lists the project's names, as far as its input can be read.
func (p *Project) Names() Names {
	var names Names
	m, _, _ := p.Load()
	if m == nil {
		return names
	}
	for _, region := range m.Regions {
		names.Regions = append(names.Regions, region.Name)
		for _, cluster := range region.Clusters {
			names.Clusters = append(names.Clusters, cluster.Name)
			for _, fleet := range cluster.Fleets {
				names.Fleets = append(names.Fleets, fleet.Key)
			}
			for _, service := range cluster.Services {
				names.Workloads = append(names.Workloads, service.Key)
			}
		}
	}
	names.Workloads = append(names.Workloads, names.Fleets...)
	for _, list := range []*[]string{&names.Regions, &names.Clusters, &names.Fleets, &names.Workloads} {
		slices.Sort(*list)
		*list = slices.Compact(*list)
	}
	return names
}
