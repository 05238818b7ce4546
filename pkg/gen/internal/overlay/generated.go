package overlay

import (
	"bytes"
	"cmp"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Kustomize takes about twenty times as long to build a folder of out/ as generate takes to write it, though all that
// it does there is to list objects and give them a namespace. readGenerated does that much by itself. It gives up at
// anything else, and at any file that is not spelled as fleetgen spells it, and Kustomize then builds the folder.

// readGenerated returns what Kustomize would build, or false if it cannot be sure of that.
func readGenerated(fsys fs.FS, dir string) ([]*manifest.Object, bool) {
	docs, ok := listedIn(fsys, dir, nil)
	if !ok {
		return nil, false
	}
	objects, seen := make([]*manifest.Object, len(docs)), map[manifest.ID]bool{}
	for i, doc := range docs {
		objects[i] = manifest.FromNode(doc)
		if seen[objects[i].ID()] {
			return nil, false
		}
		seen[objects[i].ID()] = true
		doc.Walk(func(n *tree.Node) bool {
			if n.Kind == tree.Map {
				slices.SortFunc(n.Kids, func(a, b *tree.Node) int { return cmp.Compare(a.Key, b.Key) })
				ok = ok && len(slices.CompactFunc(n.Kids, func(a, b *tree.Node) bool { return a.Key == b.Key })) == len(n.Kids)
			}
			return ok
		})
	}
	return objects, ok
}

// listedIn returns the objects of a kustomization that has only resources and a namespace.
// The folders in via are the kustomizations that led to dir.
func listedIn(fsys fs.FS, dir string, via []string) ([]*tree.Node, bool) {
	// Kustomize sees a cycle in a base that is, or contains, a folder that led to the base.
	within := func(earlier string) bool { return dir == "." || strings.HasPrefix(earlier+"/", dir+"/") }
	if slices.ContainsFunc(via, within) {
		return nil, false
	}
	// Kustomize refuses a folder that has a second kustomization under another spelling.
	for _, other := range []string{"kustomization.yml", "Kustomization"} {
		if _, err := fs.Stat(fsys, path.Join(dir, other)); err == nil {
			return nil, false
		}
	}
	kustomization, ok := readAsWritten(fsys, path.Join(dir, "kustomization.yaml"))
	if !ok || len(kustomization) != 1 || !onlyLists(kustomization[0]) {
		return nil, false
	}
	var docs []*tree.Node
	for _, entry := range kustomization[0].Get("resources").Kids {
		var listed []*tree.Node
		name := path.Join(dir, entry.Text)
		if path.Ext(name) == ".yaml" {
			listed, ok = readAsWritten(fsys, name)
			ok = ok && fs.ValidPath(entry.Text) && !slices.ContainsFunc(listed, needsKustomize)
		} else {
			listed, ok = listedIn(fsys, name, append(via, dir))
		}
		if !ok || remote(entry.Text) || path.IsAbs(entry.Text) {
			return nil, false
		}
		docs = append(docs, listed...)
	}
	namespace := kustomization[0].Str("namespace")
	return docs, namespace == "" || fillNamespace(docs, namespace)
}

// readAsWritten parses a file, and reports whether fleetgen would write its content in the same bytes, apart from
// comments. Such a file has no anchor, tag or bare word that Kustomize could read in another way.
func readAsWritten(fsys fs.FS, name string) ([]*tree.Node, bool) {
	data, err := fs.ReadFile(fsys, name)
	data = tree.Text(data)
	if err != nil || !bytes.HasPrefix(data, []byte(manifest.Header)) {
		return nil, false
	}
	docs, err := tree.ParseYAML(name, data)
	written := append(make([]byte, 0, len(data)), manifest.Header...)
	for i, doc := range docs {
		if i > 0 {
			written = append(written, "---\n"...)
		}
		written = doc.AppendYAML(written)
	}
	return docs, err == nil && (bytes.Equal(data, written) ||
		bytes.Equal(commentLine.ReplaceAll(data, nil), commentLine.ReplaceAll(written, nil)))
}

var commentLine = regexp.MustCompile(`(?m)^ *#[ -~]*\n`)

func onlyLists(kustomization *tree.Node) bool {
	keys := slices.DeleteFunc(kustomization.Keys(), func(key string) bool {
		return key == "namespace" && kustomization.Get(key).Kind == tree.String
	})
	return slices.Equal(keys, []string{"apiVersion", "kind", "resources"}) &&
		kustomization.Str("apiVersion") == "kustomize.config.k8s.io/v1beta1" &&
		kustomization.Str("kind") == "Kustomization" &&
		kustomization.Get("resources").Kind == tree.List && len(kustomization.Get("resources").Kids) > 0
}

// needsKustomize reports whether Kustomize would refuse, unpack, drop or change an object.
func needsKustomize(doc *tree.Node) bool {
	isText := func(n *tree.Node) bool { return n != nil && n.Kind == tree.String && n.Text != "" }
	special := func(annotation *tree.Node) bool {
		return annotation.Kind != tree.String || strings.Contains(annotation.Key, "config.k")
	}
	kind, annotations := doc.Str("kind"), doc.Get("metadata", "annotations")
	return !isText(doc.Get("apiVersion")) || !isText(doc.Get("kind")) || !isText(doc.Get("metadata", "name")) ||
		annotations != nil && (annotations.Kind != tree.Map || len(annotations.Kids) == 0) ||
		slices.ContainsFunc(annotations.Children(), special) || doc.Has("webhooks") || strings.HasSuffix(kind, "List") ||
		slices.Contains([]string{"Namespace", "CustomResourceDefinition", "APIService", "ClusterRoleBinding"}, kind)
}

// fillNamespace sets the namespace of the objects that have none, and of each binding's subjects among them.
// It returns false if an object or a subject names another namespace, since Kustomize then has more to decide.
func fillNamespace(docs []*tree.Node, namespace string) bool {
	var subjects []*tree.Node
	accounts := map[string]bool{}
	for _, doc := range docs {
		o := manifest.FromNode(doc)
		switch {
		case manifest.ClusterScopedToKustomize(o.GroupKind()):
		case doc.Default(namespace, "metadata", "namespace").Str() != namespace:
			return false
		case o.Kind == "ServiceAccount":
			accounts[o.Name] = o.APIVersion == "v1"
		case o.Kind == "RoleBinding":
			subjects = append(subjects, doc.Get("subjects").Children()...)
		}
	}
	return !slices.ContainsFunc(subjects, func(subject *tree.Node) bool {
		return subject.Str("kind") != "ServiceAccount" || !accounts[subject.Str("name")] ||
			subject.Default(namespace, "namespace").Str() != namespace
	})
}
