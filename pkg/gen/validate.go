package gen

import (
	"fmt"
	"io"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/validate"
	"fleetgen/pkg/gen/manifest"
)

// ValidateOptions say what to validate, and for which cluster.
type ValidateOptions struct {
	// Dir is what relative paths start from, and where a project is looked for.
	Dir string
	// Paths are files, folders, kustomizations, or "-" for Stdin. None means the project's out/.
	Paths []string
	Stdin io.Reader
	// MaxBytes limits each file. Zero means DefaultMaxManifestBytes.
	MaxBytes int64
	// CRDs are files and folders of CustomResourceDefinitions.
	CRDs []string
	// Skip names kinds that are left unchecked.
	Skip []string
	// Platform describes the cluster. For a project, what it sets overrides each cluster's own facts.
	Platform manifest.Platform
	// Now decides whether a schedule has ended. Zero means the present.
	Now time.Time
}

// Validation is the verdict on some manifests.
type Validation struct {
	Findings diag.Findings
	Checked  diag.Coverage
}

// Validate checks manifests as a cluster would, offline.
func Validate(options ValidateOptions) (*Validation, error) {
	var findings diag.Findings
	for _, problem := range validate.CheckPlatform(options.Platform) {
		if !problem.Rule.Policy {
			return nil, fmt.Errorf("%s: %s", problem.Message, problem.Remedy)
		}
		findings = append(findings, problem.Rule.At(diag.Pos{}, "", problem.Message))
	}
	reading := inputOptions{Dir: options.Dir, Stdin: options.Stdin, MaxBytes: options.MaxBytes}
	in, err := readInput(reading, options.Paths...)
	if err != nil {
		return nil, err
	}
	definitions, err := readInput(reading, options.CRDs...)
	if err != nil {
		return nil, err
	}
	crds, crdFindings := validate.ParseCRDs(append(in.Objects(), definitions.Objects()...))
	validator := validate.New(validate.Options{Now: options.Now, CRDs: crds, Skip: options.Skip})
	var sets []validate.Set
	for _, objects := range appliedTogether(in.Sources) {
		sets = append(sets, validate.Set{Objects: objects, Platform: options.Platform})
	}
	findings = slices.Concat(findings, in.Findings, definitions.Findings, crdFindings, slices.Concat(checkAll(validator, sets)...))
	return &Validation{Findings: findings.Fold(), Checked: coverage(in, validator)}, nil
}

// appliedTogether groups objects into what one cluster would get. Each kustomization stands alone.
// Plain files go together, unless two folders define the same object: then the
// folders are taken for different clusters, and each stands alone.
func appliedTogether(sources []inputSource) [][]*manifest.Object {
	var kustomized, folders [][]*manifest.Object
	index, definedIn, apart := map[string]int{}, map[manifest.ID]string{}, false
	for _, source := range sources {
		if source.Kustomized {
			kustomized = append(kustomized, source.Objects)
			continue
		}
		dir := filepath.Dir(source.Path)
		if _, ok := index[dir]; !ok {
			index[dir], folders = len(folders), append(folders, nil)
		}
		folders[index[dir]] = append(folders[index[dir]], source.Objects...)
		for _, o := range source.Objects {
			other, defined := definedIn[o.ID()]
			definedIn[o.ID()], apart = dir, apart || defined && other != dir && o.Name != ""
		}
	}
	if apart {
		return append(kustomized, folders...)
	}
	return append(kustomized, slices.Concat(folders...))
}

func checkAll(validator *validate.Validator, sets []validate.Set) []diag.Findings {
	findings := make([]diag.Findings, len(sets))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, set := range sets {
		group.Go(func() error {
			findings[i] = validator.Check(set)
			return nil
		})
	}
	_ = group.Wait() // no check fails
	return findings
}

func coverage(in *input, validator *validate.Validator) diag.Coverage {
	checked := diag.Coverage{Kinds: map[string]int{}, Skipped: map[string]int{}}
	for _, source := range in.Sources {
		if source.Kustomized {
			checked.Kustomizations++
		} else {
			checked.Files++
		}
		for _, o := range source.Objects {
			if validator.Skips(o) {
				checked.Skipped[o.Kind]++
			} else {
				checked.Kinds[o.Kind]++
				checked.Objects++
			}
		}
	}
	return checked
}
