package check

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

func containerSettings(c *check, _ *pod, one container) {
	if one.Image != strings.TrimSpace(one.Image) {
		c.at(one.at.to("image")).fix("remove it").say("the image has white space at one end")
	}
	for i := range one.Env {
		if from := one.Env[i].ValueFrom; from != nil && from.FileKeyRef != nil && c.cluster.kubernetes < 35 {
			c.at(one.at.to("env").item(i).to("valueFrom.fileKeyRef")).
				say("before Kubernetes 1.35, fileKeyRef needs the feature gate EnvFiles, which is off by default")
		}
	}
	for i := 0; c.cluster.kubernetes < 32 && i < len(one.Env); i++ {
		c.requireFormat("oldenv", one.Env[i].Name, one.at.to("env").item(i).to("name"))
	}
}

func restartPolicies(c *check, p *pod, one container) {
	if policy := one.RestartPolicy; policy != nil && c.cluster.kubernetes < 34 && (!one.init || !one.keepsRunning()) {
		c.at(one.at.to("restartPolicy")).
			say("before Kubernetes 1.34, only an init container has a restartPolicy, and it must be Always")
	}
	for i, resize := range one.ResizePolicy {
		if resize.RestartPolicy == corev1.RestartContainer && c.restartPolicy(p) == corev1.RestartPolicyNever {
			c.at(one.at.to("resizePolicy").item(i).to("restartPolicy")).fix("use NotRequired").
				say("the pod's restartPolicy is Never, so a resize cannot restart the container")
		}
	}
}

func hooks(c *check, p *pod, one container) {
	if one.Lifecycle == nil {
		return
	}
	if !one.keepsRunning() {
		c.at(one.at.to("lifecycle")).say("an init container has no lifecycle hooks, unless its restartPolicy is Always")
	}
	grace := *cmp.Or(p.spec.TerminationGracePeriodSeconds, new(int64(corev1.DefaultTerminationGracePeriodSeconds)))
	if grace < 0 && !c.self.builtinWorkload() {
		grace = 1 // as the API server rewrites it
	}
	sleeps := func(name string, hook *corev1.LifecycleHandler) {
		if hook == nil || hook.Sleep == nil {
			return
		}
		at := one.at.to("lifecycle").to(name).to("sleep.seconds")
		if hook.Sleep.Seconds > grace {
			c.at(at, p.at.to("terminationGracePeriodSeconds")).fix("raise terminationGracePeriodSeconds").
				say("the hook sleeps for %d seconds, but the pod has only %d to stop", hook.Sleep.Seconds, grace)
		} else if hook.Sleep.Seconds == 0 && c.cluster.kubernetes < 33 {
			c.at(at).fix("use 1 or more").say("before Kubernetes 1.33, a hook cannot sleep for 0 seconds")
		}
	}
	sleeps("postStart", one.Lifecycle.PostStart)
	sleeps("preStop", one.Lifecycle.PreStop)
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
