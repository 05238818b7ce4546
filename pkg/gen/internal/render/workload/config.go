package workload

import (
	"maps"
	"strings"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/origin"
	"fleetgen/pkg/gen/internal/tree"
)

// clientSideLimit is how large an object may be for a client-side apply, with room to spare.
// That kind of apply keeps a copy of the object in an annotation, and annotations may hold 256 KiB.
const clientSideLimit = 200 << 10

// config renders one version of a config. Argo CD never prunes a version, because running matches mount it, and because
// after a failed trial the Fleet goes on starting servers with it. `fleetgen cleanup` deletes unused versions.
func (c *cluster) config(config *model.Config) *manifest.Object {
	configMap := &corev1.ConfigMap{
		TypeMeta: folder.Type("v1", "ConfigMap"), ObjectMeta: c.Meta(config.Metadata, config.SyncWave),
		Immutable: new(true), Data: map[string]string{}, BinaryData: map[string][]byte{},
	}
	configMap.Name = config.ObjectName
	configMap.Labels = map[string]string{}
	maps.Copy(configMap.Labels, config.Labels)
	configMap.Labels[manifest.ConfigLabel] = manifest.Suffixed(config.Key, "")
	for key, content := range config.Contents {
		if utf8.ValidString(content) && !strings.ContainsFunc(content, breaksKustomize) {
			configMap.Data[key] = content
		} else {
			configMap.BinaryData[key] = []byte(content)
		}
	}
	if len(tree.Encode(configMap).JSON()) > clientSideLimit {
		options := configMap.Annotations[argocd.SyncOptionsAnnotation]
		configMap.Annotations[argocd.SyncOptionsAnnotation] = withOptions(options, argocd.ServerSideApply)
	}
	protect(configMap.Annotations)
	return origin.Traced(configMap, origin.Routes{"metadata": origin.Metadata(config.Source)}.Or(config.Source))
}

// breaksKustomize reports whether a character makes a file binary. Kustomize fails on most of these even when they
// are escaped, and turns U+0085 into a space.
func breaksKustomize(r rune) bool {
	return r == 0 || 0x7f <= r && r <= 0x9f || r == 0xfffe || r == 0xffff
}
