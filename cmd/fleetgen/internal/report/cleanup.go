package report

import (
	"fmt"
	"strings"

	"github.com/fatih/color"

	"fleetgen/pkg/gen/cleanup"
)

// Cleanup prints what was done on each cluster that had something left over, or what would be.
func (p Printer) Cleanup(r *cleanup.Result) error {
	if p.Format == JSON {
		r.Clusters = orEmpty(r.Clusters)
		for i := range r.Clusters {
			r.Clusters[i].Objects = orEmpty(r.Clusters[i].Objects)
		}
		return p.json(r)
	}
	verbs := map[cleanup.Action]string{
		cleanup.Delete: "deleted", cleanup.Drain: "scaled to zero", cleanup.Wait: "waits", cleanup.Keep: "kept",
	}
	if r.DryRun {
		verbs[cleanup.Delete], verbs[cleanup.Drain] = "would delete", "would scale to zero"
	}
	var b strings.Builder
	counts, partly := map[cleanup.Action]int{}, false
	for _, c := range r.Clusters {
		if len(c.Objects) == 0 && c.Waiting+c.Note+c.Error == "" {
			continue
		}
		heading := fmt.Sprintf("%s/%s, namespace %s on %s", c.Region, c.Cluster, c.Namespace, c.Server)
		b.WriteString(p.paint(oneLine(heading), color.Bold) + "\n")
		var rows [][]string
		for _, item := range c.Objects {
			counts[item.Action]++
			reason := item.Reason
			if item.Command != "" {
				reason += "; run: " + item.Command
			}
			rows = append(rows, []string{"  " + verbs[item.Action], item.Kind + " " + item.Name, reason})
		}
		b.WriteString(table(rows))
		if c.Waiting != "" {
			b.WriteString("  waits: " + oneLine(c.Waiting) + "\n")
		}
		if c.Note != "" {
			partly = true
			b.WriteString("  note: " + oneLine(c.Note) + "\n")
		}
		if c.Error != "" {
			b.WriteString("  " + p.paint("error:", color.FgRed, color.Bold) + " " + oneLine(c.Error) + "\n")
		}
	}
	switch left := counts[cleanup.Drain] + counts[cleanup.Wait]; {
	case r.DryRun && counts[cleanup.Delete]+counts[cleanup.Drain] > 0:
		b.WriteString("nothing was changed; add --yes to do it\n")
	case left > 0:
		b.WriteString(plural(left, "object") + " left; run it again later, or add --wait\n")
	case r.Unfinished():
		b.WriteString("Argo CD is not ready; run it again later, or add --wait\n")
	case counts[cleanup.Keep] > 0:
		b.WriteString(plural(counts[cleanup.Keep], "object") + " kept, which only you can delete\n")
	case r.Broken() || partly:
		b.WriteString("not everything could be looked at\n")
	case r.Regions == nil:
		b.WriteString("the clusters in out/ are clean; for a cluster that has left git, add --region\n")
	default:
		b.WriteString("nothing is left to clean up\n")
	}
	return p.write(b.String())
}
