package check

import (
	"cmp"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/diag"
)

func podRules() []rule {
	return []rule{
		refusal("pod-refused", "The API server would create the pod, and the kubelet would start it. "+
			"A Fleet or a Rollout is accepted whether or not that is so.",
			"remove the field", onPod(podSettings), onContainer(containerSettings), onContainer(containerUser),
			onContainer(probes)),
		refusal("unknown-volume", "Every mount names a volume of the pod.", "add the volume, or remove the mount",
			onContainer(mounts)),
		refusal("resources", "Requests and limits name real resources, are not negative, and agree.",
			"lower the request, or raise the limit", onPod(podResources)),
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
	if spec.HostPID && isTrue(spec.ShareProcessNamespace) {
		c.at(p.at.to("shareProcessNamespace"), p.at.to("hostPID")).say("shareProcessNamespace and hostPID cannot both be on")
	}
	if spec.HostUsers != nil && !*spec.HostUsers && (spec.HostNetwork || spec.HostPID || spec.HostIPC) {
		c.at(p.at.to("hostUsers")).say("a pod with its own users cannot share the host's network, processes or IPC")
	}
	for i := range repeats(spec.TopologySpreadConstraints, func(t corev1.TopologySpreadConstraint) string {
		return t.TopologyKey + " " + string(t.WhenUnsatisfiable)
	}) {
		c.at(p.at.to("topologySpreadConstraints").item(i)).fix("keep one of them").
			say("two constraints have the same topologyKey and whenUnsatisfiable")
	}
}

func containerSettings(c *check, p *pod, one container) {
	if one.Image != strings.TrimSpace(one.Image) {
		c.at(one.at.to("image")).fix("remove it").say("the image has white space at one end")
	}
	for i := 0; c.cluster.kubernetes < 32 && i < len(one.Env); i++ {
		c.requireFormat("oldenv", one.Env[i].Name, one.at.to("env").item(i).to("name"))
	}
	if !one.keepsRunning() && one.Lifecycle != nil {
		c.at(one.at.to("lifecycle")).say("an init container has no lifecycle hooks, unless its restartPolicy is Always")
	}
	if hooks := one.Lifecycle; hooks != nil && hooks.PreStop != nil && hooks.PreStop.Sleep != nil {
		if grace := *cmp.Or(p.spec.TerminationGracePeriodSeconds, new(int64(30))); hooks.PreStop.Sleep.Seconds > grace {
			c.at(one.at.to("lifecycle.preStop.sleep.seconds"), p.at.to("terminationGracePeriodSeconds")).
				fix("raise terminationGracePeriodSeconds").
				say("the hook sleeps for %d seconds, but the pod has only %d to stop", hooks.PreStop.Sleep.Seconds, grace)
		}
	}
}

func containerUser(c *check, p *pod, one container) {
	var nonRoot *bool
	var user *int64
	at := p.at
	if s := p.spec.SecurityContext; s != nil {
		nonRoot, user = s.RunAsNonRoot, s.RunAsUser
	}
	if s := one.SecurityContext; s != nil && s.RunAsNonRoot != nil {
		nonRoot = s.RunAsNonRoot
	}
	if s := one.SecurityContext; s != nil && s.RunAsUser != nil {
		user, at = s.RunAsUser, one.at
	}
	if isTrue(nonRoot) && user != nil && *user == 0 {
		c.at(at.to("securityContext.runAsUser")).fix("run as another user, or set runAsNonRoot: false").
			say("user 0 is root, which runAsNonRoot forbids, so the container never starts")
	}
}

func (one container) eachProbe(visit func(name string, probe *corev1.Probe)) {
	names := [...]string{"livenessProbe", "readinessProbe", "startupProbe"}
	for i, probe := range [...]*corev1.Probe{one.LivenessProbe, one.ReadinessProbe, one.StartupProbe} {
		if probe != nil {
			visit(names[i], probe)
		}
	}
}

func probes(c *check, _ *pod, one container) {
	one.eachProbe(func(name string, probe *corev1.Probe) {
		switch readiness := name == "readinessProbe"; {
		case !one.keepsRunning():
			c.at(one.at.to(name)).say("an init container has no probes, unless its restartPolicy is Always")
		case !readiness && probe.SuccessThreshold > 1:
			c.at(one.at.to(name).to("successThreshold")).say("the successThreshold of a %s must be 1", name)
		case readiness && probe.TerminationGracePeriodSeconds != nil:
			c.at(one.at.to(name).to("terminationGracePeriodSeconds")).
				say("a readinessProbe ends nothing, so it has no grace period")
		}
	})
}

func (one container) hasPort(name string) bool {
	return slices.ContainsFunc(one.Ports, func(port corev1.ContainerPort) bool { return port.Name == name })
}

func probePorts(c *check, _ *pod, one container) {
	one.eachProbe(func(name string, probe *corev1.Probe) {
		var port intstr.IntOrString
		handler := "httpGet.port"
		if probe.HTTPGet != nil {
			port = probe.HTTPGet.Port
		} else if probe.TCPSocket != nil {
			port, handler = probe.TCPSocket.Port, "tcpSocket.port"
		}
		if port.Type == intstr.String && !one.hasPort(port.StrVal) {
			c.at(one.at.to(name).to(handler)).say("the container has no port named %q, so the probe can never pass", port.StrVal)
		}
	})
}

func mounts(c *check, p *pod, one container) {
	if len(one.VolumeMounts)+len(one.VolumeDevices) == 0 {
		return
	}
	var volumes []string
	for _, volume := range p.spec.Volumes {
		volumes = append(volumes, volume.Name)
	}
	if set, ok := c.self.value.(*appsv1.StatefulSet); ok {
		for _, claim := range set.Spec.VolumeClaimTemplates {
			volumes = append(volumes, claim.Name)
		}
	}
	known := func(name, list string, i int) {
		added := name == sdkVolume && p.server != nil && p.spec.ServiceAccountName == ""
		if !added && !slices.Contains(volumes, name) {
			c.at(one.at.to(list).item(i).to("name")).fix(diag.Suggest(name, volumes)).say("the pod has no volume %q", name)
		}
	}
	for i, mount := range one.VolumeMounts {
		known(mount.Name, "volumeMounts", i)
		privileged := one.SecurityContext != nil && isTrue(one.SecurityContext.Privileged)
		if mode := mount.MountPropagation; mode != nil && *mode == corev1.MountPropagationBidirectional && !privileged {
			c.report(c.ruleNamed("pod-refused"), one.at.to("volumeMounts").item(i).to("mountPropagation").path()).
				say("only a privileged container may have a Bidirectional mount")
		}
	}
	for i, device := range one.VolumeDevices {
		known(device.Name, "volumeDevices", i)
	}
}

func flagAsCommand(c *check, _ *pod, one container) {
	if len(one.Command) > 0 && strings.HasPrefix(one.Command[0], "-") {
		c.at(one.at.to("command")).
			say("command replaces the image's entrypoint, so %q would be run as a program", one.Command[0])
	}
}

func envRepeated(c *check, _ *pod, one container) {
	for i := range repeats(one.Env, func(v corev1.EnvVar) string { return v.Name }) {
		c.at(one.at.to("env").item(i).to("name")).say("%s is set twice", quoted(one.Env[i].Name))
	}
}
