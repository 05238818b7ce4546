package report

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/onboard"
)

// Started prints the files written and the steps still to do.
func (p Printer) Started(s *onboard.Result) error {
	if p.Format == JSON {
		return p.json(withoutNulls(*s))
	}
	if s.Findings.HasErrors() {
		return p.Findings(s.Findings)
	}
	var lines []string
	for _, file := range s.Files {
		if strings.Contains(file, "cue.mod/pkg/") {
			file = path.Dir(file) + "/"
		}
		lines = append(lines, "wrote "+oneLine(file))
	}
	lines = slices.Compact(lines)
	if len(s.NextSteps) > 0 {
		lines = append(lines, "", "Still to do:")
	}
	for i, step := range s.NextSteps {
		lines = append(lines, fmt.Sprintf("%3d. %s", i+1, strings.ReplaceAll(step, "\n", "\n       ")))
	}
	return p.write(strings.Join(lines, "\n") + "\n")
}

// Regions prints one row for each cluster.
func (p Printer) Regions(rows []onboard.Cluster) error {
	if p.Format == JSON {
		return p.json(struct {
			Regions []onboard.Cluster `json:"regions"`
		}{orEmpty(rows)})
	}
	cells := [][]string{{"REGION", "CLUSTER", "STATE", "ENVIRONMENT", "WAVE", "TIME ZONE", "FLEETS", "SERVICES", "SERVER"}}
	for _, r := range rows {
		cells = append(cells, []string{
			r.Region, r.Cluster, r.State, cmp.Or(r.Environment, "-"), strconv.Itoa(r.Wave), r.TimeZone,
			strconv.Itoa(r.Fleets), strconv.Itoa(r.Services), r.Server,
		})
	}
	return p.write(table(cells))
}

// withoutNulls makes JSON print [] for each list that is empty.
func withoutNulls(s onboard.Result) onboard.Result {
	return onboard.Result{Findings: orEmpty(s.Findings), Files: orEmpty(s.Files), NextSteps: orEmpty(s.NextSteps)}
}
