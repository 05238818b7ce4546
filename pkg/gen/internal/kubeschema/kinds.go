package kubeschema

import (
	"reflect"
	"strings"
	"sync"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	certificatesv1 "k8s.io/api/certificates/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	eventsv1 "k8s.io/api/events/v1"
	flowcontrolv1 "k8s.io/api/flowcontrol/v1"
	networkingv1 "k8s.io/api/networking/v1"
	nodev1 "k8s.io/api/node/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	resourcev1 "k8s.io/api/resource/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/apiregistration"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/api/monitoring"
	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/api/secrets"
)

// TypeName is an apiVersion and a kind.
type TypeName struct{ APIVersion, Kind string }

// customKinds are the custom resources that need no CRD.
func customKinds() map[TypeName]reflect.Type {
	return map[TypeName]reflect.Type{
		{agones.Version, "Fleet"}:                                  of[agones.Fleet](),
		{agones.Version, "GameServer"}:                             of[agones.GameServer](),
		{agones.Version, "GameServerSet"}:                          of[agones.GameServerSet](),
		{agones.AutoscalingVersion, "FleetAutoscaler"}:             of[agones.FleetAutoscaler](),
		{agones.MulticlusterVersion, "GameServerAllocationPolicy"}: of[agones.GameServerAllocationPolicy](),
		{argocd.Version, "Application"}:                            of[argocd.Application](),
		{argocd.Version, "ApplicationSet"}:                         of[argocd.ApplicationSet](),
		{argocd.Version, "AppProject"}:                             of[argocd.AppProject](),
		{rollouts.Version, "Rollout"}:                              of[rollouts.Rollout](),
		{rollouts.Version, "AnalysisTemplate"}:                     of[rollouts.AnalysisTemplate](),
		{rollouts.Version, "ClusterAnalysisTemplate"}:              of[rollouts.AnalysisTemplate](),
		{secrets.ExternalVersion, "ExternalSecret"}:                of[secrets.ExternalSecret](),
		{secrets.SealedVersion, "SealedSecret"}:                    of[secrets.SealedSecret](),
	}
}

func of[T any]() reflect.Type { return reflect.TypeFor[T]() }

// Kinds returns the Go type of each custom kind, and of each kind that an API server serves by default.
func Kinds() map[TypeName]reflect.Type {
	scheme := runtime.NewScheme()
	groups := runtime.NewSchemeBuilder(
		admissionv1.AddToScheme, apiextensionsv1.AddToScheme, appsv1.AddToScheme, autoscalingv1.AddToScheme,
		autoscalingv2.AddToScheme, batchv1.AddToScheme, certificatesv1.AddToScheme, coordinationv1.AddToScheme,
		corev1.AddToScheme, discoveryv1.AddToScheme, eventsv1.AddToScheme, flowcontrolv1.AddToScheme,
		networkingv1.AddToScheme, nodev1.AddToScheme, policyv1.AddToScheme, rbacv1.AddToScheme,
		resourcev1.AddToScheme, schedulingv1.AddToScheme, storagev1.AddToScheme,
	)
	utilruntime.Must(groups.AddToScheme(scheme))
	kinds := customKinds()
	kinds[TypeName{apiregistration.Version, "APIService"}] = of[apiregistration.APIService]()
	kinds[TypeName{agones.AllocationVersion, "GameServerAllocation"}] = of[agones.GameServerAllocation]()
	kinds[TypeName{monitoring.Version, "PrometheusRule"}] = of[monitoring.PrometheusRule]()
	for _, version := range []string{secrets.ExternalVersion, secrets.ExternalBetaVersion} {
		kinds[TypeName{version, "ExternalSecret"}] = of[secrets.ExternalSecret]()
		kinds[TypeName{version, "ClusterExternalSecret"}] = of[secrets.ClusterExternalSecret]()
		kinds[TypeName{version, "SecretStore"}] = of[secrets.SecretStore]()
		kinds[TypeName{version, "ClusterSecretStore"}] = of[secrets.SecretStore]()
	}
	for gvk, t := range scheme.AllKnownTypes() {
		if _, stored := t.FieldByName("ObjectMeta"); stored {
			kinds[TypeName{gvk.GroupVersion().String(), gvk.Kind}] = t
		}
	}
	return kinds
}

// KnownNames holds the kinds, API versions and groups that need no CRD.
var KnownNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for name := range Kinds() {
		group, _, _ := strings.Cut(name.APIVersion, "/")
		names[name.Kind], names[name.APIVersion], names[group] = true, true, true
	}
	return names
})

// KnowsEveryKind reports whether an API version is Agones's, or a stable one of Kubernetes's.
// Other groups, such as argoproj.io, have more kinds than fleetgen knows.
func KnowsEveryKind(apiVersion string) bool {
	return strings.Contains("."+apiVersion, "."+agones.Group+"/") ||
		strings.Contains(apiVersion, ".k8s.io/") && KnownNames()[apiVersion]
}
