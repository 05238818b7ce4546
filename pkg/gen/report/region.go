package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
)

// Start is what init or region add wrote, and what is left to do.
type Start struct {
	Findings diag.Findings `json:"findings"`
	Files    []string      `json:"files"`
	Owed     []string      `json:"owed"`
}

// Started prints the files written and the steps still owed.
func (p Printer) Started(s Start) error {
	if p.Format == JSON {
		return p.json(Start{orEmpty(s.Findings), orEmpty(s.Files), orEmpty(s.Owed)})
	}
	if s.Findings.HasErrors() {
		return p.Findings(s.Findings)
	}
	var lines []string
	for _, file := range s.Files {
		if strings.HasPrefix(file, "cue.mod/pkg/") {
			file = path.Dir(file) + "/"
		}
		lines = append(lines, "wrote "+oneLine(file))
	}
	if lines = slices.Compact(lines); len(s.Owed) > 0 {
		lines = append(lines, "", "Still to do:")
	}
	for i, step := range s.Owed {
		lines = append(lines, fmt.Sprintf("%3d. %s", i+1, strings.ReplaceAll(step, "\n", "\n       ")))
	}
	return p.write(strings.Join(lines, "\n") + "\n")
}

type regionRow struct {
	Region      string      `json:"region"`
	Cluster     string      `json:"cluster"`
	State       model.State `json:"state"`
	Environment string      `json:"environment"`
	Wave        int         `json:"wave"`
	TimeZone    string      `json:"timeZone"`
	Fleets      int         `json:"fleets"`
	Services    int         `json:"services"`
	Namespace   string      `json:"namespace"`
	Server      string      `json:"server"`
}

// Regions prints one row for each cluster.
func (p Printer) Regions(regions []*model.Region) error {
	var rows []regionRow
	for _, r := range regions {
		for _, c := range r.Clusters {
			rows = append(rows, regionRow{r.Name, c.Name, c.State, r.Environment, r.Wave, r.TimeZone, len(c.Fleets), len(c.Services), c.Namespace, c.Server})
		}
	}
	if p.Format == JSON {
		return p.json(struct {
			Regions []regionRow `json:"regions"`
		}{orEmpty(rows)})
	}
	cells := [][]string{{"REGION", "CLUSTER", "STATE", "ENVIRONMENT", "WAVE", "TIME ZONE", "FLEETS", "SERVICES", "SERVER"}}
	for _, r := range rows {
		cells = append(cells, []string{
			r.Region, r.Cluster, string(r.State), cmp.Or(r.Environment, "-"), strconv.Itoa(r.Wave), r.TimeZone,
			strconv.Itoa(r.Fleets), strconv.Itoa(r.Services), r.Server,
		})
	}
	return p.write(table(cells))
}
