package check

import (
	"maps"
	"reflect"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/api/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/api/secrets"
)

// tables hold what no schema tag says: the demands of the API server's own
// code on built-in types, and those of webhooks and controllers on ours.
type tables struct {
	fields     map[reflect.Type]tags
	enums      map[reflect.Type]string
	agreements map[reflect.Type]agreement
}

// tags gives constraints by a field's JSON name. "*" is every field.
type tags map[string]string

const (
	portNumber = "min=1,max=65535"
	needed     = "required"
)

func newTables() tables {
	fields := podFields()
	maps.Copy(fields, objectFields())
	maps.Copy(fields, customFields())
	return tables{fields: fields, enums: enums(), agreements: agreements()}
}

func objectFields() map[reflect.Type]tags {
	workload := tags{
		"replicas": "min=0", "minReadySeconds": "min=0", "revisionHistoryLimit": "min=0", "selector": needed, "template": needed,
		"serviceName": "format=label",
	}
	binding := tags{"roleRef": needed}
	target := tags{"kind": "required,format=segment", "name": "required,format=segment"}
	hpa := tags{"scaleTargetRef": needed, "minReplicas": "min=1", "maxReplicas": "required,min=1", "targetCPUUtilizationPercentage": "min=1"}
	spec := tags{"spec": needed}
	return map[reflect.Type]tags{
		of[metav1.ObjectMeta]():               {"labels": "format=labels", "annotations": "format=annotations", "finalizers": "format=qualified"},
		of[metav1.OwnerReference]():           {"apiVersion": needed, "kind": needed, "name": needed, "uid": needed},
		of[metav1.LabelSelector]():            {"matchLabels": "format=labels"},
		of[metav1.LabelSelectorRequirement](): {"key": "required,format=qualified", "operator": needed, "values": "format=labelvalue"},
		of[metav1.GroupKind]():                {"kind": needed},

		of[corev1.Pod](): spec, of[appsv1.Deployment](): spec, of[appsv1.StatefulSet](): spec, of[appsv1.DaemonSet](): spec,
		of[appsv1.ReplicaSet](): spec, of[batchv1.Job](): spec, of[batchv1.CronJob](): spec, of[batchv1.JobTemplateSpec](): spec,
		of[appsv1.DeploymentSpec](): workload, of[appsv1.StatefulSetSpec](): workload,
		of[appsv1.DaemonSetSpec](): workload, of[appsv1.ReplicaSetSpec](): workload,
		of[appsv1.RollingUpdateStatefulSetStrategy](): {"partition": "min=0"},
		of[batchv1.JobSpec](): {
			"template": needed, "parallelism": "min=0", "completions": "min=0", "backoffLimit": "min=0",
			"activeDeadlineSeconds": "min=0", "ttlSecondsAfterFinished": "min=0", "scheduling": "since=37",
		},
		of[batchv1.PodFailurePolicyRule]():                   {"action": "required,enum=FailJob|FailIndex|Ignore|Count", "onExitCodes": "choice", "onPodConditions": "choice"},
		of[batchv1.PodFailurePolicyOnExitCodesRequirement](): {"operator": "required,enum=In|NotIn", "values": "required,min=1,unique"},
		of[batchv1.CronJobSpec](): {
			"schedule": "required,format=cron", "timeZone": "format=zone", "jobTemplate": needed,
			"startingDeadlineSeconds": "min=0", "successfulJobsHistoryLimit": "min=0", "failedJobsHistoryLimit": "min=0",
		},
		of[policyv1.PodDisruptionBudgetSpec](): {"minAvailable": "format=share", "maxUnavailable": "format=share"},

		of[corev1.Service](): spec,
		of[corev1.ServiceSpec](): {
			"selector": "format=labels", "ports": "unique=name", "externalName": "format=host", "externalIPs": "format=ip",
			"loadBalancerSourceRanges": "format=cidr", "loadBalancerClass": "format=qualified", "trafficDistribution": "enum=PreferClose|PreferSameZone|PreferSameNode",
		},
		of[corev1.ClientIPConfig]():    {"timeoutSeconds": "min=1,max=86400"},
		of[networkingv1.Ingress]():     spec,
		of[networkingv1.IngressSpec](): {"ingressClassName": "format=subdomain"},
		of[networkingv1.IngressTLS]():  {"hosts": "format=host", "secretName": "format=subdomain"},
		of[corev1.ServicePort](): {
			"name": "format=label", "port": needed + "," + portNumber, "targetPort": "format=targetport",
			"nodePort": "min=0,max=65535", "appProtocol": "format=qualified",
		},
		of[networkingv1.IngressRule]():           {"host": "format=host"},
		of[networkingv1.HTTPIngressRuleValue]():  {"paths": "required,min=1"},
		of[networkingv1.HTTPIngressPath]():       {"path": "format=absolute", "pathType": needed, "backend": needed},
		of[networkingv1.IngressBackend]():        {"*": "choice"},
		of[networkingv1.IngressServiceBackend](): {"name": "required,format=service", "port": needed},
		of[networkingv1.ServiceBackendPort]():    {"*": "choice", "name": "format=portname", "number": portNumber},
		of[networkingv1.NetworkPolicyPort]():     {"port": "format=port", "endPort": portNumber},
		of[networkingv1.IPBlock]():               {"cidr": "required,format=cidr", "except": "format=cidr"},

		of[corev1.ConfigMap]():                 {"data": "format=key", "binaryData": "format=key"},
		of[corev1.LimitRangeSpec]():            {"limits": "unique=type"},
		of[corev1.LimitRangeItem]():            {"type": "required,enum=Container|Pod|PersistentVolumeClaim"},
		of[corev1.PersistentVolumeClaim]():     spec,
		of[corev1.PersistentVolumeClaimSpec](): {"accessModes": "required,min=1", "resources": needed, "storageClassName": "format=subdomain"},

		of[rbacv1.PolicyRule]():  {"verbs": "required,min=1"},
		of[rbacv1.RoleBinding](): binding, of[rbacv1.ClusterRoleBinding](): binding,
		of[rbacv1.RoleRef](): {"apiGroup": "enum=" + rbacv1.GroupName, "kind": "required,enum=Role|ClusterRole", "name": "required,format=segment"},
		of[rbacv1.Subject](): {"kind": "required,enum=ServiceAccount|User|Group", "name": needed},

		of[autoscalingv1.HorizontalPodAutoscaler](): spec, of[autoscalingv2.HorizontalPodAutoscaler](): spec,
		of[autoscalingv1.HorizontalPodAutoscalerSpec](): hpa, of[autoscalingv2.HorizontalPodAutoscalerSpec](): hpa,
		of[autoscalingv1.CrossVersionObjectReference](): target, of[autoscalingv2.CrossVersionObjectReference](): target,
		of[autoscalingv2.MetricSpec](): {
			"type": needed, "resource": "choice", "containerResource": "choice", "pods": "choice", "object": "choice", "external": "choice",
		},
		of[autoscalingv2.ResourceMetricSource]():          {"*": needed},
		of[autoscalingv2.ContainerResourceMetricSource](): {"*": needed},
		of[autoscalingv2.PodsMetricSource]():              {"*": needed},
		of[autoscalingv2.ObjectMetricSource]():            {"*": needed},
		of[autoscalingv2.ExternalMetricSource]():          {"*": needed},
		of[autoscalingv2.MetricIdentifier]():              {"name": "required,format=segment"},
		of[autoscalingv2.MetricTarget]():                  {"type": needed, "averageUtilization": "min=1"},
		of[autoscalingv2.HPAScalingRules]():               {"stabilizationWindowSeconds": "min=0,max=3600", "policies": "min=1"},
		of[autoscalingv2.HPAScalingPolicy]():              {"*": needed, "value": "min=1", "periodSeconds": "min=1,max=1800"},
	}
}

func customFields() map[reflect.Type]tags {
	metadata := tags{"labels": "format=labels", "annotations": "format=annotations"}
	spec := tags{"spec": needed}
	steps := tags{"maxSurge": "format=share", "maxUnavailable": "format=share"}
	return map[reflect.Type]tags{
		of[agones.Fleet](): spec, of[agones.GameServerSet](): spec, of[agones.FleetAutoscaler](): spec,
		of[agones.AllocationOverflow]():    metadata,
		of[agones.Priority]():              {"type": needed},
		of[admissionv1.ServiceReference](): {"name": needed, "port": portNumber},

		of[argocd.ClusterGenerator]():  {"selector": "templated"},
		of[argocd.DuckTypeGenerator](): {"labelSelector": "templated"},
		of[argocd.AppProjectSpec]():    {"roles": "unique=name"},
		of[argocd.SyncWindow](): {
			"kind": "required,min=1,enum=allow|deny", "schedule": "required,min=1,format=cron",
			"duration": "required,min=1,format=duration", "timeZone": "format=zone", "description": "max=255",
		},
		of[argocd.ApplicationSetGenerator](): {
			"list": "choice", "clusters": "choice", "git": "choice", "scmProvider": "choice", "pullRequest": "choice",
			"clusterDecisionResource": "choice", "plugin": "choice", "matrix": "choice", "merge": "choice", "selector": "templated",
		},

		of[rollouts.RolloutSpec]():          {"replicas": "min=0", "minReadySeconds": "min=0", "revisionHistoryLimit": "min=0", "strategy": needed},
		of[rollouts.RolloutStrategy]():      {"*": "choice"},
		of[rollouts.CanaryStrategy]():       steps,
		of[rollouts.BlueGreenStrategy]():    steps,
		of[rollouts.CanaryStep]():           {"*": "choice", "setWeight": "min=0"},
		of[rollouts.PodTemplateMetadata]():  metadata,
		of[rollouts.AnalysisTemplateSpec](): {"metrics": "unique=name", "args": "unique=name"},
		of[rollouts.MetricProvider]():       {"*": "choice"},
		of[rollouts.JobMetric]():            {"*": "templated"},

		of[secrets.ExternalSecret]():        spec,
		of[secrets.ExternalSecretSpec]():    {"data": "unique=secretKey"},
		of[secrets.ExternalSecretRewrite](): {"*": "choice"},
		of[secrets.SealedSecretSpec]():      {"encryptedData": "format=key"},
	}
}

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
		of[corev1.HostPathType]():                  "|Directory|DirectoryOrCreate|File|FileOrCreate|Socket|CharDevice|BlockDevice",
		of[corev1.AzureDataDiskCachingMode]():      "None|ReadOnly|ReadWrite",
		of[corev1.AzureDataDiskKind]():             "Dedicated|Managed|Shared",
		of[corev1.PersistentVolumeAccessMode]():    "ReadWriteOnce|ReadWriteOncePod|ReadOnlyMany|ReadWriteMany",
		of[corev1.PersistentVolumeMode]():          "Block|Filesystem",
		of[corev1.ServiceType]():                   "ClusterIP|NodePort|LoadBalancer|ExternalName",
		of[corev1.ServiceAffinity]():               "None|ClientIP",
		of[corev1.ServiceExternalTrafficPolicy]():  "Cluster|Local",
		of[corev1.ServiceInternalTrafficPolicy]():  "Cluster|Local",
		of[corev1.IPFamily]():                      "IPv4|IPv6",
		of[corev1.IPFamilyPolicy]():                "SingleStack|PreferDualStack|RequireDualStack",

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
