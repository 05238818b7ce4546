// Package podsecurity judges pods by the Pod Security Standards, with the checks that the API server itself runs.
package podsecurity

import (
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/pod-security-admission/api"
	"k8s.io/pod-security-admission/policy"
)

var evaluator = sync.OnceValue(func() policy.Evaluator {
	evaluator, err := policy.NewEvaluator(policy.DefaultChecks(), nil)
	if err != nil {
		panic("podsecurity: " + err.Error()) // the library's own checks are valid
	}
	return evaluator
})

// Violations says why a namespace that enforces the level would refuse the pod. It returns "" if the pod is allowed.
func Violations(level api.Level, version api.Version, meta *metav1.ObjectMeta, spec corev1.PodSpec) string {
	// A volume without a source becomes an emptyDir, but the checks would take it for an unknown type.
	spec.Volumes = slices.DeleteFunc(slices.Clone(spec.Volumes), func(v corev1.Volume) bool {
		return v.VolumeSource == corev1.VolumeSource{}
	})
	results := evaluator().EvaluatePod(api.LevelVersion{Level: level, Version: version}, meta, &spec)
	verdict := policy.AggregateCheckResults(results)
	return verdict.ForbiddenDetail()
}
