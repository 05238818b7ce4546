package apiserver

import (
	"context"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/tree"
)

// CRDs holds custom resource definitions by the kind that each defines.
type CRDs map[schema.GroupKind]*apiextensionsv1.CustomResourceDefinition

// ReadCRDs reads the CRDs in the YAML and JSON files under dir, and skips any other object.
func ReadCRDs(dir string) (CRDs, error) {
	crds := CRDs{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		extension := strings.ToLower(filepath.Ext(name))
		if err != nil || entry.IsDir() || !slices.Contains([]string{".yaml", ".yml", ".json"}, extension) {
			return err
		}
		return crds.readFile(filepath.Join(dir, name))
	})
	if err != nil {
		return nil, fmt.Errorf("read the CRDs in %s: %w", dir, err)
	}
	if len(crds) == 0 {
		return nil, fmt.Errorf("%s holds no CustomResourceDefinition", dir)
	}
	return crds, nil
}

// readFile decodes into the Go type, which drops the x-kubernetes-patch-* keys
// of Agones 1.60's CRDs that an API server would refuse.
func (c CRDs) readFile(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	docs, err := tree.ParseYAML(path, data)
	if err != nil {
		return err
	}
	for _, doc := range docs {
		// `kubectl get crd -o yaml` gives a list.
		for _, node := range append([]*tree.Node{doc}, doc.Get("items").Children()...) {
			if node.Str("kind") != "CustomResourceDefinition" {
				continue
			}
			crd := &apiextensionsv1.CustomResourceDefinition{}
			if err := json.Unmarshal(node.JSON(), crd); err != nil {
				return fmt.Errorf("%s: %w", node.Pos, err)
			}
			// Drop the version and UID that another cluster gave it, and a webhook that will not be running.
			crd.ObjectMeta = metav1.ObjectMeta{Name: crd.Name, Annotations: crd.Annotations}
			crd.Spec.Conversion = nil
			c[schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}] = crd
		}
	}
	return nil
}

// Save writes each CRD to a file of its own in dir.
func (c CRDs) Save(dir string) error {
	for _, crd := range c {
		data, err := yaml.Marshal(crd)
		if err == nil {
			err = store(filepath.Join(dir, crd.Name+".yaml"), data)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Only returns the CRDs of the given kinds. Large CRDs take a second each to install.
func (c CRDs) Only(kinds []schema.GroupKind) CRDs {
	chosen := CRDs{}
	for _, kind := range kinds {
		if crd, ok := c[kind]; ok {
			chosen[kind] = crd
		}
	}
	return chosen
}

// Install puts the CRDs on a cluster and waits until it serves them.
func (c CRDs) Install(config *rest.Config) error {
	client, err := kube.New(config)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), startTimeout)
	defer cancel()
	definitions := kube.Resource{APIVersion: "apiextensions.k8s.io/v1", Plural: "customresourcedefinitions"}
	for _, crd := range c {
		err := client.Create(ctx, definitions, crd, kube.Write{})
		if apierrors.IsAlreadyExists(err) {
			err = client.MergePatch(ctx, definitions.Path(crd.Name), crd)
		}
		if err != nil {
			return fmt.Errorf("install the CRD %s: %w", crd.Name, err)
		}
	}
	for kind, crd := range c {
		for _, version := range crd.Spec.Versions {
			err := wait.PollUntilContextCancel(ctx, pollInterval, true, func(ctx context.Context) (bool, error) {
				_, err := client.Find(ctx, kind.WithVersion(version.Name).GroupVersion().String(), kind.Kind, "")
				return err == nil || !version.Served, nil
			})
			if err != nil {
				return fmt.Errorf("wait for the CRD %s: %w", crd.Name, err)
			}
		}
	}
	return nil
}
