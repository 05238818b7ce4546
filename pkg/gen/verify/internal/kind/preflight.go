package kind

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"time"

	"fleetgen/pkg/gen/internal/manifest"
)

const answerTimeout = 15 * time.Second

// Tools is what the preflight learnt about the programs on PATH.
type Tools struct{ helmMajor int }

// DockerAnswers returns nil if there is a Docker engine to talk to.
func DockerAnswers(ctx context.Context) error {
	if _, err := ask(ctx, "docker", "info", "--format", "{{.ServerVersion}}"); err != nil {
		return fmt.Errorf("no Docker engine answers: %w", err)
	}
	return nil
}

// Preflight names everything that is missing for the platforms and local images, and starts nothing.
func Preflight(ctx context.Context, platforms []manifest.Platform, images []string) (Tools, error) {
	errs := []error{DockerAnswers(ctx)}
	if errs[0] == nil {
		for _, image := range images {
			if _, err := ask(ctx, "docker", "image", "inspect", "--format", "{{.Id}}", image); err != nil {
				errs = append(errs, fmt.Errorf("--load %s: Docker has no such image", image))
			}
		}
	}

	var tools Tools
	errs = append(errs, scanVersion(ctx, "v%d.", []any{&tools.helmMajor}, "helm", "version", "--short"))
	var major, minor int
	kindErr := scanVersion(ctx, "kind v%d.%d", []any{&major, &minor}, "kind", "version")
	errs = append(errs, kindErr)
	for _, platform := range platforms {
		version := platform.Versions.Kubernetes
		if node, ok := nodeFor(version); !ok {
			errs = append(errs, fmt.Errorf("no node image is pinned for Kubernetes %s", version))
		} else if kindErr == nil && major == 0 && minor < node.kind {
			errs = append(errs,
				fmt.Errorf("kind 0.%d is too old for Kubernetes %s, which needs kind 0.%d or later", minor, version, node.kind))
		}
	}
	return tools, errors.Join(errs...)
}

func scanVersion(ctx context.Context, format string, into []any, program string, args ...string) error {
	out, err := ask(ctx, program, args...)
	if err != nil {
		return err
	}
	if _, err := fmt.Sscanf(out, format, into...); err != nil {
		return fmt.Errorf("cannot read the version of %s from %q", program, out)
	}
	return nil
}

// ask runs a quick command and returns its standard output.
func ask(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, answerTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return "", fmt.Errorf("%s is not on PATH", program)
	}
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return "", fmt.Errorf("%s %s: %w: %s", program, args[0], err, complaint(failed.Stderr))
	}
	return strings.TrimSpace(string(out)), err
}

// complaint picks the line of a program's output that says what went wrong: the first error, or else the last line.
func complaint(output []byte) string {
	last := ""
	for line := range strings.Lines(strings.TrimSpace(string(output))) {
		if last = strings.TrimSpace(line); strings.HasPrefix(strings.ToLower(last), "error") {
			break
		}
	}
	return last
}
