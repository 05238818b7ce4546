package source

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"k8s.io/apimachinery/pkg/util/sets"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/helm"
	"fleetgen/pkg/gen/internal/manifest"
)

// UnnamedRelease is the name that Helm gives a release that has none.
const UnnamedRelease = "release-name"

func (o Options) chart(dir string) helm.Chart {
	return helm.Chart{Dir: o.Abs(dir), Name: dir, MaxBytes: o.MaxBytes}
}

// Render renders the chart in a folder. The paths of the files in settings are absolute.
// guessed says that the chart may really be installed with more values than these.
func Render(options Options, dir string, settings argocd.ApplicationSourceHelm, guessed bool) (Source, error) {
	settings.ReleaseName = cmp.Or(settings.ReleaseName, UnnamedRelease)
	settings.KubeVersion = cmp.Or(settings.KubeVersion, options.Kubernetes, manifest.DefaultKubernetesVersion)
	file := filepath.Join(dir, helm.ChartFile)
	source := Source{Path: dir, Chart: true, Guessed: guessed, File: options.Abs(file), Uses: settings.ValueFiles}
	docs, missing, err := options.chart(dir).Render(settings)
	for _, dependency := range missing {
		message := fmt.Sprintf("the chart %q would have to be downloaded", dependency.Str("name"))
		source.Findings = append(source.Findings,
			options.unbuilt(dependency.Pos, "remote chart", message).WithRemedy("run helm dependency build first"))
	}
	failure, failed := errors.AsType[*helm.Error](err)
	switch {
	case errors.Is(err, helm.ErrNoHelm):
		finding := options.unbuilt(startOf(file), "helm", "this is a Helm chart, and helm is not installed")
		finding.Severity = diag.Error // The chart is the user's own, and nothing but a program is lacking.
		source.Findings = diag.Findings{finding.WithRemedy("put helm on PATH, or leave the charts out with --exclude")}
	case failed && (guessed || len(missing) > 0) && !failure.Broken:
		finding := options.unbuilt(failure.Pos, failure.Pos.String(), failure.Message)
		source.Findings = append(source.Findings, finding.WithRemedy(guessedRemedy))
	case failed:
		source.Findings = append(source.Findings, ruleChart.At(failure.Pos, "", failure.Message))
	case err != nil:
		return source, err
	}
	for _, doc := range docs {
		source.Objects = appendObjects(source.Objects, doc)
	}
	return source, nil
}

const guessedRemedy = "if the chart is installed with more than is here, pipe what helm template prints into fleetgen"

// Variants returns the settings with which to render a chart that no Application syncs: once with each file of
// values that it has besides values.yaml, or else once with its defaults. A library has none.
func Variants(options Options, dir string) []argocd.ApplicationSourceHelm {
	if options.chart(dir).IsLibrary() {
		return nil
	}
	var variants []argocd.ApplicationSourceHelm
	// Helm reports a folder that cannot be read.
	_ = fs.WalkDir(os.DirFS(options.Abs(dir)), ".", func(name string, entry fs.DirEntry, _ error) error {
		file := filepath.Join(dir, name)
		top, _, _ := strings.Cut(name, "/")
		named := strings.Contains(name, "values") || slices.Contains([]string{"ci", "env", "envs", "environments"}, top)
		switch {
		case name == "." || entry == nil:
		case entry.IsDir() && (isPartOfChart(name) || entry.Name()[0] == '.' || isChart(options.Abs(file))):
			return fs.SkipDir
		case named && !isPartOfChart(name) && strings.HasPrefix(path.Ext(name), ".y") && !options.excludes(file):
			if read, err := options.read(listed{path: file}); err == nil && read.PassedOver == NotManifests {
				variants = append(variants, argocd.ApplicationSourceHelm{ValueFiles: []string{options.Abs(file)}})
			}
		}
		return nil
	})
	if len(variants) == 0 {
		return []argocd.ApplicationSourceHelm{{}}
	}
	return variants
}

// Fitting returns settings for each of some files that is named like values, and whose keys are mostly the chart's.
func Fitting(options Options, dir string, files []string) (variants []argocd.ApplicationSourceHelm) {
	known := sets.New(options.firstDocument(filepath.Join(dir, "values.yaml")).Keys()...)
	for _, file := range files {
		if !strings.Contains(filepath.Base(file), "values") {
			continue
		}
		if keys := sets.New(options.firstDocument(file).Keys()...); 2*keys.Intersection(known).Len() > keys.Len() {
			variants = append(variants, argocd.ApplicationSourceHelm{ValueFiles: []string{file}})
		}
	}
	return variants
}

var fleetKind = regexp.MustCompile(`(?m)^kind: *"?Fleet"?\s*$`)

// FleetTemplates returns where a chart's templates spell out a Fleet.
func FleetTemplates(options Options, dir string) (places []diag.Pos) {
	names, _ := doublestar.Glob(os.DirFS(options.Abs(dir)), "templates/**/[!_]*.y*ml", doublestar.WithNoFollow())
	for _, name := range names {
		file := filepath.Join(dir, name)
		if !isRegular(options.Abs(file)) {
			continue
		}
		data, _ := options.content(file) // Helm reports a template that cannot be read.
		if at := fleetKind.FindIndex(data); at != nil {
			place := startOf(file)
			place.Line += bytes.Count(data[:at[0]], []byte("\n"))
			places = append(places, place)
		}
	}
	return places
}

// isPartOfChart reports whether Helm itself reads an entry of a chart's folder.
func isPartOfChart(name string) bool {
	return slices.Contains([]string{
		"templates", "charts", "crds", "values.yaml", "values.schema.json", "requirements.yaml", helm.ChartFile,
	}, name)
}

func isChart(dir string) bool { return isRegular(filepath.Join(dir, helm.ChartFile)) }
