package retire

import (
	"context"
	"errors"
	"regexp"
	"strings"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/deployed/gitref"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

var ruleUncommitted = diag.Rule{
	ID: "uncommitted-lines", Severity: diag.Error,
	Purpose: "remove deletes no line that git could not bring back, unless none of what it removes was ever committed.",
	Remedy:  "commit the line, or move it to another file, and run this again",
}

// committedInput returns the files of regions/ at the last commit. Outside git, the sources count as committed.
func committedInput(ctx context.Context, p *gen.Project, sources []manifest.File) (map[string][]byte, error) {
	files := map[string][]byte{}
	if _, inGit := gitref.PathFromRoot(p.Root); !inGit {
		for _, source := range sources {
			files[source.Path] = source.Data
		}
		return files, nil
	}
	commit, err := gitref.Resolve(ctx, p.Root, "HEAD")
	if errors.Is(err, gitref.ErrNoCommit) {
		return files, nil
	} else if err != nil {
		return nil, err
	}
	return gitref.Read(ctx, p.Root, commit, gen.InputDir)
}

// stateLine matches the line that drain or remove writes.
var stateLine = regexp.MustCompile(`\bstate["']?: *["']?(draining|absent)\b`)

// checkNothingIsLost refuses edits that delete a line which was added since the last commit. What fleetgen's own
// commands write, the pins and a state, may go. So may a new file, if it is about something that was never deployed.
func (r *retirement) checkNothingIsLost(sources, edits []manifest.File) diag.Findings {
	edited := map[string][]byte{}
	for _, file := range edits {
		edited[file.Path] = file.Data
	}
	for _, source := range sources {
		after, isEdited := edited[source.Path]
		committed, isCommitted := r.committed[source.Path]
		if !isEdited || !isCommitted && !r.deployed {
			continue
		}
		kept := map[string]bool{"": true, "package regions": true}
		for _, line := range append(trimmedLines(committed), trimmedLines(after)...) {
			kept[line] = true
		}
		isPins := strings.HasPrefix(source.Path, gen.InputDir+"/images")
		for i, line := range trimmedLines(source.Data) {
			hasComment := strings.Contains(line, "#") || strings.Contains(line, "//")
			if !kept[line] && (hasComment || !isPins && !stateLine.MatchString(line)) {
				at := diag.Pos{File: source.Path, Line: i + 1, Column: 1}
				return diag.Findings{ruleUncommitted.At(at, "", "this line is not committed, and would be lost")}
			}
		}
	}
	return nil
}

func trimmedLines(data []byte) []string {
	var lines []string
	for line := range strings.Lines(string(tree.Text(data))) {
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}
