// Package folder holds what the parts of render share: one cluster's folder while it is being filled.
package folder

import (
	"maps"
	"path"
	"slices"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// Folder is one cluster's objects, as a kustomization holds them.
type Folder struct {
	Project *model.Project
	Region  *model.Region
	Cluster *model.Cluster
	// Objects is what Kustomize builds from the folder, including the base.
	Objects []*manifest.Object
	// Counted lists the autoscaled workloads that have replicas too, which is only the size that they start with.
	Counted  []*manifest.Object
	Findings diag.Findings

	groups []group
}

// group is the objects of one file.
type group struct {
	file    string
	objects []*manifest.Object
}

// Add gives the folder a file of these objects, unless there are none.
func (f *Folder) Add(file string, objects ...*manifest.Object) {
	if len(objects) > 0 {
		f.groups = append(f.groups, group{file, objects})
		f.Objects = append(f.Objects, objects...)
	}
}

// AddWithoutNamespace is Add for an object whose file leaves the namespace to the kustomization. The file can then
// have the same bytes in every region, so that git and fleetgen each keep one copy of it.
func (f *Folder) AddWithoutNamespace(file string, o *manifest.Object) {
	written := o.Node.Clone()
	metadata := written.Get("metadata")
	metadata.Kids = slices.DeleteFunc(metadata.Kids, func(field *tree.Node) bool { return field.Key == "namespace" })
	f.groups = append(f.groups, group{file, []*manifest.Object{manifest.FromNode(written)}})
	f.Objects = append(f.Objects, o)
}

// Files writes what has been added. The paths are inside the folder.
func (f *Folder) Files() []manifest.File {
	files := make([]manifest.File, len(f.groups))
	for i, g := range f.groups {
		files[i] = manifest.NewFile(g.file, g.objects...)
	}
	return files
}

// Meta is an object's metadata in the cluster's namespace and the given wave.
func (f *Folder) Meta(m model.Metadata, wave int) metav1.ObjectMeta {
	annotations := make(map[string]string, len(m.Annotations)+3)
	maps.Copy(annotations, m.Annotations)
	annotations[argocd.WaveAnnotation] = strconv.Itoa(wave)
	return metav1.ObjectMeta{Name: m.Name, Namespace: f.Cluster.Namespace, Labels: m.Labels, Annotations: annotations}
}

// Type is an object's apiVersion and kind.
func Type(apiVersion, kind string) metav1.TypeMeta {
	return metav1.TypeMeta{APIVersion: apiVersion, Kind: kind}
}

// Report adds a finding at a line of the input.
func (f *Folder) Report(rule diag.Rule, n *tree.Node, message string) {
	f.Advise(rule, n, message, "")
}

// Advise reports a finding with its own remedy, in place of the rule's.
func (f *Folder) Advise(rule diag.Rule, n *tree.Node, message, remedy string) {
	f.Findings = append(f.Findings, n.Finding(rule, message).WithRemedy(remedy))
}

// Kustomization is the part of Kustomize's file that fleetgen writes.
type Kustomization struct {
	APIVersion string   `json:"apiVersion"`
	Kind       string   `json:"kind"`
	Namespace  string   `json:"namespace,omitempty"`
	Resources  []string `json:"resources"`
	Patches    []Patch  `json:"patches,omitempty"`
}

// Patch is a JSON patch to one object.
type Patch struct {
	Target PatchTarget `json:"target"`
	Patch  string      `json:"patch"`
}

// PatchTarget names that object.
type PatchTarget struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
}

// File writes the kustomization in dir, with its resources sorted.
func (k Kustomization) File(dir string) manifest.File {
	k.APIVersion, k.Kind = "kustomize.config.k8s.io/v1beta1", "Kustomization"
	k.Resources = append([]string{}, k.Resources...)
	slices.Sort(k.Resources)
	return manifest.NewFile(path.Join(dir, "kustomization.yaml"), manifest.FromTyped(&k))
}
