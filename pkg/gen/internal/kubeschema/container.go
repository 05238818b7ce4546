package kubeschema

import corev1 "k8s.io/api/core/v1"

func containerRows(t tables) {
	row[corev1.Container](t, tags{
		"name": "required,format=label", "image": required, "ports": "unique=name", "volumeMounts": "unique=mountPath",
		"volumeDevices": "unique=devicePath", "resizePolicy": "unique=resourceName", "restartPolicyRules": "since=34,max=20",
	}, needs("restartPolicyRules", "restartPolicy"))
	row[corev1.ContainerPort](t,
		tags{"name": "format=portname", "containerPort": "required," + portNumber, "hostPort": "min=0,max=65535"})
	row[corev1.ContainerResizePolicy](t, tags{"*": required, "resourceName": "enum=cpu|memory"})
	row[corev1.ContainerRestartRule](t,
		tags{"action": "required,enum=Restart|RestartAllContainers", "exitCodes": required})
	row[corev1.ContainerRestartRuleOnExitCodes](t, tags{"operator": "required,enum=In|NotIn", "values": "max=255,unique"})
	row[corev1.ResourceClaim](t, tags{"name": required, "request": "format=label"})

	row[corev1.Probe](t, tags{
		"initialDelaySeconds": "min=0", "timeoutSeconds": "min=0", "periodSeconds": "min=0",
		"successThreshold": "min=0", "failureThreshold": "min=0", "terminationGracePeriodSeconds": "min=1",
	})
	row[corev1.ProbeHandler](t, tags{"*": "choice"})
	row[corev1.Lifecycle](t, tags{"stopSignal": "since=33"})
	row[corev1.LifecycleHandler](t, tags{"*": "choice"})
	row[corev1.ExecAction](t, tags{"command": "required,min=1"})
	row[corev1.HTTPGetAction](t, tags{"port": "required,format=port", "protocol": newest})
	row[corev1.HTTPHeader](t, tags{"name": "required,format=header"})
	row[corev1.TCPSocketAction](t, tags{"port": "required,format=port"})
	row[corev1.GRPCAction](t, tags{"port": "required," + portNumber, "mode": newest})
	row[corev1.SleepAction](t, tags{"seconds": "min=0"})

	enum[corev1.PullPolicy](t, "Always|IfNotPresent|Never")
	enum[corev1.Protocol](t, "TCP|UDP|SCTP")
	enum[corev1.URIScheme](t, "HTTP|HTTPS")
	enum[corev1.ContainerRestartPolicy](t, "Always|OnFailure|Never")
	enum[corev1.ResourceResizeRestartPolicy](t, "NotRequired|RestartContainer")
	enum[corev1.TerminationMessagePolicy](t, "File|FallbackToLogsOnError")
}
