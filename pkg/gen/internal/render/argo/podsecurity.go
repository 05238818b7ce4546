package argo

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	psa "k8s.io/pod-security-admission/api"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/podsecurity"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/tree"
)

// podSecurity is the level to label the namespace with: the user's, or else the
// lowest that its pods need. That is never restricted, which Agones's sidecar fails.
func podSecurity(f *folder.Folder) string {
	switch level := f.Cluster.PodSecurity; {
	case level == "unmanaged":
		return ""
	case level != "":
		return level
	case slices.ContainsFunc(f.Objects, usesHostPort), slices.ContainsFunc(f.Objects, breaksBaseline):
		return string(psa.LevelPrivileged)
	}
	return string(psa.LevelBaseline)
}

func usesHostPort(o *manifest.Object) bool {
	if o.GroupKind().Group != agones.Group {
		return false
	}
	ports := slices.Concat(o.Node.Get(mapping.Fleet.Path("ports")...).Children(), o.Node.Get("spec", "ports").Children())
	return slices.ContainsFunc(ports, func(port *tree.Node) bool { return port.Str("portPolicy") != agones.None })
}

// breaksBaseline looks for a pod template anywhere in an object, so that it finds those of custom kinds too.
func breaksBaseline(o *manifest.Object) bool {
	broken := false
	o.Node.Walk(func(n *tree.Node) bool {
		if !n.Has("spec", "containers") {
			return !broken
		}
		var pod corev1.PodTemplateSpec
		tree.Decode(n, &pod) // validation reports what does not decode
		violations := podsecurity.Violations(psa.LevelBaseline, psa.LatestVersion(), &pod.ObjectMeta, pod.Spec)
		broken = broken || violations != ""
		return false
	})
	return broken
}
