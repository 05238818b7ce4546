package manifest

import "k8s.io/apimachinery/pkg/runtime/schema"

// ClusterScoped reports whether a kind that fleetgen knows without a CRD has no namespace.
func ClusterScoped(kind schema.GroupKind) bool {
	switch kind.String() {
	case "MutatingAdmissionPolicy.admissionregistration.k8s.io",
		"MutatingAdmissionPolicyBinding.admissionregistration.k8s.io",
		"FlowSchema.flowcontrol.apiserver.k8s.io", "PriorityLevelConfiguration.flowcontrol.apiserver.k8s.io",
		"IPAddress.networking.k8s.io", "ServiceCIDR.networking.k8s.io",
		"DeviceClass.resource.k8s.io", "DeviceTaintRule.resource.k8s.io", "ResourceSlice.resource.k8s.io",
		"ClusterTrustBundle.certificates.k8s.io", "VolumeAttributesClass.storage.k8s.io",
		"ClusterAnalysisTemplate.argoproj.io", "ClusterSecretStore.external-secrets.io":
		return true
	}
	return ClusterScopedToKustomize(kind)
}

// ClusterScopedToKustomize reports whether Kustomize knows that a kind has no namespace. Every other kind gets one.
func ClusterScopedToKustomize(kind schema.GroupKind) bool {
	switch kind.String() {
	case "Namespace", "Node", "PersistentVolume", "ComponentStatus",
		"ClusterRole.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io",
		"CustomResourceDefinition.apiextensions.k8s.io", "APIService.apiregistration.k8s.io",
		"PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io", "IngressClass.networking.k8s.io",
		"StorageClass.storage.k8s.io", "CSIDriver.storage.k8s.io", "CSINode.storage.k8s.io",
		"VolumeAttachment.storage.k8s.io",
		"CertificateSigningRequest.certificates.k8s.io",
		"MutatingWebhookConfiguration.admissionregistration.k8s.io",
		"ValidatingWebhookConfiguration.admissionregistration.k8s.io",
		"ValidatingAdmissionPolicy.admissionregistration.k8s.io",
		"ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io":
		return true
	}
	return false
}
