package overlay

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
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
	// Kustomize prints a warning for each bases and commonLabels that it reads. Their newer forms get none.
	k.FixKustomization()
	common := k.CommonLabels //nolint:staticcheck // this is what replaces it
	k.CommonLabels = nil     //nolint:staticcheck // as above
	for _, label := range []types.Label{
		{Pairs: common, IncludeSelectors: true},
		{
			Pairs: edits.CommonLabels, IncludeSelectors: !edits.LabelWithoutSelector,
			IncludeTemplates: edits.LabelIncludeTemplates,
		},
	} {
		if len(label.Pairs) > 0 {
			k.Labels = append(k.Labels, label)
		}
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

// clash returns the failure of `kustomize edit add`, which refuses a key that the kustomization has, unless forced.
func clash(kustomization *tree.Node, edits *argocd.ApplicationSourceKustomize) *Error {
	labels := kustomization.Get("commonLabels").Children()
	if edits.LabelWithoutSelector {
		labels = nil
		for _, entry := range kustomization.Get("labels").Children() {
			templates := entry.Str("includeTemplates") == "true"
			if entry.Str("includeSelectors") != "true" && templates == edits.LabelIncludeTemplates {
				labels = append(labels, entry.Get("pairs").Children()...)
			}
		}
	}
	among := func(written []*tree.Node, added map[string]string, forced bool, option string) *Error {
		for _, n := range written {
			if _, again := added[n.Key]; again && !forced {
				return &Error{Pos: n.Pos, Message: fmt.Sprintf(
					"an Application adds %q too, which Kustomize refuses unless the Application has %s", n.Key, option)}
			}
		}
		return nil
	}
	annotations := kustomization.Get("commonAnnotations").Children()
	return cmp.Or(among(labels, edits.CommonLabels, edits.ForceCommonLabels, "forceCommonLabels"),
		among(annotations, edits.CommonAnnotations, edits.ForceCommonAnnotations, "forceCommonAnnotations"))
}

// parseImage reads [OLD=]NAME[:TAG][@DIGEST].
func parseImage(text string) types.Image {
	old, name, renames := strings.Cut(text, "=")
	if !renames {
		name = text
	}
	parts := manifest.SplitImage(name)
	tag, digest, _ := strings.Cut(strings.TrimPrefix(parts.Version, ":"), "@")
	if renames {
		return types.Image{Name: old, NewName: parts.Repository, NewTag: tag, Digest: digest}
	}
	return types.Image{Name: parts.Repository, NewTag: tag, Digest: digest}
}
