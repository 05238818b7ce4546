package kubeschema

import (
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// enums gives the values of each string type, separated by |.
func enums() map[reflect.Type]string {
	const profile, operators = "RuntimeDefault|Localhost|Unconfined", "In|NotIn|Exists|DoesNotExist"
	return map[reflect.Type]string{
		of[metav1.LabelSelectorOperator]():         operators,
		of[corev1.NodeSelectorOperator]():          operators + "|Gt|Lt",
		of[corev1.PullPolicy]():                    "Always|IfNotPresent|Never",
		of[corev1.Protocol]():                      "TCP|UDP|SCTP",
		of[corev1.URIScheme]():                     "HTTP|HTTPS",
		of[corev1.RestartPolicy]():                 "Always|OnFailure|Never",
		of[corev1.ContainerRestartPolicy]():        "Always|OnFailure|Never",
		of[corev1.ResourceResizeRestartPolicy]():   "NotRequired|RestartContainer",
		of[corev1.DNSPolicy]():                     "ClusterFirst|ClusterFirstWithHostNet|Default|None",
		of[corev1.PreemptionPolicy]():              "Never|PreemptLowerPriority",
		of[corev1.TerminationMessagePolicy]():      "File|FallbackToLogsOnError",
		of[corev1.MountPropagationMode]():          "None|HostToContainer|Bidirectional",
		of[corev1.RecursiveReadOnlyMode]():         "Disabled|IfPossible|Enabled",
		of[corev1.SeccompProfileType]():            profile,
		of[corev1.AppArmorProfileType]():           profile,
		of[corev1.ProcMountType]():                 "Default|Unmasked",
		of[corev1.PodFSGroupChangePolicy]():        "Always|OnRootMismatch",
		of[corev1.SupplementalGroupsPolicy]():      "Merge|Strict",
		of[corev1.PodSELinuxChangePolicy]():        "Recursive|MountOption",
		of[corev1.OSName]():                        "linux|windows",
		of[corev1.TaintEffect]():                   "NoSchedule|PreferNoSchedule|NoExecute",
		of[corev1.TolerationOperator]():            "Equal|Exists",
		of[corev1.NodeInclusionPolicy]():           "Honor|Ignore",
		of[corev1.UnsatisfiableConstraintAction](): "DoNotSchedule|ScheduleAnyway",
		of[corev1.HostPathType](): "|Directory|DirectoryOrCreate|File|FileOrCreate|" +
			"Socket|CharDevice|BlockDevice",
		of[corev1.AzureDataDiskCachingMode]():     "None|ReadOnly|ReadWrite",
		of[corev1.AzureDataDiskKind]():            "Dedicated|Managed|Shared",
		of[corev1.PersistentVolumeAccessMode]():   "ReadWriteOnce|ReadWriteOncePod|ReadOnlyMany|ReadWriteMany",
		of[corev1.PersistentVolumeMode]():         "Block|Filesystem",
		of[corev1.ServiceType]():                  "ClusterIP|NodePort|LoadBalancer|ExternalName",
		of[corev1.ServiceAffinity]():              "None|ClientIP",
		of[corev1.ServiceExternalTrafficPolicy](): "Cluster|Local",
		of[corev1.ServiceInternalTrafficPolicy](): "Cluster|Local",
		of[corev1.IPFamily]():                     "IPv4|IPv6",
		of[corev1.IPFamilyPolicy]():               "SingleStack|PreferDualStack|RequireDualStack",

		of[appsv1.DeploymentStrategyType]():           "RollingUpdate|Recreate",
		of[appsv1.StatefulSetUpdateStrategyType]():    "RollingUpdate|OnDelete",
		of[appsv1.DaemonSetUpdateStrategyType]():      "RollingUpdate|OnDelete",
		of[appsv1.PodManagementPolicyType]():          "OrderedReady|Parallel",
		of[batchv1.ConcurrencyPolicy]():               "Allow|Forbid|Replace",
		of[batchv1.CompletionMode]():                  "NonIndexed|Indexed",
		of[policyv1.UnhealthyPodEvictionPolicyType](): "IfHealthyBudget|AlwaysAllow",
		of[networkingv1.PathType]():                   "Exact|Prefix|ImplementationSpecific",
		of[networkingv1.PolicyType]():                 "Ingress|Egress",
		of[autoscalingv2.MetricSourceType]():          "Resource|ContainerResource|Pods|Object|External",
		of[autoscalingv2.MetricTargetType]():          "Utilization|Value|AverageValue",
		of[autoscalingv2.HPAScalingPolicyType]():      "Pods|Percent",
		of[autoscalingv2.ScalingPolicySelect]():       "Max|Min|Disabled",
	}
}
