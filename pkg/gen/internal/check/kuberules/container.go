package kuberules

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

func containerSettings(c *check.Run, _ *check.Pod, one check.Container) {
	if one.Image != strings.TrimSpace(one.Image) {
		c.At(one.At.To("image")).Fix("remove it").Say("the image has white space at one end")
	}
	for i := range one.Env {
		if from := one.Env[i].ValueFrom; from != nil && from.FileKeyRef != nil && c.Cluster.KubernetesMinor < 35 {
			c.At(one.At.To("env").Item(i).To("valueFrom.fileKeyRef")).
				Say("before Kubernetes 1.35, fileKeyRef needs the feature gate EnvFiles, which is off by default")
		}
	}
	for i := 0; c.Cluster.KubernetesMinor < 32 && i < len(one.Env); i++ {
		c.RequireFormat("oldenv", one.Env[i].Name, one.At.To("env").Item(i).To("name"))
	}
}

func restartPolicies(c *check.Run, p *check.Pod, one check.Container) {
	if policy := one.RestartPolicy; policy != nil && c.Cluster.KubernetesMinor < 34 && (!one.Init || !one.KeepsRunning()) {
		c.At(one.At.To("restartPolicy")).
			Say("before Kubernetes 1.34, only an init container has a restartPolicy, and it must be Always")
	}
	for i, resize := range one.ResizePolicy {
		if resize.RestartPolicy == corev1.RestartContainer && c.RestartPolicy(p) == corev1.RestartPolicyNever {
			c.At(one.At.To("resizePolicy").Item(i).To("restartPolicy")).Fix("use NotRequired").
				Say("the pod's restartPolicy is Never, so a resize cannot restart the container")
		}
	}
}

func hooks(c *check.Run, p *check.Pod, one check.Container) {
	if one.Lifecycle == nil {
		return
	}
	if !one.KeepsRunning() {
		c.At(one.At.To("lifecycle")).Say("an init container has no lifecycle hooks, unless its restartPolicy is Always")
	}
	grace := *cmp.Or(p.Spec.TerminationGracePeriodSeconds, new(int64(corev1.DefaultTerminationGracePeriodSeconds)))
	if grace < 0 && !builtinWorkload(c.Self) {
		grace = 1 // as the API server rewrites it
	}
	sleeps := func(name string, hook *corev1.LifecycleHandler) {
		if hook == nil || hook.Sleep == nil {
			return
		}
		at := one.At.To("lifecycle").To(name).To("sleep.seconds")
		if hook.Sleep.Seconds > grace {
			c.At(at, p.At.To("terminationGracePeriodSeconds")).Fix("raise terminationGracePeriodSeconds").
				Say("the hook sleeps for %d seconds, but the pod has only %d to stop", hook.Sleep.Seconds, grace)
		} else if hook.Sleep.Seconds == 0 && c.Cluster.KubernetesMinor < 33 {
			c.At(at).Fix("use 1 or more").Say("before Kubernetes 1.33, a hook cannot sleep for 0 seconds")
		}
	}
	sleeps("postStart", one.Lifecycle.PostStart)
	sleeps("preStop", one.Lifecycle.PreStop)
}

func flagAsCommand(c *check.Run, _ *check.Pod, one check.Container) {
	if len(one.Command) > 0 && strings.HasPrefix(one.Command[0], "-") {
		c.At(one.At.To("command")).
			Say("command replaces the image's entrypoint, so %q would be run as a program", one.Command[0])
	}
}

func envRepeated(c *check.Run, _ *check.Pod, one check.Container) {
	for i := range check.Repeats(one.Env, func(v corev1.EnvVar) string { return v.Name }) {
		c.At(one.At.To("env").Item(i).To("name")).Say("%s is set twice", check.Quoted(one.Env[i].Name))
	}
}

func eachProbe(one check.Container, visit func(name string, probe *corev1.Probe)) {
	names := [...]string{"livenessProbe", "readinessProbe", "startupProbe"}
	for i, probe := range [...]*corev1.Probe{one.LivenessProbe, one.ReadinessProbe, one.StartupProbe} {
		if probe != nil {
			visit(names[i], probe)
		}
	}
}

func probes(c *check.Run, _ *check.Pod, one check.Container) {
	eachProbe(one, func(name string, probe *corev1.Probe) {
		switch readiness := name == "readinessProbe"; {
		case !one.KeepsRunning():
			c.At(one.At.To(name)).Say("an init container has no probes, unless its restartPolicy is Always")
		case !readiness && probe.SuccessThreshold > 1:
			c.At(one.At.To(name).To("successThreshold")).Say("the successThreshold of a %s must be 1", name)
		case readiness && probe.TerminationGracePeriodSeconds != nil:
			c.At(one.At.To(name).To("terminationGracePeriodSeconds")).
				Say("a readinessProbe ends nothing, so it has no grace period")
		}
	})
}

func probePorts(c *check.Run, _ *check.Pod, one check.Container) {
	eachProbe(one, func(name string, probe *corev1.Probe) {
		var port intstr.IntOrString
		handler := "httpGet.port"
		if probe.HTTPGet != nil {
			port = probe.HTTPGet.Port
		} else if probe.TCPSocket != nil {
			port, handler = probe.TCPSocket.Port, "tcpSocket.port"
		}
		named := func(own corev1.ContainerPort) bool { return own.Name == port.StrVal }
		if port.Type == intstr.String && !slices.ContainsFunc(one.Ports, named) {
			c.At(one.At.To(name).To(handler)).Say("the container has no port named %q, so the probe can never pass", port.StrVal)
		}
	})
}

func envOrder(c *check.Run, _ *check.Pod, one check.Container) {
	for i := range one.Env {
		for _, name := range manifest.VariablesIn(one.Env[i].Value) {
			if slices.IndexFunc(one.Env, func(v corev1.EnvVar) bool { return v.Name == name }) > i {
				c.At(one.At.To("env").Item(i).To("value")).
					Say("%s is set only later, so the container gets the text $(%[1]s)", name)
			}
		}
	}
}
