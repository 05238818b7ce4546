package ship

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/internal/deployed/gitref"
)

// trailer is the last line of each commit of ship's: "Fleetgen-Ship: PROJECT REVISION STEP".
// A later run reads these lines, to carry on where an earlier run ended.
const trailer = "Fleetgen-Ship"

// A step's name is the number of the wave that got the revision, or one of these.
const (
	stepPassed     = "passed"
	stepRolledBack = "rolled-back"
)

// step is one commit of ship's.
type step struct{ commit, revision, name string }

// wave returns the wave that the step promoted, if the step is a promotion.
func (s step) wave() (int, bool) {
	wave, err := strconv.Atoi(s.name)
	return wave, err == nil
}

// message writes the commit message of a step. Each line of the body stays one line.
func (r *run) message(step, subject string, body ...string) string {
	text := ""
	for _, line := range body {
		text += "- " + strings.Join(strings.Fields(line), " ") + "\n"
	}
	return fmt.Sprintf("%s\n\n%s\n%s: %s %s %s\n", subject, text, trailer, r.projectName, r.Revision, step)
}

// lastStep returns the project's newest step whose revision and name match a regular expression, or the zero step.
func (r *run) lastStep(ctx context.Context, pattern string) (step, error) {
	line, err := gitref.Run(ctx, r.branch.worktree, "log", "-1", "--no-show-signature", "--basic-regexp",
		"--format=%H %(trailers:key="+trailer+",valueonly)", "--grep=^"+trailer+": "+r.projectName+" "+pattern+"$")
	if words := strings.Fields(line); len(words) == 4 {
		return step{commit: words[0], revision: words[2], name: words[3]}, nil
	}
	return step{}, err
}
