package workload

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/render/folder"
)

// SDKAccess is what the Agones chart would put in a game namespace, under the
// chart's names. With no namespace it is the base; with one, what Kustomize makes of the base.
func SDKAccess(namespace string, wave int) []*manifest.Object {
	meta := func(name string) metav1.ObjectMeta {
		annotations := protect(map[string]string{argocd.WaveAnnotation: strconv.Itoa(wave)})
		return metav1.ObjectMeta{Name: name, Namespace: namespace, Annotations: annotations}
	}
	return []*manifest.Object{
		manifest.FromTyped(&corev1.ServiceAccount{
			TypeMeta: folder.Type("v1", "ServiceAccount"), ObjectMeta: meta(agones.SDKAccount),
		}),
		manifest.FromTyped(&rbacv1.RoleBinding{
			TypeMeta: folder.Type(rbacv1.SchemeGroupVersion.String(), "RoleBinding"), ObjectMeta: meta(agones.SDKBinding),
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: agones.SDKAccount, Namespace: namespace}},
			RoleRef:  rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: agones.SDKAccount},
		}),
		manifest.FromTyped(&policyv1.PodDisruptionBudget{
			TypeMeta:   folder.Type(policyv1.SchemeGroupVersion.String(), "PodDisruptionBudget"),
			ObjectMeta: meta(agones.EvictionBudget),
			Spec: policyv1.PodDisruptionBudgetSpec{
				MaxUnavailable: new(intstr.FromString("0%")),
				Selector:       &metav1.LabelSelector{MatchLabels: map[string]string{"agones.dev/safe-to-evict": "false"}},
			},
		}),
	}
}
