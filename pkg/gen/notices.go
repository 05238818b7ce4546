package gen

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/overlay"
	"fleetgen/pkg/gen/internal/shell"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

var (
	ruleSyncWindow = diag.Rule{
		ID: "sync-window", Severity: diag.Warning,
		Purpose: "Whoever changes a region is told when a sync window will delay the change.",
		Remedy:  "wait, or sync by hand where the window has manualSync: true",
	}
	ruleHiddenEdit = diag.Rule{
		ID: "hidden-by-schedule", Severity: diag.Warning,
		Purpose: "Whoever changes an autoscaler is told when a running schedule hides the change.",
		Remedy:  "wait, edit the schedule too, or use `fleetgen scale`",
	}
)

// Notices says why a change will not take effect now. The change is the drift between this project's out/, whose
// inventories are given, and a new output. Every command that changes out/ reports these, and so does plan.
func (p *Project) Notices(old []manifest.Inventory, out *Output, drift []Drift, now time.Time) diag.Findings {
	if len(old) == 0 {
		return nil // nothing is deployed yet
	}
	changed, all := map[string]bool{}, false
	for _, d := range drift {
		if name := strings.TrimPrefix(d.Path, layout.Out+"/"); d.Status != Stray && !strings.HasPrefix(name, layout.ArgoCD) {
			changed[layout.RegionOf(name)], all = true, all || strings.HasPrefix(name, layout.Base+"/")
		}
	}
	regions := slices.DeleteFunc(slices.Clone(out.Model.Regions), func(r *model.Region) bool {
		return !all && !changed[r.Name]
	})
	return append(delays(out.Model, regions, now), p.hiddenEdits(old, out, regions, now)...)
}

// delays has one finding for all the regions that wait alike.
func delays(m *model.Project, regions []*model.Region, now time.Time) (findings diag.Findings) {
	var applications [][]string
	for _, region := range regions {
		until, delayed := region.SyncDelay(now)
		if !delayed {
			continue
		}
		message := "the sync windows never allow an automatic sync of this change"
		if !until.IsZero() {
			message = "a sync window delays this change until " + until.Format("Mon 2 Jan 15:04 MST")
		}
		f := region.Source.Get("syncWindows").Finding(ruleSyncWindow, message)
		f.Remedy = "to get past it, push and then run "
		if slices.ContainsFunc(region.SyncWindows, func(w model.SyncWindow) bool { return !w.ManualSync }) {
			f.Remedy = "to get past it, give each window manualSync: true, generate, push, run `kubectl apply -k " +
				layout.FromRoot(layout.ArgoCD) + " " + shell.OnArgoCD(m.ArgoCDContext()) + "` and then "
		}
		i := slices.IndexFunc(findings, func(other diag.Finding) bool {
			return other.Pos == f.Pos && other.Message == message
		})
		if i < 0 {
			i, findings, applications = len(findings), append(findings, f), append(applications, nil)
		}
		findings[i].Regions = append(findings[i].Regions, region.Name)
		for _, c := range region.Clusters {
			applications[i] = append(applications[i], c.Application)
		}
	}
	for i, names := range applications {
		findings[i].Remedy += "`argocd app sync " + shell.Command(names...) + "`"
	}
	return findings
}

// hiddenEdits builds a cluster's old folder only if an autoscaler there has changed while a schedule of it is running.
func (p *Project) hiddenEdits(
	old []manifest.Inventory, out *Output, regions []*model.Region, now time.Time,
) (findings diag.Findings) {
	unchanged := map[manifest.Workload]bool{}
	for _, w := range manifest.WorkloadsOf(old) {
		unchanged[w] = true
	}
	edited := map[[3]string]bool{}
	for _, w := range manifest.WorkloadsOf(out.Inventories) {
		if w.Schedules != "" && !unchanged[w] {
			edited[[3]string{w.Region, w.Cluster, w.Name}] = true
		}
	}
	for _, region := range regions {
		for _, c := range region.Clusters {
			var objects []*manifest.Object
			for _, f := range c.Fleets {
				if !edited[[3]string{region.Name, c.Name, f.Name}] {
					continue
				}
				running, _ := f.Sizings().At(now)
				if running.Schedule == nil {
					continue
				}
				if objects == nil { // a folder that does not build has no autoscaler to compare with
					objects, _ = overlay.Build(os.DirFS(filepath.Join(p.Root, layout.Out)), layout.ClusterDir(region.Name, c.Name))
				}
				if hides(sizingsIn(objects, f.Name), f.Sizings(), now) {
					findings = append(findings, hiddenEdit(f, running, region.Name))
				}
			}
		}
	}
	return findings.Fold()
}

func sizingsIn(objects []*manifest.Object, fleet string) agones.Sizings {
	for _, o := range objects {
		if o.Kind == "FleetAutoscaler" && o.Node.Str("spec", "fleetName") == fleet {
			var autoscaler agones.FleetAutoscaler
			tree.Decode(o.Node, &autoscaler) // it was checked when it was written
			return (&agones.Fleet{}).Sizings(&autoscaler.Spec.Policy)
		}
	}
	return nil
}

// hides reports whether a number has changed in a policy that would apply now but for an earlier one, while the number
// in force has stayed as it was.
func hides(before, after agones.Sizings, now time.Time) bool {
	numbers := func(s agones.Sizing) [3]string {
		return [3]string{s.Buffer.String(), fmt.Sprint(s.Min), fmt.Sprint(s.Max)}
	}
	was, _ := before.At(now)
	running, _ := after.At(now)
	for _, s := range after {
		i := slices.IndexFunc(before, func(old agones.Sizing) bool {
			return cmp.Or(old.ID, model.FallbackID) == cmp.Or(s.ID, model.FallbackID)
		})
		if _, active := (agones.Sizings{s}).At(now); i < 0 || !active || strings.HasPrefix(s.ID, model.ScalePrefix) {
			continue
		}
		for field, value := range numbers(s) {
			inForce := numbers(running)[field]
			if value != numbers(before[i])[field] && value != inForce && inForce == numbers(was)[field] {
				return true
			}
		}
	}
	return false
}

func hiddenEdit(f *model.Fleet, running agones.Sizing, region string) diag.Finding {
	what, at := "the schedule "+cmp.Or(running.ID, "of its chain"), tree.Path{"schedules", running.ID}
	if strings.HasPrefix(running.ID, model.ScalePrefix) {
		what = "a `fleetgen scale --for`"
	}
	source, _ := f.Autoscaler.Source.Nearest(at)
	finding := source.Finding(ruleHiddenEdit,
		what+" is running, and hides this change to the size of "+f.Key+" until it ends")
	finding.Regions = []string{region}
	return finding.WithRemedy("to change the size now, run `fleetgen scale " + f.Key + "` with --region and the numbers")
}
