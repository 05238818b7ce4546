package report

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/fatih/color"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/layout"
)

func (p Printer) outcome(o *gen.Result, text func() string) error {
	if p.Format == JSON {
		fillOutcome(o)
		return p.json(o)
	}
	if o.Findings.HasErrors() {
		return p.Findings(o.Findings)
	}
	return p.write(p.findingLines(o.Findings) + text())
}

// Generated prints a short summary of what generate wrote.
func (p Printer) Generated(o *gen.Result) error {
	return p.outcome(o, func() string {
		var b strings.Builder
		paths := map[string][]string{}
		for _, d := range o.Drift {
			verb := map[gen.Status]string{
				gen.Changed: "updated", gen.Missing: "created", gen.Stale: "removed", gen.Stray: "stray",
			}[d.Status]
			if d.Edited {
				verb = "restored"
			}
			paths[verb] = append(paths[verb], oneLine(d.Path))
		}
		var counts []string
		for _, verb := range []string{"created", "updated", "restored", "removed"} {
			if n := len(paths[verb]); n > 0 {
				counts = append(counts, fmt.Sprintf("%d %s", n, verb))
			}
		}
		if len(counts) == 0 {
			counts = []string{"up to date"}
		}
		fmt.Fprintf(&b, "out/: %s, %s: %s\n",
			plural(o.Regions, "region"), plural(o.Files, "file"), strings.Join(counts, ", "))
		if edited := paths["restored"]; len(edited) > 0 {
			fmt.Fprintf(&b, "restored after an edit by hand: %s\n", abridge(edited, 5))
		}
		if stray := paths["stray"]; len(stray) > 0 {
			fmt.Fprintf(&b, "not generated, and left alone (check reports these): %s\n", abridge(stray, 5))
		}
		argo, settings := layout.FromRoot(layout.ArgoCD), layout.FromRoot(layout.ArgoCDSettings)
		if touches(o.Drift, argo) {
			// Client-side apply keeps a copy of each object in an annotation, and annotations are limited to 256 KiB.
			how := "-k"
			large := func(d gen.Drift) bool { return path.Dir(d.Path) == argo && len(d.New) > 256<<10 }
			if slices.ContainsFunc(o.Drift, large) {
				how = "--server-side -k"
			}
			fmt.Fprintf(&b, "%s changed: once it is pushed, run `kubectl apply %s %[1]s %[3]s`, "+
				"unless a root Application syncs it\n", argo, how, oneLine(o.OnArgoCD))
		}
		if touches(o.Drift, settings) {
			b.WriteString(settings + " changed: patch Argo CD with it; each file starts with its command\n")
		}
		return b.String()
	})
}

func touches(drift []gen.Drift, dir string) bool {
	return slices.ContainsFunc(drift, func(d gen.Drift) bool {
		return path.Dir(d.Path) == dir && d.Status != gen.Stray
	})
}

// mostDiffs is how many files check shows the lines of. The rest are only listed.
const mostDiffs = 20

// Checked prints each file that differs, with a diff from what is there to what generate would write.
func (p Printer) Checked(o *gen.Result) error {
	return p.outcome(o, func() string {
		if len(o.Drift) == 0 {
			return fmt.Sprintf("out/ is up to date: %s, %s\n", plural(o.Regions, "region"), plural(o.Files, "file"))
		}
		var b strings.Builder
		diffs := 0
		for _, d := range o.Drift {
			if p.Format == GitHub {
				b.WriteString(p.annotation(driftFinding(d)))
			} else {
				fmt.Fprintf(&b, "%s %s\n", p.paint(fmt.Sprintf("%-8s", d.Status), color.Bold), oneLine(d.Path))
			}
			if d.Status == gen.Changed && diffs < mostDiffs {
				diffs++
				b.WriteString(p.diff(d))
			}
		}
		advice := "run `fleetgen generate` and commit the result"
		if slices.ContainsFunc(o.Drift, func(d gen.Drift) bool { return d.Status == gen.Stray }) {
			advice += "; move stray files out of out/"
		}
		fmt.Fprintf(&b, "out/ has drifted in %s: %s\n", plural(len(o.Drift), "file"), advice)
		return b.String()
	})
}

func driftFinding(d gen.Drift) diag.Finding {
	f := diag.Finding{
		Rule: "drift", Severity: diag.Error, Pos: diag.Pos{File: d.Path},
		Message: fmt.Sprintf("%s is %s", d.Path, d.Status), Remedy: "run `fleetgen generate` and commit the result",
	}
	if d.Status == gen.Stray {
		f.Remedy = "fleetgen did not write it: move it out of out/"
	}
	return f
}

// diff puts a bar before each line, so that none of a file's text starts a line, where a CI runner would read it.
func (p Printer) diff(d gen.Drift) string {
	var b strings.Builder
	unified := udiff.Unified("", "", string(d.Old()), string(d.New))
	for i, line := range strings.Split(strings.TrimSuffix(unified, "\n"), "\n") {
		line = oneLine(line)
		switch {
		case i < 2: // the names, which have been printed
			continue
		case strings.HasPrefix(line, "+"):
			line = p.paint(line, color.FgGreen)
		case strings.HasPrefix(line, "-"):
			line = p.paint(line, color.FgRed)
		}
		b.WriteString("  | " + line + "\n")
	}
	return b.String()
}

// fillOutcome makes JSON print [] for each list that is empty.
func fillOutcome(o *gen.Result) { o.Findings, o.Drift = orEmpty(o.Findings), orEmpty(o.Drift) }
