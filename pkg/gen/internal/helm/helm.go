// Package helm renders a local chart by running `helm template` as Argo CD does, with no network and no plugin.
package helm

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/tree"
)

// ChartFile is the file that makes a folder a chart.
const ChartFile = "Chart.yaml"

// timeout is what Argo CD allows a tool by default.
const timeout = 90 * time.Second

// ErrNoHelm says that the helm program is not on PATH.
var ErrNoHelm = errors.New("helm is not installed")

// Error is a chart that Helm refuses to render.
type Error struct {
	Pos     diag.Pos
	Message string
	// Broken is true where a file cannot be parsed, so that no other values would help.
	Broken bool
}

func (e *Error) Error() string { return e.Pos.String() + ": " + e.Message }

// Chart is a chart's folder.
type Chart struct {
	// Dir is the folder's absolute path, and Name is the path by which positions name the folder.
	Dir, Name string
	// MaxBytes limits each file of values, and what Helm prints.
	MaxBytes int64
}

// Render returns the chart's documents, with positions in its templates. It also returns the dependencies that
// would have to be downloaded, and that the chart was rendered without. The files in settings are local paths.
func (c Chart) Render(settings argocd.ApplicationSourceHelm) (docs []*tree.Node, missing []*tree.Node, err error) {
	program, err := exec.LookPath("helm")
	if err != nil {
		return nil, nil, ErrNoHelm
	}
	scratch, err := os.MkdirTemp("", "fleetgen-helm-")
	if err != nil {
		return nil, nil, err
	}
	defer os.RemoveAll(scratch)
	dir, missing, err := c.complete(scratch)
	if err != nil {
		return nil, nil, err
	}
	args, err := c.arguments(settings, scratch)
	if err != nil {
		return nil, missing, err
	}
	if settings.SkipSchemaValidation || mayFetchSchemas(dir) {
		args = append(args, "--skip-schema-validation")
	}
	output, err := c.run(program, scratch, append(args, "--", settings.ReleaseName, dir))
	if err != nil {
		return nil, missing, err
	}
	docs, err = c.parse(output)
	return docs, missing, err
}

// unescapedComma matches what Argo CD escapes in a parameter's value.
var unescapedComma = regexp.MustCompile(`\\?,`)

// arguments copies each file into scratch, where helm runs. Helm would download a file whose name looks like a URL,
// and splits names at commas, so it never gets to see the user's own names.
func (c Chart) arguments(s argocd.ApplicationSourceHelm, scratch string) ([]string, error) {
	args := []string{"template", "--namespace=" + cmp.Or(s.Namespace, "default"), "--kube-version=" + s.KubeVersion}
	var errs []error
	addFile := func(flag string, data []byte, err error) {
		name := "input-" + strconv.Itoa(len(args))
		args, errs = append(args, flag+name), append(errs, err, os.WriteFile(filepath.Join(scratch, name), data, 0o600))
	}
	for _, file := range s.ValueFiles {
		data, err := c.readValues(file)
		addFile("--values=", data, err)
	}
	if s.ValuesObject != nil {
		s.Values = string(s.ValuesObject.JSON())
	}
	addFile("--values=", []byte(s.Values), nil)
	for _, p := range s.FileParameters {
		data, err := c.read(p.Path)
		if strings.ContainsAny(p.Name, "=,") { // Helm would take the rest of the name for another file.
			err = &Error{Pos: c.start(), Message: fmt.Sprintf("%q is not the name of a value", p.Name)}
		}
		addFile("--set-file="+p.Name+"=", data, err)
	}
	for _, p := range s.Parameters {
		flag := "--set="
		if p.ForceString {
			flag = "--set-string="
		}
		if isList := strings.HasPrefix(p.Value, "{") && strings.HasSuffix(p.Value, "}"); !isList {
			p.Value = unescapedComma.ReplaceAllString(p.Value, `\,`)
		}
		args = append(args, flag+p.Name+"="+p.Value)
	}
	if !s.SkipCrds {
		args = append(args, "--include-crds")
	}
	if s.SkipTests {
		args = append(args, "--skip-tests")
	}
	// Argo CD tells a chart what the cluster serves. The kinds that fleetgen knows stand in for that.
	if len(s.APIVersions) == 0 {
		for kind := range kubeschema.Kinds() {
			s.APIVersions = append(s.APIVersions, kind.APIVersion, kind.APIVersion+"/"+kind.Kind)
		}
	}
	versions := slices.Compact(slices.Sorted(slices.Values(s.APIVersions)))
	return append(args, "--api-versions="+strings.Join(versions, ",")), cmp.Or(errs...)
}

// readValues reports a syntax error itself, since Helm would name the copy.
func (c Chart) readValues(file string) ([]byte, error) {
	data, err := c.read(file)
	if err != nil {
		return nil, err
	}
	_, err = tree.ParseYAML(c.display(file), data)
	if syntax, ok := errors.AsType[*tree.SyntaxError](err); ok {
		return nil, &Error{Pos: syntax.Pos, Message: syntax.Message, Broken: true}
	}
	return data, nil
}

func (c Chart) read(file string) ([]byte, error) {
	if info, err := os.Stat(file); err == nil && (!info.Mode().IsRegular() || info.Size() > c.MaxBytes) {
		at := diag.Pos{File: c.display(file), Line: 1, Column: 1}
		return nil, &Error{Pos: at, Message: "this is no file, or is past --max-input"}
	}
	return os.ReadFile(file)
}

// display returns the path by which the user knows a file, given its absolute path.
func (c Chart) display(file string) string {
	if path, err := filepath.Rel(c.Dir, file); err == nil {
		file = filepath.Join(c.Name, path)
	}
	return filepath.ToSlash(file)
}

func (c Chart) start() diag.Pos {
	return diag.Pos{File: c.display(filepath.Join(c.Dir, ChartFile)), Line: 1, Column: 1}
}

// run gives helm an empty home, so that it has no plugin, repository or cluster.
func (c Chart) run(program, scratch string, args []string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool { return strings.HasPrefix(v, "HELM_") })
	for _, name := range []string{"HELM_PLUGINS", "HELM_CACHE_HOME", "HELM_CONFIG_HOME", "HELM_DATA_HOME", "KUBECONFIG"} {
		cmd.Env = append(cmd.Env, name+"="+filepath.Join(scratch, "none"))
	}
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr, cmd.WaitDelay = scratch, &stderr, time.Second
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("helm: %w", err)
	}
	output, _ := io.ReadAll(io.LimitReader(stdout, c.MaxBytes+1)) // Wait reports what went wrong
	if int64(len(output)) > c.MaxBytes {
		cancel()
	}
	switch err := cmd.Wait(); {
	case ctx.Err() != nil:
		message := fmt.Sprintf("helm ran for over %s, or printed more than --max-input", timeout)
		return nil, &Error{Pos: c.start(), Message: message}
	case err != nil:
		return nil, c.explain(cmp.Or(stderr.String(), err.Error()))
	}
	return output, nil
}

var templateAndLine = regexp.MustCompile(`([^\s(]+/templates/[^\s:)"]+)(?::(\d+))?`)

// explain points Helm's complaint at the template that it names.
func (c Chart) explain(stderr string) *Error {
	_, message, found := strings.Cut(stderr, "Error: ")
	if !found {
		message = stderr
	}
	message, _, _ = strings.Cut(message, "Use --debug")
	failure := &Error{Pos: c.start(), Message: "helm: " + strings.Join(strings.Fields(message), " ")}
	failure.Broken = strings.HasPrefix(message, "parse error") || strings.Contains(message, "cannot load ")
	if match := templateAndLine.FindStringSubmatch(message); match != nil {
		if file, lines := c.template(match[1]); lines != nil {
			line, _ := strconv.Atoi(match[2])
			failure.Pos.File, failure.Pos.Line = file, max(line, 1)
		}
	}
	return failure
}
