package manifest

import "k8s.io/apimachinery/pkg/runtime/schema"

// BuiltinClusterScoped reports whether a kind is one of Kubernetes's own that has no namespace.
func BuiltinClusterScoped(kind schema.GroupKind) bool {
	switch kind.String() {
	case "Namespace", "Node", "PersistentVolume",
		"ClusterRole.rbac.authorization.k8s.io", "ClusterRoleBinding.rbac.authorization.k8s.io",
		"CustomResourceDefinition.apiextensions.k8s.io", "APIService.apiregistration.k8s.io",
		"PriorityClass.scheduling.k8s.io", "RuntimeClass.node.k8s.io", "IngressClass.networking.k8s.io",
		"StorageClass.storage.k8s.io", "CSIDriver.storage.k8s.io", "CSINode.storage.k8s.io", "VolumeAttachment.storage.k8s.io",
		"CertificateSigningRequest.certificates.k8s.io",
		"MutatingWebhookConfiguration.admissionregistration.k8s.io", "ValidatingWebhookConfiguration.admissionregistration.k8s.io",
		"ValidatingAdmissionPolicy.admissionregistration.k8s.io", "ValidatingAdmissionPolicyBinding.admissionregistration.k8s.io":
		return true
	}
	return false
}
