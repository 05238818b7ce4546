package overlay

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

// edited returns a kustomization as Argo CD leaves it just before a build.
func edited(data []byte, edits *argocd.ApplicationSourceKustomize, exists func(string) bool) ([]byte, error) {
	var k types.Kustomization
	if err := k.Unmarshal(data); err != nil {
		return nil, err
	}
	k.NamePrefix, k.NameSuffix = cmp.Or(edits.NamePrefix, k.NamePrefix), cmp.Or(edits.NameSuffix, k.NameSuffix)
	k.Namespace = cmp.Or(edits.Namespace, k.Namespace)
	for _, text := range edits.Images {
		image := parseImage(text)
		k.Images = append(slices.DeleteFunc(k.Images, func(old types.Image) bool { return old.Name == image.Name }), image)
	}
	for _, replicas := range edits.Replicas {
		k.Replicas = append(k.Replicas, types.Replica{Name: replicas.Name, Count: int64(replicas.Count.IntValue())})
	}
	if len(edits.CommonLabels) > 0 {
		k.Labels = append(k.Labels, types.Label{
			Pairs: edits.CommonLabels, IncludeSelectors: !edits.LabelWithoutSelector,
			IncludeTemplates: edits.LabelIncludeTemplates,
		})
	}
	if k.CommonAnnotations == nil {
		k.CommonAnnotations = map[string]string{}
	}
	maps.Copy(k.CommonAnnotations, edits.CommonAnnotations)
	for _, component := range edits.Components {
		if !edits.IgnoreMissingComponents || exists(component) {
			k.Components = append(k.Components, component)
		}
	}
	for i := range edits.Patches {
		var p types.Patch
		if err := json.Unmarshal(tree.Encode(&edits.Patches[i]).JSON(), &p); err != nil {
			return nil, err
		}
		k.Patches = append(k.Patches, p)
	}
	return json.Marshal(k)
}

// parseImage reads [OLD=]NAME[:TAG][@DIGEST].
func parseImage(text string) types.Image {
	old, name, renames := strings.Cut(text, "=")
	if !renames {
		name = text
	}
	var image types.Image
	name, image.Digest, _ = strings.Cut(name, "@")
	if colon := strings.LastIndexByte(name, ':'); colon > strings.LastIndexByte(name, '/') {
		name, image.NewTag = name[:colon], name[colon+1:]
	}
	image.Name = name
	if renames {
		image.Name, image.NewName = old, name
	}
	return image
}
