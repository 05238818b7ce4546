package report

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"text/tabwriter"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/model"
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

// Regions prints one row for each cluster, in the order of the waves.
func (p Printer) Regions(regions []*model.Region) error {
	var rows []regionRow
	for _, r := range regions {
		for _, c := range r.Clusters {
			rows = append(rows, regionRow{r.Name, c.Name, c.State, r.Environment, r.Wave, r.TimeZone, len(c.Fleets), len(c.Services), c.Namespace, c.Server})
		}
	}
	slices.SortStableFunc(rows, func(a, b regionRow) int { return a.Wave - b.Wave })
	if p.Format == JSON {
		return p.json(struct {
			Regions []regionRow `json:"regions"`
		}{orEmpty(rows)})
	}
	text := "REGION\tCLUSTER\tSTATE\tENVIRONMENT\tWAVE\tTIME ZONE\tFLEETS\tSERVICES\tSERVER\n"
	for _, r := range rows {
		if r.Environment == "" {
			r.Environment = "-"
		}
		text += fmt.Sprintf("%s\t%s\t%s\t%s\t%d\t%s\t%d\t%d\t%s\n", r.Region, r.Cluster, r.State, r.Environment, r.Wave, r.TimeZone, r.Fleets, r.Services, r.Server)
	}
	table := tabwriter.NewWriter(p.Out, 0, 0, 2, ' ', 0)
	if _, err := table.Write([]byte(text)); err != nil {
		return err
	}
	return table.Flush()
}
