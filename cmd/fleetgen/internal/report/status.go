package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fatih/color"

	"fleetgen/pkg/gen/status"
)

// trouble is one thing to tell before the table. The same trouble on many clusters is told once.
type trouble struct {
	// rank orders troubles, the worst first.
	rank           int
	label, subject string
	places         []string
	status.Advice
}

const (
	rankFailed = iota
	rankPlayers
	rankUnreadable
	rankDiffers
	rankCeiling
)

// Status prints the troubles, then what is running, then one line that sums up.
func (p Printer) Status(r *status.Report) error {
	if p.Format == JSON {
		r.Fleets, r.Services = orEmpty(r.Fleets), orEmpty(r.Services)
		r.Syncs, r.Unreadable = orEmpty(r.Syncs), orEmpty(r.Unreadable)
		return p.json(r)
	}
	return p.write(p.troubleText(r) + runningTable(r) + revisionLines(r) + soakLine(r) + StatusSummary(r) + "\n")
}

func (p Printer) troubleText(r *status.Report) string {
	var b strings.Builder
	for _, t := range troubles(r) {
		colour := color.FgYellow
		if t.rank <= rankUnreadable {
			colour = color.FgRed
		}
		where := strings.TrimPrefix(t.subject+" in "+abridge(t.places, 4), " in ")
		fmt.Fprintf(&b, "%s %s\n", p.paint(t.label+":", colour, color.Bold), oneLine(where+": "+t.Reason))
		for _, line := range t.Details {
			b.WriteString("    | " + oneLine(line) + "\n")
		}
		if t.Command != "" {
			b.WriteString("    run: " + oneLine(t.Command) + "\n")
		}
	}
	if b.Len() > 0 {
		b.WriteString("\n")
	}
	return b.String()
}

// revisionLines says which regions git gives each revision, and which of them do not have it yet.
func revisionLines(r *status.Report) (lines string) {
	var revisions []string
	regions, awaited := map[string][]string{}, map[string]bool{}
	for _, w := range r.Workloads() {
		if w.Revision != "" {
			revisions, regions[w.Revision] = withName(revisions, w.Revision), withName(regions[w.Revision], w.Region)
			awaited[w.Region] = awaited[w.Region] || !w.Arrived() && w.State != status.Degraded
		}
	}
	for _, revision := range revisions {
		names := regions[revision]
		for i, name := range names {
			if awaited[name] {
				names[i] += " (not confirmed)"
			}
		}
		lines += fmt.Sprintf("revision %s: %s\n", revision, abridge(names, 12))
	}
	return lines
}

// soakLine says what a soak has seen, or is empty if there was none.
func soakLine(r *status.Report) string {
	if !slices.ContainsFunc(r.Fleets, func(w status.Workload) bool { return w.Soak != nil }) {
		return ""
	}
	return fmt.Sprintf("soaked for %s: %s\n", time.Duration(r.SoakSeconds)*time.Second, soakSeen(r.Fleets))
}

// soakSeen adds up the new servers of some fleets.
func soakSeen(fleets []status.Workload) string {
	var seen status.Seen
	onLostNode := 0
	for _, w := range fleets {
		if w.Soak != nil {
			seen, onLostNode = seen.Add(w.Soak.New), onLostNode+w.Soak.OnLostNode
		}
	}
	if seen.Servers == 0 {
		return "no server of the revision ran, and no match was seen"
	}
	text := fmt.Sprintf("%s, %d failed; ", plural(seen.Servers, "new server"), seen.Failed)
	if onLostNode > 0 {
		text += fmt.Sprintf("%d went with their node; ", onLostNode)
	}
	switch seen.Matches {
	case 0:
		return text + "no match was seen, so nothing was tried under players"
	case 1:
		return text + fmt.Sprintf("1 match, %d lost", seen.LostMatches)
	}
	return text + fmt.Sprintf("%d matches, %d lost", seen.Matches, seen.LostMatches)
}

func troubles(r *status.Report) []*trouble {
	var all []*trouble
	alike := map[[4]string]*trouble{}
	add := func(rank int, label, subject string, place string, advice status.Advice) {
		key := [4]string{label, subject, advice.Reason, advice.Command}
		if rank == rankPlayers {
			key[0] += place // each place has its own details
		}
		if alike[key] == nil {
			alike[key] = &trouble{rank: rank, label: label, subject: subject, Advice: advice}
			all = append(all, alike[key])
		}
		alike[key].places = append(alike[key].places, place)
	}
	for _, u := range r.Unreadable {
		place := u.String()
		if u.Region == "" {
			place = "Argo CD's cluster"
		}
		add(rankUnreadable, string(status.Unreachable), "", place, status.Advice{Reason: u.Error})
	}
	for _, w := range r.Workloads() {
		subject := w.Kind + " " + w.Name
		if w.Trouble != "" {
			advice := status.Advice{Reason: w.Cause}
			if !w.Failed {
				advice.Details, advice.Command, w.Details, w.Command = w.Details, w.Command, nil, ""
			}
			add(rankPlayers, w.Trouble, subject, w.String(), advice)
		}
		switch {
		case w.Failed:
			add(rankFailed, "failed", subject, w.String(), w.Advice)
		case w.State != status.Current && w.State != status.Degraded && w.State != status.Unreachable:
			add(rankDiffers, string(w.State), subject, w.String(), w.Advice)
		}
		if w.AtCeiling && w.Trouble != status.NoReadyServer {
			add(rankCeiling, "at its ceiling", subject, w.String(), status.Advice{
				Reason: "the autoscaler may add no more servers",
			})
		}
	}
	for _, s := range r.Syncs {
		rank := rankDiffers
		if s.Command != "" {
			rank = rankFailed
		}
		add(rank, s.State, "sync", s.String(), s.Advice)
	}
	slices.SortStableFunc(all, func(a, b *trouble) int { return cmp.Compare(a.rank, b.rank) })
	return all
}

// StatusSummary counts the fleets and services by state, in one line.
func StatusSummary(r *status.Report) string {
	counts := map[status.State]int{}
	for _, w := range r.Workloads() {
		counts[w.State]++
	}
	var parts []string
	for _, state := range []status.State{
		status.Current, status.Degraded, status.Rolling, status.Behind, status.Missing, status.Orphan, status.Unreachable,
	} {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[state], state))
		}
	}
	if len(r.Syncs) > 0 {
		parts = append(parts, plural(len(r.Syncs), "sync")+" not finished")
	}
	return fmt.Sprintf("%s and %s on %s: %s", plural(len(r.Fleets), "fleet"), plural(len(r.Services), "service"),
		plural(r.Clusters, "cluster"), cmp.Or(strings.Join(parts, ", "), "nothing to compare"))
}

// StatusProgress is the summary, with the first thing that is still awaited.
func StatusProgress(r *status.Report) string {
	if r.Verdict == status.Soaking && len(r.Unreadable) == 0 {
		return "soaking: " + soakSeen(r.Fleets)
	}
	return strings.TrimSuffix(StatusSummary(r)+"; "+awaited(r), "; ")
}

// awaited names the first thing that a wait is waiting for, or is empty.
func awaited(r *status.Report) string {
	for _, t := range troubles(r) {
		if t.rank < rankCeiling && t.label != string(status.Orphan) {
			return oneLine(strings.TrimSpace(t.places[0]+" "+t.subject) + ": " + t.Reason)
		}
	}
	return ""
}

// screenRows is how many rows the table of a status may have before it folds its fleets by build.
const screenRows = 20

// runningRow adds up the servers of one build.
type runningRow struct {
	image            string
	old              bool
	ready, allocated int
	fleet            bool
	names, regions   []string
}

// withName adds a name to a list that does not have the name yet.
func withName(names []string, name string) []string {
	if slices.Contains(names, name) {
		return names
	}
	return append(names, name)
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
			abridge(row.names, 2), image, strconv.Itoa(row.ready), allocated, abridge(row.regions, 3),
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
			row.names, row.regions = withName(row.names, w.Name), withName(row.regions, w.Region)
		}
	}
	return rows
}
