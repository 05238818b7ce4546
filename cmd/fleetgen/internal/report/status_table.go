package report

import (
	"cmp"
	"slices"
	"strconv"

	"fleetgen/pkg/gen/status"
)

// screenRows is how many rows the table of a status may have before it folds its fleets by build.
const screenRows = 20

// runningRow adds up the servers of one build.
type runningRow struct {
	image            string
	old              bool
	ready, allocated int
	fleet            bool
	names, regions   distinct
}

// distinct is a list without repeats.
type distinct struct {
	list []string
	has  map[string]bool
}

func (d *distinct) add(value string) {
	if d.has == nil {
		d.has = map[string]bool{}
	}
	if !d.has[value] {
		d.has[value], d.list = true, append(d.list, value)
	}
}

// runningTable has a row for each build of each workload, over all clusters. A build that git no longer wants is old.
func runningTable(r *status.Report) string {
	rows := runningRows(r, true)
	if len(rows) > screenRows {
		rows = runningRows(r, false)
	}
	if len(rows) == 0 {
		return ""
	}
	cells := [][]string{{"NAME", "BUILD", "READY", "ALLOCATED", "REGIONS"}}
	for _, row := range rows {
		image, allocated := row.image, "-"
		if row.old {
			image += " (old)"
		}
		if row.fleet {
			allocated = strconv.Itoa(row.allocated)
		}
		cells = append(cells, []string{
			abridge(row.names.list, 2), image, strconv.Itoa(row.ready), allocated, abridge(row.regions.list, 3),
		})
	}
	return table(cells)
}

func runningRows(r *status.Report, byName bool) []*runningRow {
	type key struct {
		name, image string
		old, fleet  bool
	}
	var rows []*runningRow
	byKey := map[key]*runningRow{}
	sorted := func(workloads []status.Workload) []status.Workload {
		return slices.SortedStableFunc(slices.Values(workloads), func(a, b status.Workload) int {
			return cmp.Compare(a.Name, b.Name)
		})
	}
	for _, w := range append(sorted(r.Fleets), sorted(r.Services)...) {
		builds := w.Builds
		if w.Image != "" && w.State != status.Unreachable && (len(builds) == 0 || !builds[0].Wanted) {
			builds = append([]status.Build{{Image: w.Image, Wanted: true}}, builds...)
		}
		for _, build := range builds {
			k := key{image: build.Image, old: !build.Wanted, fleet: w.Kind == "Fleet"}
			if byName {
				k.name = w.Name
			}
			if byKey[k] == nil {
				byKey[k] = &runningRow{image: k.image, old: k.old, fleet: k.fleet}
				rows = append(rows, byKey[k])
			}
			row := byKey[k]
			row.ready, row.allocated = row.ready+build.Ready, row.allocated+build.Allocated
			row.names.add(w.Name)
			row.regions.add(w.Region)
		}
	}
	return rows
}
