package validate

import (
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
	type field struct{ file, object, path string }
	blanks, secrets := map[field]string{}, map[field]bool{}
	for i, src := range slices.Concat(synced, rest) {
		mayBeTemplate := i >= len(synced) && src.Within != ""
		for _, o := range src.Objects {
			if src.Chart && o.Kind == "Secret" {
				secrets[field{file: o.Node.Pos.File, object: o.String()}] = true
			}
			o.Node.Walk(func(n *tree.Node) bool {
				if src.Guessed && (n.Kind == tree.Null || n.Kind == tree.String && blank.MatchString(n.Text)) {
					blanks[field{n.Pos.File, o.String(), n.Path().String()}] = src.File
				} else if mayBeTemplate && variable.MatchString(n.Text) {
					blanks[field{n.Pos.File, o.String(), n.Path().String()}] = "variable"
				}
				return src.Guessed || mayBeTemplate
			})
		}
	}
	for i := range findings {
		f := &findings[i]
		if cause := blanks[field{f.File, f.Object, f.Path}]; cause != "" && f.Severity == diag.Error {
			f.Rule, f.Severity, f.Cause = source.NotChecked.ID, diag.Warning, cause
			f.Message = "a value seems to be left for the installation to give: " + f.Message
			f.Remedy = "render it with the real values, and pipe the result into fleetgen"
		} else if f.Rule == "plain-secret" && secrets[field{file: f.File, object: f.Object}] {
			f.Severity = diag.Warning
		}
	}
}
