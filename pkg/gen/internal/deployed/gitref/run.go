package gitref

import "context"

// Run runs any git command in dir, and returns its output without the space around it. An error has what git said.
func Run(ctx context.Context, dir string, args ...string) (string, error) {
	return line(ctx, dir, args...)
}
