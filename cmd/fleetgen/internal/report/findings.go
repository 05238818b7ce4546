package report

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/fatih/color"

	"fleetgen/pkg/gen/diag"
)

// Findings prints findings as a command's whole result.
func (p Printer) Findings(findings diag.Findings) error {
	if p.Format == JSON {
		return p.json(struct {
			Findings diag.Findings `json:"findings"`
		}{orEmpty(findings)})
	}
	text := p.findingLines(findings)
	if len(findings) > 0 {
		text += tally(findings) + "\n"
	}
	return p.write(text)
}

// findingLines spells findings in any format but JSON.
func (p Printer) findingLines(findings diag.Findings) string {
	var b strings.Builder
	for _, f := range findings {
		if p.Format == GitHub {
			b.WriteString(p.annotation(f))
			continue
		}
		tint := color.FgYellow
		if f.Severity == diag.Error {
			tint = color.FgRed
		}
		if f.File != "" {
			b.WriteString(p.paint(oneLine(f.Pos.String())+":", color.Bold) + " ")
		}
		fmt.Fprintf(&b, "%s %s [%s]\n", p.paint(string(f.Severity)+":", tint, color.Bold), oneLine(f.Message), f.Rule)
		for _, line := range details(f) {
			b.WriteString("    " + line + "\n")
		}
	}
	return b.String()
}

func details(f diag.Finding) []string {
	var lines []string
	if f.Path != "" {
		lines = append(lines, "at:  "+oneLine(f.Path))
	}
	var where []string
	if f.Object != "" {
		where = append(where, oneLine(f.Object))
	}
	if len(f.Regions) > 0 {
		where = append(where, abridge(f.Regions, 5))
	}
	if len(where) > 0 {
		lines = append(lines, "in:  "+strings.Join(where, ", "))
	}
	if f.Remedy != "" {
		lines = append(lines, "fix: "+strings.ReplaceAll(f.Remedy, "\n", "\n         "))
	}
	return lines
}

func (p Printer) annotation(f diag.Finding) string {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := func(s string) string { return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data.Replace(s)) }
	var place string
	if file := f.File; file != "" {
		if !filepath.IsAbs(file) {
			file = path.Join(p.Root, filepath.ToSlash(file))
		}
		place = "file=" + property(file) + ","
	}
	if f.Line > 0 {
		place += fmt.Sprintf("line=%d,col=%d,", f.Line, f.Column)
	}
	body := strings.Join(append([]string{f.Message}, details(f)...), "\n")
	return fmt.Sprintf("::%s %stitle=%s::%s\n", f.Severity, place, property(f.Rule), data.Replace(body))
}

func tally(findings diag.Findings) string {
	return plural(findings.Count(diag.Error), "error") + ", " + plural(findings.Count(diag.Warning), "warning")
}
