// Package validate checks manifests as the API server, Agones and Argo CD would, with no cluster.
package validate

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/outdir"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/source"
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

// Run checks manifests as a cluster would, offline.
func Run(options Options) (*Result, error) {
	options.Limits = cmp.Or(options.Limits, gen.DefaultLimits())
	reading := source.Options{Dir: options.Dir, Stdin: options.Stdin, MaxBytes: options.Limits.InputMiB << 20}
	definitions, err := source.Read(reading, options.CRDs...)
	if err != nil {
		return nil, err
	}
	if len(options.CRDs) > 0 && len(definitions.Findings) == 0 && !slices.ContainsFunc(definitions.Objects(), check.IsCRD) {
		return nil, fmt.Errorf("there is no CustomResourceDefinition in %s", strings.Join(options.CRDs, ", "))
	}
	if len(options.Paths) == 0 {
		if reading.Dir, err = rootWithOutput(options.Dir); err != nil {
			return nil, err
		}
		options.Paths = []string{outdir.Name}
	}
	in, err := source.Read(reading, options.Paths...)
	if err != nil {
		return nil, err
	}
	v := &run{Options: options, reading: reading, definitions: append(in.Objects(), definitions.Objects()...)}
	v.result.Findings = slices.Concat(in.Findings, definitions.Findings)
	v.result.Checked = Coverage{Kinds: map[string]int{}, Skipped: map[string]int{}}
	byProject := map[string][]source.Source{}
	for _, src := range in.Sources {
		root := v.projectOf(src)
		byProject[root] = append(byProject[root], src)
	}
	for _, root := range slices.Sorted(maps.Keys(byProject)) {
		if root == "" {
			err = v.plain(byProject[root])
		} else {
			err = v.generated(root, byProject[root])
		}
		if err != nil {
			return nil, err
		}
	}
	if len(in.Objects()) == 0 && len(v.result.Findings) == 0 {
		v.result.Findings = diag.Findings{source.NotChecked.At(diag.Pos{}, "", "there are no objects in "+strings.Join(options.Paths, ", "))}
	}
	v.result.Findings = v.result.Findings.Fold()
	return &v.result, nil
}

// run is the state of one validation.
type run struct {
	Options
	reading source.Options
	// definitions may hold CRDs: those that were asked for, and those among the input.
	definitions []*manifest.Object
	result      Result
}

// validator returns a Validator for some sources, and counts them.
func (v *run) validator(sources []source.Source, options check.Options, definitions []*manifest.Object) *check.Validator {
	crds, findings := check.ParseCRDs(slices.Concat(definitions, v.definitions))
	v.result.Findings = append(v.result.Findings, findings...)
	options.Now, options.CRDs, options.Skip = v.Now, crds, slices.Concat(options.Skip, v.Skip)
	validator, checked := check.New(options), &v.result.Checked
	for _, src := range sources {
		if src.Kustomized {
			checked.Kustomizations++
		} else if len(src.Objects) > 0 {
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
	return validator
}

// checkGiven judges the facts that the user gave, on a cluster that otherwise runs some version of Agones.
func (v *run) checkGiven(agones string) error {
	for _, problem := range check.GivenPlatform(v.Platform, agones) {
		if !problem.Rule.Policy {
			return fmt.Errorf("%s: %s", problem.Message, problem.Remedy)
		}
		v.result.Findings = append(v.result.Findings, problem.Rule.At(diag.Pos{}, "", problem.Message))
	}
	return nil
}

// plain checks manifests that are no project's output.
func (v *run) plain(sources []source.Source) error {
	if err := v.checkGiven(manifest.DefaultAgonesVersion); err != nil {
		return err
	}
	validator, sets := v.validator(sources, check.Options{}, nil), appliedTogether(sources)
	findings := make([]diag.Findings, len(sets))
	parallel.Each(len(sets), func(i int) { findings[i] = validator.Check(check.Set{Objects: sets[i], Platform: v.Platform}) })
	v.result.Findings = append(v.result.Findings, slices.Concat(findings...)...)
	return nil
}
