package kubeschema

import (
	"reflect"

	corev1 "k8s.io/api/core/v1"
)

func podFields() map[reflect.Type]tags {
	const id, mode, newest = "min=0,max=2147483647", "min=0,max=511", "since=37"
	files := tags{"defaultMode": mode, "defaultUser": newest}
	const name = "required,format=subdomain"
	named, keyRef := tags{"name": name}, tags{"name": name, "key": "required,format=key"}
	projection := tags{"name": required, "items": "unique=path"}
	weight := "required,min=1,max=100"
	return map[reflect.Type]tags{
		of[corev1.PodSpec](): {
			"containers": "required,min=1", "volumes": "unique=name", "nodeSelector": "format=labels",
			"serviceAccountName": "format=subdomain", "serviceAccount": "format=subdomain", "nodeName": "format=subdomain",
			"priorityClassName": "format=subdomain", "runtimeClassName": "format=subdomain",
			"hostname": "format=label", "subdomain": "format=label", "activeDeadlineSeconds": "min=1,max=2147483647",
			"schedulingGates": "unique=name", "resourceClaims": "unique=name",
			"resources": "since=32", "hostnameOverride": "since=34,format=subdomain", "schedulingGroup": "since=36",
			"evictionResponders": newest,
		},
		of[corev1.Container](): {
			"name": "required,format=label", "image": required, "ports": "unique=name", "volumeMounts": "unique=mountPath",
			"volumeDevices": "unique=devicePath", "resizePolicy": "unique=resourceName", "restartPolicyRules": "since=34",
		},
		of[corev1.ContainerPort](): {
			"name": "format=portname", "containerPort": required + "," + portNumber, "hostPort": "min=0,max=65535",
		},
		of[corev1.ContainerResizePolicy]():           {"*": required, "resourceName": "enum=cpu|memory"},
		of[corev1.ContainerRestartRule]():            {"action": required},
		of[corev1.ContainerRestartRuleOnExitCodes](): {"operator": "required,enum=In|NotIn", "values": "unique"},
		of[corev1.ResourceClaim]():                   {"name": required},
		of[corev1.PodResourceClaim](): {
			"name": "required,format=label", "resourceClaimName": "choice", "resourceClaimTemplateName": "choice",
		},

		of[corev1.EnvVar]():                {"name": "required,format=env"},
		of[corev1.EnvVarSource]():          {"*": "choice", "fileKeyRef": "since=34"},
		of[corev1.EnvFromSource]():         {"prefix": "format=env", "configMapRef": "choice", "secretRef": "choice"},
		of[corev1.SecretKeySelector]():     keyRef,
		of[corev1.ConfigMapKeySelector]():  keyRef,
		of[corev1.SecretEnvSource]():       named,
		of[corev1.ConfigMapEnvSource]():    named,
		of[corev1.FileKeySelector]():       {"volumeName": required, "path": "required,format=relative", "key": required},
		of[corev1.ObjectFieldSelector]():   {"apiVersion": "enum=v1", "fieldPath": required},
		of[corev1.ResourceFieldSelector](): {"resource": required},

		of[corev1.Probe](): {
			"initialDelaySeconds": "min=0", "timeoutSeconds": "min=0", "periodSeconds": "min=0",
			"successThreshold": "min=0", "failureThreshold": "min=0", "terminationGracePeriodSeconds": "min=1",
		},
		of[corev1.ProbeHandler]():     {"*": "choice"},
		of[corev1.Lifecycle]():        {"stopSignal": "since=33"},
		of[corev1.LifecycleHandler](): {"*": "choice"},
		of[corev1.ExecAction]():       {"command": "required,min=1"},
		of[corev1.HTTPGetAction]():    {"port": "required,format=port", "protocol": newest},
		of[corev1.HTTPHeader]():       {"name": "required,format=header"},
		of[corev1.TCPSocketAction]():  {"port": "required,format=port"},
		of[corev1.GRPCAction]():       {"port": required + "," + portNumber, "mode": newest},
		of[corev1.SleepAction]():      {"seconds": "required,min=0"},

		of[corev1.SecurityContext](): {"runAsUser": id, "runAsGroup": id},
		of[corev1.PodSecurityContext](): {
			"runAsUser": id, "runAsGroup": id, "fsGroup": id, "supplementalGroups": "format=id", "sysctls": "unique=name",
			"seLinuxChangePolicy": "since=32",
		},
		of[corev1.SeccompProfile]():  {"type": required, "localhostProfile": "format=relative"},
		of[corev1.AppArmorProfile](): {"type": required},
		of[corev1.Sysctl]():          {"name": "required,format=sysctl"},
		of[corev1.PodOS]():           {"name": required},

		of[corev1.Toleration]():   {"key": "format=qualified", "value": "format=labelvalue"},
		of[corev1.NodeSelector](): {"nodeSelectorTerms": "required,min=1"},
		of[corev1.NodeSelectorRequirement](): {
			"key": "required,format=qualified", "operator": required, "values": "format=labelvalue",
		},
		of[corev1.PreferredSchedulingTerm](): {"weight": weight, "preference": required},
		of[corev1.WeightedPodAffinityTerm](): {"weight": weight, "podAffinityTerm": required},
		of[corev1.PodAffinityTerm]():         {"topologyKey": "required,format=qualified", "namespaces": "format=label"},
		of[corev1.TopologySpreadConstraint](): {
			"maxSkew": "required,min=1", "topologyKey": required, "whenUnsatisfiable": required, "minDomains": "min=1",
			"matchLabelKeys": "format=qualified",
		},
		of[corev1.PodReadinessGate]():   {"conditionType": "required,format=qualified"},
		of[corev1.PodSchedulingGate]():  {"name": "required,format=qualified"},
		of[corev1.HostAlias]():          {"ip": "required,format=ip", "hostnames": "format=subdomain"},
		of[corev1.PodDNSConfig]():       {"nameservers": "max=3,format=ip", "searches": "max=32,format=search"},
		of[corev1.PodDNSConfigOption](): {"name": required},

		of[corev1.Volume](): {"name": "required,format=label"},
		of[corev1.VolumeMount](): {
			"name": required, "mountPath": required, "subPath": "format=relative", "subPathExpr": "format=relative",
			"bindMountOptions": newest,
		},
		of[corev1.VolumeDevice](): {"*": required},
		of[corev1.KeyToPath](): {
			"key": required, "path": "required,format=relative", "mode": mode, "user": newest,
		},
		of[corev1.EmptyDirVolumeSource]():  {"mode": newest},
		of[corev1.SecretVolumeSource]():    {"secretName": required, "defaultMode": mode, "defaultUser": newest},
		of[corev1.ConfigMapVolumeSource](): {"name": required, "defaultMode": mode, "defaultUser": newest},
		of[corev1.SecretProjection]():      projection,
		of[corev1.ConfigMapProjection]():   projection,
		of[corev1.ProjectedVolumeSource](): files,
		of[corev1.VolumeProjection]():      {"*": "choice", "podCertificate": "since=34"},
		of[corev1.ServiceAccountTokenProjection](): {
			"path": "required,format=relative", "expirationSeconds": "min=600", "user": newest,
		},
		of[corev1.ClusterTrustBundleProjection](): {"path": required, "user": newest},
		of[corev1.PodCertificateProjection](): {
			"signerName": required, "keyType": required, "userAnnotations": "since=35", "user": newest,
		},
		of[corev1.DownwardAPIVolumeSource](): files,
		of[corev1.DownwardAPIProjection]():   {"items": "unique=path"},
		of[corev1.DownwardAPIVolumeFile](): {
			"path": "required,format=relative", "mode": mode, "user": newest, "fieldRef": "choice", "resourceFieldRef": "choice",
		},
		of[corev1.HostPathVolumeSource]():              {"path": "required,format=direct"},
		of[corev1.PersistentVolumeClaimVolumeSource](): {"claimName": required},
		of[corev1.EphemeralVolumeSource]():             {"volumeClaimTemplate": required},
		of[corev1.PersistentVolumeClaimTemplate]():     {"spec": required},
		of[corev1.TypedLocalObjectReference]():         {"kind": required, "name": required},
		of[corev1.TypedObjectReference]():              {"kind": required, "name": required},
		of[corev1.ImageVolumeSource]():                 {"reference": required},
		of[corev1.CSIVolumeSource]():                   {"driver": "required,max=63,format=search"},
		of[corev1.NFSVolumeSource]():                   {"server": required, "path": "required,format=absolute"},

		of[corev1.AWSElasticBlockStoreVolumeSource](): {"volumeID": required},
		of[corev1.AzureDiskVolumeSource]():            {"diskName": required, "diskURI": required},
		of[corev1.AzureFileVolumeSource]():            {"secretName": required, "shareName": required},
		of[corev1.CephFSVolumeSource]():               {"monitors": required},
		of[corev1.CinderVolumeSource]():               {"volumeID": required},
		of[corev1.FlexVolumeSource]():                 {"driver": required},
		of[corev1.GCEPersistentDiskVolumeSource]():    {"pdName": required},
		of[corev1.GitRepoVolumeSource]():              {"repository": required},
		of[corev1.GlusterfsVolumeSource]():            {"endpoints": required, "path": required},
		of[corev1.ISCSIVolumeSource]():                {"targetPortal": required, "iqn": required, "lun": required},
		of[corev1.PhotonPersistentDiskVolumeSource](): {"pdID": required},
		of[corev1.PortworxVolumeSource]():             {"volumeID": required},
		of[corev1.QuobyteVolumeSource]():              {"registry": required, "volume": required},
		of[corev1.RBDVolumeSource]():                  {"monitors": required, "image": required},
		of[corev1.ScaleIOVolumeSource]():              {"gateway": required, "system": required, "secretRef": required},
		of[corev1.VsphereVirtualDiskVolumeSource]():   {"volumePath": required},
	}
}
