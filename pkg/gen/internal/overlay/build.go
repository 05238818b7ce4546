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
func Build(fsys fs.FS, dir string) ([]*manifest.Object, error) { return BuildFor(fsys, dir, nil) }

// BuildFor is Build, after the edits that an Application makes to the kustomization. They may be nil.
func BuildFor(fsys fs.FS, dir string, edits *argocd.ApplicationSourceKustomize) ([]*manifest.Object, error) {
	if edits == nil {
		if objects, ok := readGenerated(fsys, dir); ok {
			return objects, nil
		}
	}
	return buildWithKustomize(fsys, dir, edits)
}

func buildWithKustomize(fsys fs.FS, dir string, edits *argocd.ApplicationSourceKustomize) ([]*manifest.Object, error) {
	files := newFiles(fsys, dir, edits)
	built, err := run(files, dir)
	if files.refused != nil {
		return nil, files.refused
	}
	if err != nil {
		return nil, files.explain(err)
	}
	sources := indexSources(files.docs)
	objects := make([]*manifest.Object, 0, len(built))
	for _, content := range built {
		object := manifest.FromNode(content)
		written := sources.of(object)
		position(object.Node, written, files.root)
		if len(written) > 0 {
			if name := written[0].Str("metadata", "name"); name != object.Name {
				object.FormerName = name
			}
			object.Losses = files.patches.losses(written[0], object)
		}
		objects = append(objects, object)
	}
	return objects, nil
}

func run(files *files, dir string) (built []*tree.Node, err error) {
	defer func() {
		// Kustomize panics on some malformed objects.
		if cause := recover(); cause != nil {
			err = &Error{files.root, "Kustomize cannot read one of the objects"}
		}
	}()
	resources, err := func() (resmap.ResMap, error) {
		kustomize.Lock()
		defer kustomize.Unlock()
		return krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(files, path.Join("/", dir))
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
	return &Error{f.root, strings.Join(strings.Fields(err.Error()), " ")}
}
