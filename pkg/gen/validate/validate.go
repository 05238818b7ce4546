// Package validate checks manifests as the API server, Agones and Argo CD would, with no cluster.
package validate

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/appset"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/check/rulebooks"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/source"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

// Options say what to validate, and for which cluster.
type Options struct {
	// Dir is what relative paths start from, and where a project is looked for.
	Dir string
	// Paths are files, folders, kustomizations, or "-" for Stdin. None means the project's out/.
	Paths []string
	Stdin io.Reader
	// Limits bound the size of each file, and the evaluation of a project. Zero means the defaults.
	Limits gen.Limits
	// CRDs are files and folders of CustomResourceDefinitions.
	CRDs []string
	// Skip names kinds that are left unchecked.
	Skip []string
	// SkipUnknown leaves unchecked, with no finding, every custom kind for which there is no schema.
	SkipUnknown bool
	// Exclude holds patterns for the files and folders to pass over.
	Exclude []string
	// Platform describes the cluster. For a project, what it sets overrides each cluster's own facts.
	Platform manifest.Platform
	// Now decides whether a schedule has ended. Zero means the present.
	Now time.Time
}

// Result is the verdict on some manifests.
type Result struct {
	Findings diag.Findings `json:"findings"`
	Checked  Coverage      `json:"checked"`
}

// Coverage says what a validation looked at, so that nothing is left out unnoticed.
type Coverage struct {
	Files          int `json:"files"`
	Kustomizations int `json:"kustomizations"`
	Charts         int `json:"charts"`
	Objects        int `json:"objects"`
	// Applications counts those that were followed to their folders in the same repository.
	Applications int `json:"applications"`
	// Elsewhere counts the charts and the folders of other repositories that Applications sync.
	Elsewhere int `json:"elsewhere"`
	// PartlyExpanded counts the ApplicationSets with a generator that needs a cluster or the network.
	PartlyExpanded int `json:"partlyExpanded"`
	// PassedOver counts the files that hold nothing to check, by the reason.
	PassedOver map[string]int `json:"passedOver"`
	// Kinds counts the objects that were checked, and Skipped those that were not, by kind.
	Kinds   map[string]int `json:"kinds"`
	Skipped map[string]int `json:"skipped"`
}

// Run checks manifests as a cluster would, offline.
func Run(options Options) (*Result, error) {
	options.Limits = cmp.Or(options.Limits, gen.DefaultLimits())
	v := &run{
		Options: options, expansions: map[*manifest.Object]*appset.Expansion{},
		reading: source.Options{Dir: options.Dir, Stdin: options.Stdin, MaxBytes: options.Limits.InputMiB << 20},
		result: Result{Checked: Coverage{
			Kinds: map[string]int{}, Skipped: map[string]int{}, PassedOver: map[string]int{},
		}},
	}
	if err := v.readCRDs(); err != nil {
		return nil, err
	}
	apps, rest, err := v.readPaths()
	if err != nil {
		return nil, err
	}
	byProject := map[string][]source.Source{}
	for _, src := range rest {
		root := v.projectOf(src)
		byProject[root] = append(byProject[root], src)
	}
	unowned := byProject[""]
	delete(byProject, "")
	for _, root := range slices.Sorted(maps.Keys(byProject)) {
		if err := v.generated(root, byProject[root]); err != nil {
			return nil, err
		}
	}
	if len(apps)+len(unowned) > 0 {
		if err := v.plain(apps, unowned); err != nil {
			return nil, err
		}
	}
	if checked := v.result.Checked; checked.Objects+len(checked.Skipped) == 0 && !v.result.Findings.HasErrors() {
		v.report(source.Nothing(strings.Join(v.Paths, ", ")))
	}
	v.result.Findings = v.result.Findings.Fold()
	return &v.result, nil
}

func (v *run) readCRDs() error {
	in, err := source.Read(v.reading, v.CRDs...)
	if err != nil {
		return err
	}
	v.definitions, v.result.Findings = in.Objects(), in.Findings
	if len(v.CRDs) > 0 && len(in.Findings) == 0 && !slices.ContainsFunc(v.definitions, check.IsCRD) {
		return fmt.Errorf("there is no CustomResourceDefinition in %s", strings.Join(v.CRDs, ", "))
	}
	return nil
}

// readPaths returns the Applications that sync something from the same repository, and the sources that none syncs.
func (v *run) readPaths() (apps []*application, rest []source.Source, err error) {
	for _, pattern := range v.Exclude {
		if _, err := filepath.Match(pattern, ""); err != nil {
			return nil, nil, fmt.Errorf("--exclude %s: %w", pattern, err)
		}
	}
	v.reading.Exclude, v.reading.Everything, v.reading.Ignored = v.Exclude, true, map[string]bool{}
	v.reading.Kubernetes = v.Platform.Versions.Kubernetes
	if len(v.Paths) == 0 {
		if v.reading.Dir, err = rootWithOutput(v.Dir); err != nil {
			return nil, nil, err
		}
		v.Paths = []string{layout.Out}
	}
	reading := v.reading
	reading.Built = v.checkCluster
	in, err := source.Read(reading, v.Paths...)
	if err != nil {
		return nil, nil, err
	}
	if apps, rest, err = v.follow(in); err != nil {
		return nil, nil, err
	}
	all := source.Input{Sources: slices.Concat(syncedBy(apps), rest)}
	v.definitions = append(all.Objects(), v.definitions...)
	for _, src := range all.Sources {
		v.report(src.Findings...)
	}
	if in.Ignored > 0 {
		v.result.Checked.PassedOver[source.GitIgnored] = in.Ignored
	}
	return apps, rest, nil
}

// run is the state of one validation.
type run struct {
	Options
	reading source.Options
	// definitions may hold CRDs: those that were asked for, and those among the input.
	definitions []*manifest.Object
	// expansions has each ApplicationSet that was expanded with its repository at hand.
	expansions map[*manifest.Object]*appset.Expansion
	// outputs holds, by a project's root, a function that returns its *output.
	outputs sync.Map
	result  Result
}

func (v *run) report(findings ...diag.Finding) {
	v.result.Findings = append(v.result.Findings, findings...)
}

// findingAt returns a finding about a field of an object.
func findingAt(rule diag.Rule, o *manifest.Object, field tree.Path, message string) diag.Finding {
	pos, path := o.Locate(field)
	finding := rule.At(pos, path, message)
	finding.Object = o.String()
	return finding
}

// validator returns a Validator, and what is wrong with its CRDs. more may hold further CRDs.
func (v *run) validator(options check.Options, more []*manifest.Object) (*check.Validator, diag.Findings) {
	crds, findings := check.ParseCRDs(slices.Concat(more, v.definitions))
	options.Now, options.CRDs, options.Skip = v.Now, crds, slices.Concat(options.Skip, v.Skip)
	options.SkipUnknown = options.SkipUnknown || v.SkipUnknown
	return rulebooks.New(options), findings
}

// count adds sources to the coverage.
func (v *run) count(sources []source.Source, validator *check.Validator) {
	checked := &v.result.Checked
	for _, src := range sources {
		switch {
		case src.Kustomized:
			checked.Kustomizations++
		case src.PassedOver != "":
			checked.PassedOver[src.PassedOver]++
		case len(src.Objects) == 0:
		case src.Chart:
			checked.Charts++
		default:
			checked.Files++
		}
		for _, o := range src.Objects {
			if validator.Skips(o) {
				checked.Skipped[o.Kind]++
			} else {
				checked.Kinds[o.Kind]++
				checked.Objects++
			}
		}
	}
}

// checkGiven checks the flags that describe the cluster. agones is its version, unless a flag gives another.
func (v *run) checkGiven(agones string) error {
	for _, problem := range check.GivenPlatform(v.Platform, agones) {
		if !problem.Rule.Policy {
			return fmt.Errorf("%s: %s", problem.Message, problem.Remedy)
		}
		v.report(problem.Rule.At(diag.Pos{}, "", problem.Message).WithRemedy(problem.Remedy))
	}
	return nil
}
