package kuberules

import (
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/check"
)

func podRules() []check.Rule {
	return []check.Rule{
		check.Refusal("pod-refused", "The API server would create the pod, and the kubelet would start it. "+
			"A Fleet or a Rollout is accepted whether or not that is so.",
			"remove the field", check.OnPod(podSettings), check.OnPod(podAnnotations), check.OnPod(hostNamespaces),
			check.OnPod(podSecurityContext), check.OnPod(operatingSystem), check.OnPod(hostProcesses),
			check.OnPod(placement), check.OnPod(ephemeralClaims),
			check.OnContainer(containerSettings), check.OnContainer(restartPolicies), check.OnContainer(hooks),
			check.OnContainer(containerUser), check.OnContainer(probes), check.OnContainer(mountSettings)),
		check.Refusal("pod-admission", "A pod agrees with its PriorityClass, its RuntimeClass and its ServiceAccount.",
			"remove the field, and let the class supply it",
			check.OnPod(podPriority), check.OnPod(podRuntime), check.OnPod(mountableSecrets), check.On(secondDefaultPriority)),
		check.Refusal("unknown-volume", "Every mount names a volume of the pod.", "add the volume, or remove the mount",
			check.OnContainer(mounts)),
		check.Refusal("resources", "Requests and limits name real resources, are not negative, and agree.",
			"lower the request, or raise the limit", check.OnContainer(containerResources), check.OnPod(podResources)),
		check.Refusal("limit-range", "Every pod and claim is within the LimitRanges of its namespace, once their defaults "+
			"are filled in. It is a warning for an SDK sidecar whose resources are not given.",
			"change the resources, or the LimitRange", check.OnPod(podLimits), check.On(claimLimits)),
		check.Warning("memory-unit", "No memory quantity is in thousandths of a byte, or otherwise too small to be meant.",
			"use Mi or Gi", check.OnContainer(memoryUnits)),
		check.Warning("probe-port",
			"A probe that names a port names one of its own container's, since Agones's ports have no name in the pod.",
			"use the port's number", check.OnContainer(probePorts)),
		check.Warning("flag-as-command", "No command starts with a flag, which would replace the image's entrypoint.",
			"move the flags to args", check.OnContainer(flagAsCommand)),
		check.Warning("env-repeated", "No variable is set twice, which hides the first value and fails a server-side apply.",
			"keep one of them", check.OnContainer(envRepeated)),
		check.Warning("env-order", "A variable refers only to earlier ones. Kubernetes leaves any other $(NAME) as it is.",
			"put the other variable first; in a project, correct order.env or break the circle", check.OnContainer(envOrder)),
	}
}

func podSettings(c *check.Run, p *check.Pod) {
	spec := p.Spec
	if len(spec.Containers) == 0 {
		c.At(p.At.To("containers")).Fix("add one").Say("a pod needs at least one container")
	}
	for i := range check.Repeats(p.Containers, func(one check.Container) string { return one.Name }) {
		c.At(p.Containers[i].At.To("name")).Fix("rename one of them").Say("two containers are named %q", p.Containers[i].Name)
	}
	if len(spec.EphemeralContainers) > 0 {
		c.At(p.At.To("ephemeralContainers")).Say("a pod cannot be created with ephemeral containers")
	}
	if spec.DNSPolicy == corev1.DNSNone && (spec.DNSConfig == nil || len(spec.DNSConfig.Nameservers) == 0) {
		c.At(p.At.To("dnsPolicy")).Fix("add dnsConfig.nameservers").Say("dnsPolicy None needs a name server")
	}
}
