package importer

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/source"
	"fleetgen/pkg/gen/internal/tree"
)

// Helm is how a chart among the paths is installed. It adds to what the chart's Application says, if one is given.
type Helm struct {
	Release string
	// Values are files, and Set holds NAME=VALUE pairs, as for helm.
	Values, Set []string
}

// renderChart adds to the input the objects of its chart, if it has one. It stops where the result depends on a
// guess, because a wrong guess would replace every server.
func (o *Options) renderChart(reading source.Options, in *source.Input) error {
	switch {
	case len(in.Charts) == 0 && (o.Helm.Release != "" || len(o.Helm.Values)+len(o.Helm.Set) > 0):
		return errors.New("--release, --values and --set are for a Helm chart, and none of the paths is one")
	case len(in.Charts) == 0:
		return nil
	case len(in.Charts) > 1:
		return fmt.Errorf("%s and %s are both charts: name one", in.Charts[0].Path, in.Charts[1].Path)
	}
	dir := in.Charts[0].Path
	settings, err := o.chartSettings(reading, dir, in.Objects())
	if err != nil {
		return err
	}
	reading.Kubernetes = o.Platform.Versions.Kubernetes
	rendered, err := source.Render(reading, dir, settings, false)
	if err != nil {
		return err
	}
	// The chart is rendered again as it is, and then with a made-up value for each setting that nobody gave.
	renamed, moved := settings, settings
	renamed.ReleaseName, moved.Namespace = cmp.Or(settings.ReleaseName, "other"), cmp.Or(settings.Namespace, "other")
	for _, again := range []struct {
		settings argocd.ApplicationSourceHelm
		refusal  string
	}{
		{settings, "the chart gives %s a random value, or the time: import what `kubectl get -o yaml` prints"},
		{renamed, "the chart's %s uses the release's name: give that with --release, or name its Application's file"},
		{moved, "the chart's %s uses the release's namespace: give that with --namespace"},
	} {
		other, err := source.Render(reading, dir, again.settings, false)
		if err != nil {
			return err
		}
		if changed := firstChanged(rendered.Objects, other.Objects); changed != nil {
			return fmt.Errorf(again.refusal, changed)
		}
	}
	in.Sources, in.Findings = append(in.Sources, rendered), append(in.Findings, rendered.Findings...)
	return nil
}

// firstChanged returns an object that the other rendering lacks, or nil. It passes over Secrets, whose values are not
// imported, and hooks, which are made anew for each sync.
func firstChanged(objects, others []*manifest.Object) *manifest.Object {
	for _, o := range objects {
		same := func(other *manifest.Object) bool { return tree.Equal(o.Node, other.Node) }
		if o.Kind != "Secret" && o.Annotation("helm.sh/hook") == "" && !slices.ContainsFunc(others, same) {
			return o
		}
	}
	return nil
}

func (o *Options) chartSettings(
	reading source.Options, dir string, objects []*manifest.Object,
) (settings argocd.ApplicationSourceHelm, err error) {
	folders := o.applicationsOf(reading.Abs(dir), objects)
	switch variants := source.Variants(reading, dir); {
	case len(folders) > 1:
		return settings, fmt.Errorf("the Applications %s and %s may both sync the chart: give only this region's",
			folders[0].Application.Name, folders[1].Application.Name)
	case len(folders) == 1:
		var unavailable []source.Unavailable
		settings, unavailable = folders[0].Helm()
		for _, file := range unavailable {
			if !file.Elsewhere || len(o.Helm.Values) == 0 {
				return settings, fmt.Errorf("the Application's values cannot be read, since %s: "+
					"import what `argocd app manifests` prints", file.Message)
			}
		}
		o.ChartRendered = true
	case len(o.Helm.Values) == 0 && len(variants) > 0 && len(variants[0].ValueFiles) > 0:
		return settings, fmt.Errorf("the chart has more files of values, such as %s: name this region's with --values, "+
			"or its values.yaml if the defaults are what runs", filepath.Base(variants[0].ValueFiles[0]))
	}
	settings.ReleaseName = cmp.Or(o.Helm.Release, settings.ReleaseName)
	settings.Namespace = cmp.Or(settings.Namespace, o.Namespace)
	for _, file := range o.Helm.Values {
		settings.ValueFiles = append(settings.ValueFiles, reading.Abs(file))
	}
	for _, pair := range o.Helm.Set {
		name, value, paired := strings.Cut(pair, "=")
		if _, afterComma, _ := strings.Cut(value, ","); !paired || strings.Contains(afterComma, "=") {
			return settings, fmt.Errorf("--set %s: write one NAME=VALUE for each --set", pair)
		}
		settings.Parameters = append(settings.Parameters, argocd.HelmParameter{Name: name, Value: value})
	}
	return settings, nil
}

// applicationsOf returns the Applications that may sync the chart in dir to this region.
// Each test narrows them down only if there are several, and if some pass it.
func (o *Options) applicationsOf(dir string, objects []*manifest.Object) (folders []source.SyncedFolder) {
	rootOf := func(s argocd.ApplicationSource) (string, bool) {
		return strings.CutSuffix(dir, string(filepath.Separator)+filepath.Clean(cmp.Or(s.Chart, s.Path)))
	}
	for _, object := range objects {
		app := &argocd.Application{}
		if object.APIVersion != argocd.Version || object.Kind != "Application" || len(tree.Decode(object.Node, app)) > 0 {
			continue
		}
		for _, s := range source.Of(&app.Spec) {
			root, _ := rootOf(s)
			if s.Path != "" || s.Chart != "" {
				folders = append(folders, source.SyncedFolder{Application: app, Source: s, Dir: dir,
					Root: func(url string) string {
						if url != s.RepoURL {
							return ""
						}
						return root
					}})
			}
		}
	}
	for _, unlike := range []func(source.SyncedFolder) bool{
		func(f source.SyncedFolder) bool { _, found := rootOf(f.Source); return !found },
		func(f source.SyncedFolder) bool {
			return manifest.CanonicalServer(f.Application.Spec.Destination.Server) != manifest.CanonicalServer(o.Server)
		},
		func(f source.SyncedFolder) bool { return f.Application.Spec.Destination.Namespace != o.Namespace },
	} {
		if like := slices.DeleteFunc(slices.Clone(folders), unlike); len(like) > 0 {
			folders = like
		}
	}
	return folders
}
