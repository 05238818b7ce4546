package onboard

import (
	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
)

// Cluster is one row of the list of regions.
type Cluster struct {
	Region      string `json:"region"`
	Cluster     string `json:"cluster"`
	State       string `json:"state"`
	Environment string `json:"environment"`
	Wave        int    `json:"wave"`
	TimeZone    string `json:"timeZone"`
	Fleets      int    `json:"fleets"`
	Services    int    `json:"services"`
	Namespace   string `json:"namespace"`
	Server      string `json:"server"`
}

// List returns every cluster, in the order of a release. It returns findings only if the input has errors.
func List(p *gen.Project) ([]Cluster, diag.Findings, error) {
	m, findings, err := p.LoadValid()
	if m == nil {
		return nil, findings, err
	}
	var clusters []Cluster
	for _, r := range m.ByWave() {
		for _, c := range r.Clusters {
			clusters = append(clusters, Cluster{
				Region: r.Name, Cluster: c.Name, State: string(c.State), Environment: r.Environment, Wave: r.Wave,
				TimeZone: r.TimeZone, Fleets: len(c.Fleets), Services: len(c.Services),
				Namespace: c.Namespace, Server: c.Server,
			})
		}
	}
	return clusters, nil, nil
}
