// Package overlay builds kustomizations in process, offline.
package overlay

import (
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/resmap"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Error is a kustomization that does not build.
type Error struct {
	Pos     diag.Pos
	Message string
	// Cause is set where the kustomization may be right, and needs what is not here, such as the network.
	Cause string
}

func (e *Error) Error() string { return e.Pos.String() + ": " + e.Message }

// IsKustomization reports whether a file's name is one that Kustomize looks for.
func IsKustomization(name string) bool {
	return slices.Contains(konfig.RecognizedKustomizationFileNames(), path.Base(name))
}

// kustomize allows one build at a time, because Kustomize keeps its OpenAPI schema in a global.
var kustomize sync.Mutex

// Build returns what `kustomize build` gives for a folder of fsys, in the order
// that the resources are listed. Remote resources, plugins and Helm are refused.
// Positions name files by their path in fsys. Any error is an *Error.
func Build(fsys fs.FS, dir string) ([]*manifest.Object, error) {
	objects, _, err := BuildWith(fsys, dir, Options{})
	return objects, err
}

// Options change how a kustomization is built.
type Options struct {
	// Edits are what an Application changes in the kustomization. They may be nil.
	Edits *argocd.ApplicationSourceKustomize
	// Partly leaves out remote resources, plugins and Helm charts, and builds the rest.
	Partly bool
	// Ignored reports whether git ignores a path. Partly then also leaves out such a file if it is missing.
	Ignored func(name string) bool
}

// BuildWith is Build with options. It also returns the parts that were left out, each with its Cause.
func BuildWith(fsys fs.FS, dir string, options Options) (objects []*manifest.Object, omitted []*Error, err error) {
	if options.Edits == nil {
		if objects, ok := readGenerated(fsys, dir); ok {
			return objects, nil, nil
		}
	}
	files := newFiles(fsys, dir, options)
	if objects, err = files.build(dir); err != nil && len(files.omitted) > 0 {
		second := newFiles(fsys, dir, options)
		second.loose, second.lacksPatch = true, files.lacksPatch
		files = second
		objects, err = files.build(dir)
	}
	return objects, files.omitted, err
}

func (f *files) build(dir string) ([]*manifest.Object, error) {
	built, err := f.run(dir)
	if f.refused != nil {
		return nil, f.refused
	}
	if err != nil {
		return nil, f.explain(err)
	}
	sources := indexSources(f.docs)
	objects := make([]*manifest.Object, 0, len(built))
	for _, content := range built {
		object := manifest.FromNode(content)
		written := sources.of(object)
		if len(written) > 0 {
			if name := written[0].Str("metadata", "name"); name != object.Name {
				object.FormerName = name
			}
			object.Losses = f.patches.losses(written[0], object)
		}
		f.locate(object, written)
		objects = append(objects, object)
	}
	return objects, nil
}

func (f *files) run(dir string) (built []*tree.Node, err error) {
	defer func() {
		// Kustomize panics on some malformed objects.
		if cause := recover(); cause != nil {
			err = &Error{Pos: f.root, Message: "Kustomize cannot read one of the objects"}
		}
	}()
	resources, err := func() (resmap.ResMap, error) {
		kustomize.Lock()
		defer kustomize.Unlock()
		return krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(f, path.Join("/", dir))
	}()
	if err != nil {
		return nil, err
	}
	for _, resource := range resources.Resources() {
		content, err := resource.Map()
		if err == nil {
			_, err = json.Marshal(content) // Kustomize prints by way of JSON, and fails where that does
		}
		if err != nil {
			return nil, err
		}
		built = append(built, tree.Encode(content))
	}
	return built, nil
}

// explain points a failure at the line that probably caused it, or else at the kustomization.
func (f *files) explain(err error) *Error {
	if f.suspect != nil {
		return f.suspect
	}
	if failure, ok := err.(*Error); ok { //nolint:errorlint // only run makes one, and does not wrap it
		return failure
	}
	failure := &Error{Pos: f.root, Message: strings.Join(strings.Fields(err.Error()), " ")}
	if strings.Contains(failure.Message, "external plugins disabled") {
		failure.Cause = causePlugin
	}
	return failure
}
