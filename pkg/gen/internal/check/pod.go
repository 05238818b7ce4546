package check

import corev1 "k8s.io/api/core/v1"

func podRules() []rule {
	return []rule{
		refusal("pod-refused", "The API server would create the pod, and the kubelet would start it. "+
			"A Fleet or a Rollout is accepted whether or not that is so.",
			"remove the field", onPod(podSettings), onPod(podAnnotations), onPod(hostNamespaces), onPod(operatingSystem),
			onPod(hostProcesses), onPod(placement), onPod(ephemeralClaims), onContainer(containerSettings),
			onContainer(restartPolicies), onContainer(hooks), onContainer(containerUser), onContainer(probes),
			onContainer(mountSettings)),
		refusal("pod-admission", "A pod agrees with its PriorityClass, its RuntimeClass and its ServiceAccount.",
			"remove the field, and let the class supply it",
			onPod(podPriority), onPod(podRuntime), onPod(mountableSecrets), on(secondDefaultPriority)),
		refusal("unknown-volume", "Every mount names a volume of the pod.", "add the volume, or remove the mount",
			onContainer(mounts)),
		refusal("resources", "Requests and limits name real resources, are not negative, and agree.",
			"lower the request, or raise the limit", onContainer(containerResources), onPod(podResources)),
		refusal("limit-range", "Every pod and claim is within the LimitRanges of its namespace, once their defaults "+
			"are filled in. It is a warning for an SDK sidecar whose resources are not given.",
			"change the resources, or the LimitRange", onPod(podLimits), on(claimLimits)),
		warning("memory-unit", "No memory quantity is in thousandths of a byte, or otherwise too small to be meant.",
			"use Mi or Gi", onContainer(memoryUnits)),
		warning("probe-port",
			"A probe that names a port names one of its own container's, since Agones's ports have no name in the pod.",
			"use the port's number", onContainer(probePorts)),
		warning("flag-as-command", "No command starts with a flag, which would replace the image's entrypoint.",
			"move the flags to args", onContainer(flagAsCommand)),
		warning("env-repeated", "No variable is set twice, which hides the first value and fails a server-side apply.",
			"keep one of them", onContainer(envRepeated)),
	}
}

func podSettings(c *check, p *pod) {
	spec := p.spec
	if len(spec.Containers) == 0 {
		c.at(p.at.to("containers")).fix("add one").say("a pod needs at least one container")
	}
	for i := range repeats(p.containers, func(one container) string { return one.Name }) {
		c.at(p.containers[i].at.to("name")).fix("rename one of them").say("two containers are named %q", p.containers[i].Name)
	}
	if len(spec.EphemeralContainers) > 0 {
		c.at(p.at.to("ephemeralContainers")).say("a pod cannot be created with ephemeral containers")
	}
	if spec.DNSPolicy == corev1.DNSNone && (spec.DNSConfig == nil || len(spec.DNSConfig.Nameservers) == 0) {
		c.at(p.at.to("dnsPolicy")).fix("add dnsConfig.nameservers").say("dnsPolicy None needs a name server")
	}
}
