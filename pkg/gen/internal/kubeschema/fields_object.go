package kubeschema

import (
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv1 "k8s.io/api/autoscaling/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func objectFields() map[reflect.Type]tags {
	workload := tags{
		"replicas": "min=0", "minReadySeconds": "min=0", "revisionHistoryLimit": "min=0", "selector": required,
		"template":    required,
		"serviceName": "format=label",
	}
	binding := tags{"roleRef": required}
	target := tags{"kind": "required,format=segment", "name": "required,format=segment"}
	hpa := tags{"scaleTargetRef": required, "minReplicas": "min=1", "maxReplicas": "required,min=1",
		"targetCPUUtilizationPercentage": "min=1"}
	spec := tags{"spec": required}
	return map[reflect.Type]tags{
		of[metav1.ObjectMeta](): {
			"labels": "format=labels", "annotations": "format=annotations", "finalizers": "format=qualified",
		},
		of[metav1.OwnerReference](): {"apiVersion": required, "kind": required, "name": required, "uid": required},
		of[metav1.LabelSelector]():  {"matchLabels": "format=labels"},
		of[metav1.LabelSelectorRequirement](): {
			"key": "required,format=qualified", "operator": required, "values": "format=labelvalue",
		},
		of[metav1.GroupKind](): {"kind": required},

		of[corev1.Pod](): spec, of[appsv1.Deployment](): spec, of[appsv1.StatefulSet](): spec, of[appsv1.DaemonSet](): spec,
		of[appsv1.ReplicaSet](): spec, of[batchv1.Job](): spec, of[batchv1.CronJob](): spec,
		of[batchv1.JobTemplateSpec](): spec,
		of[appsv1.DeploymentSpec]():   workload, of[appsv1.StatefulSetSpec](): workload,
		of[appsv1.DaemonSetSpec](): workload, of[appsv1.ReplicaSetSpec](): workload,
		of[appsv1.RollingUpdateStatefulSetStrategy](): {"partition": "min=0"},
		of[batchv1.JobSpec](): {
			"template": required, "parallelism": "min=0", "completions": "min=0", "backoffLimit": "min=0",
			"activeDeadlineSeconds": "min=0", "ttlSecondsAfterFinished": "min=0", "scheduling": "since=37",
		},
		of[batchv1.PodFailurePolicyRule](): {
			"action": "required,enum=FailJob|FailIndex|Ignore|Count", "onExitCodes": "choice", "onPodConditions": "choice",
		},
		of[batchv1.PodFailurePolicyOnExitCodesRequirement](): {
			"operator": "required,enum=In|NotIn", "values": "required,min=1,unique",
		},
		of[batchv1.CronJobSpec](): {
			"schedule": "required,format=cron", "timeZone": "format=zone", "jobTemplate": required,
			"startingDeadlineSeconds": "min=0", "successfulJobsHistoryLimit": "min=0", "failedJobsHistoryLimit": "min=0",
		},
		of[policyv1.PodDisruptionBudgetSpec](): {"minAvailable": "format=share", "maxUnavailable": "format=share"},

		of[corev1.Service](): spec,
		of[corev1.ServiceSpec](): {
			"selector": "format=labels", "ports": "unique=name", "externalName": "format=host", "externalIPs": "format=ip",
			"loadBalancerSourceRanges": "format=cidr", "loadBalancerClass": "format=qualified",
			"trafficDistribution": "enum=PreferClose|PreferSameZone|PreferSameNode",
		},
		of[corev1.ClientIPConfig]():    {"timeoutSeconds": "min=1,max=86400"},
		of[networkingv1.Ingress]():     spec,
		of[networkingv1.IngressSpec](): {"ingressClassName": "format=subdomain"},
		of[networkingv1.IngressTLS]():  {"hosts": "format=host", "secretName": "format=subdomain"},
		of[corev1.ServicePort](): {
			"name": "format=label", "port": required + "," + portNumber, "targetPort": "format=targetport",
			"nodePort": "min=0,max=65535", "appProtocol": "format=qualified",
		},
		of[networkingv1.IngressRule]():           {"host": "format=host"},
		of[networkingv1.HTTPIngressRuleValue]():  {"paths": "required,min=1"},
		of[networkingv1.HTTPIngressPath]():       {"path": "format=absolute", "pathType": required, "backend": required},
		of[networkingv1.IngressBackend]():        {"*": "choice"},
		of[networkingv1.IngressServiceBackend](): {"name": "required,format=service", "port": required},
		of[networkingv1.ServiceBackendPort]():    {"*": "choice", "name": "format=portname", "number": portNumber},
		of[networkingv1.NetworkPolicyPort]():     {"port": "format=port", "endPort": portNumber},
		of[networkingv1.IPBlock]():               {"cidr": "required,format=cidr", "except": "format=cidr"},

		of[corev1.ConfigMap]():             {"data": "format=key", "binaryData": "format=key"},
		of[corev1.LimitRangeSpec]():        {"limits": "unique=type"},
		of[corev1.LimitRangeItem]():        {"type": "required,enum=Container|Pod|PersistentVolumeClaim"},
		of[corev1.PersistentVolumeClaim](): spec,
		of[corev1.PersistentVolumeClaimSpec](): {
			"accessModes": "required,min=1", "resources": required, "storageClassName": "format=subdomain",
		},

		of[rbacv1.PolicyRule]():  {"verbs": "required,min=1"},
		of[rbacv1.RoleBinding](): binding, of[rbacv1.ClusterRoleBinding](): binding,
		of[rbacv1.RoleRef](): {
			"apiGroup": "enum=" + rbacv1.GroupName, "kind": "required,enum=Role|ClusterRole", "name": "required,format=segment",
		},
		of[rbacv1.Subject](): {"kind": "required,enum=ServiceAccount|User|Group", "name": required},

		of[autoscalingv1.HorizontalPodAutoscaler](): spec, of[autoscalingv2.HorizontalPodAutoscaler](): spec,
		of[autoscalingv1.HorizontalPodAutoscalerSpec](): hpa, of[autoscalingv2.HorizontalPodAutoscalerSpec](): hpa,
		of[autoscalingv1.CrossVersionObjectReference](): target, of[autoscalingv2.CrossVersionObjectReference](): target,
		of[autoscalingv2.MetricSpec](): {
			"type": required, "resource": "choice", "containerResource": "choice", "pods": "choice", "object": "choice",
			"external": "choice",
		},
		of[autoscalingv2.ResourceMetricSource]():          {"*": required},
		of[autoscalingv2.ContainerResourceMetricSource](): {"*": required},
		of[autoscalingv2.PodsMetricSource]():              {"*": required},
		of[autoscalingv2.ObjectMetricSource]():            {"*": required},
		of[autoscalingv2.ExternalMetricSource]():          {"*": required},
		of[autoscalingv2.MetricIdentifier]():              {"name": "required,format=segment"},
		of[autoscalingv2.MetricTarget]():                  {"type": required, "averageUtilization": "min=1"},
		of[autoscalingv2.HPAScalingRules](): {
			"stabilizationWindowSeconds": "min=0,max=3600", "policies": "min=1",
		},
		of[autoscalingv2.HPAScalingPolicy](): {
			"*": required, "value": "min=1", "periodSeconds": "min=1,max=1800",
		},
	}
}
