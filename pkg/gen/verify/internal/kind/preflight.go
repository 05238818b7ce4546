package kind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/distribution/reference"

	"fleetgen/pkg/gen/internal/manifest"
)

const answerTimeout = 15 * time.Second

// Tools is what the preflight learnt about the programs on PATH, and where the node image and the chart come from.
type Tools struct {
	helmMajor int
	// nodeImage is empty for the pinned one. chart is an absolute path or a URL.
	nodeImage, chart string
}

// ChartIsFixed reports whether the chart is one folder or archive, so that helm cannot choose its version.
func (t Tools) ChartIsFixed() bool {
	return filepath.IsAbs(t.chart) || strings.HasSuffix(t.chart, ".tgz")
}

// DockerAnswers returns nil if there is a Docker engine to talk to.
func DockerAnswers(ctx context.Context) error {
	if _, err := ask(ctx, "docker", "info", "--format", "{{.ServerVersion}}"); err != nil {
		return fmt.Errorf("no Docker engine answers: %w", err)
	}
	return nil
}

// Preflight names everything that is missing for the platforms and local images, and starts nothing.
// The node image and the chart are the user's, or empty.
func Preflight(
	ctx context.Context, platforms []manifest.Platform, images []string, nodeImage, chart string,
) (Tools, error) {
	errs := []error{DockerAnswers(ctx)}
	if errs[0] == nil {
		for _, image := range images {
			if _, err := ask(ctx, "docker", "image", "inspect", "--format", "{{.Id}}", image); err != nil {
				errs = append(errs, fmt.Errorf("--load %s: Docker has no such image", image))
			}
		}
	}

	tools := Tools{nodeImage: nodeImage, chart: cmp.Or(chart, chartRepo)}
	if !strings.Contains(tools.chart, "://") {
		tools.chart, _ = filepath.Abs(chart) // helm runs in another folder
		if _, err := os.Stat(tools.chart); err != nil {
			errs = append(errs, fmt.Errorf("--chart is neither a URL nor a path: %w", err))
		}
	}
	errs = append(errs, scanVersion(ctx, "v%d.", []any{&tools.helmMajor}, "helm", "version", "--short"))
	var major, minor int
	kindErr := scanVersion(ctx, "kind v%d.%d", []any{&major, &minor}, "kind", "version")
	errs = append(errs, kindErr)
	if nodeImage != "" {
		if _, err := reference.ParseNormalizedNamed(nodeImage); err != nil {
			errs = append(errs, fmt.Errorf("--node-image %s: not an image name", nodeImage))
		}
		return tools, errors.Join(errs...)
	}
	for _, platform := range platforms {
		version := platform.Versions.Kubernetes
		if node, ok := nodeFor(version); !ok {
			errs = append(errs, fmt.Errorf("no node image is pinned for Kubernetes %s: pass --node-image", version))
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

// quotedCommand is a command line in one of kind's errors, which can be hundreds of characters long.
var quotedCommand = regexp.MustCompile(`command "(\S+ \S+) .*" failed`)

// complaint picks what went wrong from a program's output: the first error, or else the last line. Where a command
// that kind ran has failed, kind gives the reason further down, under "Command Output:".
func complaint(output []byte) string {
	own, ofCommand, _ := strings.Cut(string(output), "Command Output:")
	ofCommand, _, _ = strings.Cut(ofCommand, "Stack Trace:")
	line := quotedCommand.ReplaceAllString(errorLine(own), "$1 failed")
	if reason := errorLine(ofCommand); reason != "" {
		return line + ": " + reason
	}
	return line
}

// errorLine returns the first line that begins an error of kind, helm, kubeadm or docker, or else the last line.
func errorLine(text string) (last string) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		last = strings.TrimSpace(line)
		if lower := strings.ToLower(last); strings.HasPrefix(lower, "error") || strings.HasPrefix(lower, "docker: ") {
			break
		}
	}
	return last
}
