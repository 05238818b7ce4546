package gitref

import (
	"context"
	"strings"
)

// Ignores reports whether git ignores a path below dir, which need not exist. Outside a checkout it ignores nothing.
func Ignores(ctx context.Context, dir, path string) bool {
	_, err := git(ctx, dir, "", "-c", "core.fsmonitor=false", "check-ignore", "--quiet", "--", path)
	return err == nil
}

// Ignored lists what git ignores below dir. A folder that is ignored stands for all that it holds.
func Ignored(ctx context.Context, dir string) []string {
	listed, _ := git(ctx, dir, "", "-c", "core.fsmonitor=false",
		"ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return strings.FieldsFunc(string(listed), func(r rune) bool { return r == 0 })
}
