package validate

import (
	"cmp"
	"regexp"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/source"
	"fleetgen/pkg/gen/internal/tree"
)

// blank matches what is left where a value was not given, as in "", "game:", "-config" or "<path:secret>".
var blank = regexp.MustCompile(`^$|^[-.:/@]|[-.:/@]$|[-.:/@]{2}\w*$|%!|<.*>|\$\{|\{\{`)

// variable matches what envsubst, or a tool like it, fills in.
var variable = regexp.MustCompile(`\$\{\w+(:?[-=][^}]*)?\}|\$[A-Z][A-Z0-9_]+`)

// allowForValues turns into warnings the errors that may only come from the way that a source was rendered here:
// a blank where a chart or a plugin would be given a value, a variable in a file that no Application syncs, and the
// values of a Secret that a chart may make up.
func allowForValues(findings diag.Findings, synced, rest []source.Source) {
	if !findings.HasErrors() {
		return
	}
	// blanks and zeros have, for each such field, the cause under which its findings are reported as one.
	blanks, zeros, secrets := map[field]string{}, map[field]string{}, map[field]bool{}
	for i, src := range slices.Concat(synced, rest) {
		mayBeTemplate := i >= len(synced) && src.Within != ""
		for _, o := range src.Objects {
			if src.Chart && o.Kind == "Secret" {
				secrets[field{file: o.Node.Pos.File, object: o.String()}] = true
			}
			note := func(in map[field]string, n *tree.Node, cause string) {
				in[field{n.Pos.File, o.String(), n.Path().String()}] = cause
			}
			o.Node.Walk(func(n *tree.Node) bool {
				switch {
				case src.Guessed && (n.Kind == tree.Null || n.Kind == tree.String && blank.MatchString(n.Text)):
					note(blanks, n, src.File)
				case src.Guessed && n.Text == "0":
					note(zeros, n, src.File)
				case mayBeTemplate && variable.MatchString(n.Text):
					note(blanks, n, "variable")
				}
				return src.Guessed || mayBeTemplate
			})
		}
	}
	// Arithmetic on a missing value gives 0. That is the likely reason for a 0 only in a chart with other blanks.
	incomplete := map[string]bool{}
	for _, f := range findings {
		if f.Severity == diag.Error {
			incomplete[blanks[field{f.File, f.Object, f.Path}]] = true
		}
	}
	for i := range findings {
		f := &findings[i]
		at := field{f.File, f.Object, f.Path}
		if cause := cmp.Or(blanks[at], zeros[at]); cause != "" && incomplete[cause] && f.Severity == diag.Error {
			f.Rule, f.Severity, f.Cause = source.NotChecked.ID, diag.Warning, cause
			f.Message = "a value seems to be left for the installation to give: " + f.Message
			f.Remedy = "render it with the real values, and pipe the result into fleetgen"
		} else if f.Rule == "plain-secret" && secrets[field{file: f.File, object: f.Object}] {
			f.Severity = diag.Warning
		}
	}
}

// field is what a finding and the value that it is about have in common.
type field struct{ file, object, path string }
