package render

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	psa "k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"

	"fleetgen/pkg/gen/internal/api/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

var podSecurityChecks = sync.OnceValue(func() policy.Evaluator {
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		panic(err) // the library's own checks are valid
	}
	return evaluator
})

// podSecurity is the level to label the namespace with: the user's, or else the
// lowest that its pods need. That is never restricted, which Agones's sidecar fails.
func podSecurity(f *Folder) string {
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
	ports := slices.Concat(o.Node.Get("spec", "template", "spec", "ports").Children(), o.Node.Get("spec", "ports").Children())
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
		results := podSecurityChecks().EvaluatePod(psa.LevelVersion{Level: psa.LevelBaseline, Version: psa.LatestVersion()}, &pod.ObjectMeta, &pod.Spec)
		broken = broken || !policy.AggregateCheckResults(results).Allowed
		return false
	})
	return broken
}
