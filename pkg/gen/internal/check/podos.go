package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// operatingSystem refuses the fields that belong to the other system, in a pod that names its own.
func operatingSystem(c *check, p *pod) {
	if p.spec.OS == nil {
		return
	}
	ofPod, ofContainer := []string{"windowsOptions"}, []string{"windowsOptions"}
	before := len(c.findings)
	refuse := func(parent *field, names ...string) {
		block := c.self.Node.Get(parent.path()...)
		for _, name := range names {
			if n := block.Get(name); block.Has(name) && (name != "sysctls" || len(n.Kids) > 0) {
				c.at(parent.to(name), p.at.to("os")).say("a %s pod cannot set %s", p.spec.OS.Name, name)
			}
		}
	}
	if p.spec.OS.Name == corev1.Windows {
		both := []string{"appArmorProfile", "seLinuxOptions", "seccompProfile", "runAsUser", "runAsGroup"}
		ofPod = slices.Concat(both, []string{
			"fsGroup", "fsGroupChangePolicy", "sysctls", "supplementalGroups", "supplementalGroupsPolicy", "seLinuxChangePolicy",
		})
		ofContainer = slices.Concat(both, []string{
			"capabilities", "readOnlyRootFilesystem", "privileged", "allowPrivilegeEscalation", "procMount",
		})
		refuse(p.at, "hostUsers", "shareProcessNamespace", "resources")
		if p.spec.HostPID {
			refuse(p.at, "hostPID")
		}
		if p.spec.HostIPC {
			refuse(p.at, "hostIPC")
		}
	}
	refuse(p.at.to("securityContext"), ofPod...)
	for _, one := range p.containers {
		refuse(one.at.to("securityContext"), ofContainer...)
	}
	if p.server != nil && p.spec.OS.Name == corev1.Windows && len(c.findings) == before {
		c.at(p.at.to("os")).fix("remove os, and select the nodes with the label kubernetes.io/os: windows").
			say("Agones gives the SDK sidecar a runAsUser, which a windows pod cannot set")
	}
}

// hostProcesses tests the pods that run as processes on a Windows node.
func hostProcesses(c *check, p *pod) {
	const path = "securityContext.windowsOptions.hostProcess"
	var shared *bool
	if s := p.spec.SecurityContext; s != nil && s.WindowsOptions != nil {
		shared = s.WindowsOptions.HostProcess
	}
	var at *field
	// The SDK sidecar has only the pod's setting.
	everyOne := p.server == nil || isTrue(shared)
	for _, one := range p.containers {
		var own *bool
		if s := one.SecurityContext; s != nil && s.WindowsOptions != nil {
			own = s.WindowsOptions.HostProcess
		}
		switch {
		case own != nil && shared != nil && *own != *shared:
			c.at(one.at.to(path), p.at.to(path)).say("the container's hostProcess differs from the pod's")
			return
		case isTrue(own):
			at = one.at.to(path)
		case isTrue(shared):
			at = p.at.to(path)
		default:
			everyOne = false
		}
	}
	if at != nil && !everyOne {
		c.at(at).fix("set it in the pod's securityContext").say("if one container is a host process, all must be")
	} else if at != nil && !p.spec.HostNetwork {
		c.at(at).fix("set hostNetwork: true").say("a pod of host processes needs the host's network")
	}
}
