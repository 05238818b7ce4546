package kuberules

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/check"
)

// operatingSystem refuses the fields that belong to the other system, in a pod that names its own.
func operatingSystem(c *check.Run, p *check.Pod) {
	if p.Spec.OS == nil {
		return
	}
	ofPod, ofContainer := []string{"windowsOptions"}, []string{"windowsOptions"}
	before := len(c.Findings)
	refuse := func(parent *check.Field, names ...string) {
		block := c.Self.Node.Get(parent.Path()...)
		for _, name := range names {
			if n := block.Get(name); block.Has(name) && (name != "sysctls" || len(n.Kids) > 0) {
				c.At(parent.To(name), p.At.To("os")).Say("a %s pod cannot set %s", p.Spec.OS.Name, name)
			}
		}
	}
	if p.Spec.OS.Name == corev1.Windows {
		both := []string{"appArmorProfile", "seLinuxOptions", "seccompProfile", "runAsUser", "runAsGroup"}
		ofPod = slices.Concat(both, []string{
			"fsGroup", "fsGroupChangePolicy", "sysctls", "supplementalGroups", "supplementalGroupsPolicy", "seLinuxChangePolicy",
		})
		ofContainer = slices.Concat(both, []string{
			"capabilities", "readOnlyRootFilesystem", "privileged", "allowPrivilegeEscalation", "procMount",
		})
		refuse(p.At, "hostUsers", "shareProcessNamespace", "resources")
		if p.Spec.HostPID {
			refuse(p.At, "hostPID")
		}
		if p.Spec.HostIPC {
			refuse(p.At, "hostIPC")
		}
	}
	refuse(p.At.To("securityContext"), ofPod...)
	for _, one := range p.Containers {
		refuse(one.At.To("securityContext"), ofContainer...)
	}
	if p.Server != nil && p.Spec.OS.Name == corev1.Windows && len(c.Findings) == before {
		c.At(p.At.To("os")).Fix("remove os, and select the nodes with the label kubernetes.io/os: windows").
			Say("Agones gives the SDK sidecar a runAsUser, which a windows pod cannot set")
	}
}

// hostProcesses tests the pods that run as processes on a Windows node.
func hostProcesses(c *check.Run, p *check.Pod) {
	const path = "securityContext.windowsOptions.hostProcess"
	unset := &corev1.WindowsSecurityContextOptions{}
	shared := cmp.Or(podSecurityOf(p).WindowsOptions, unset).HostProcess
	var at *check.Field
	// The SDK sidecar has only the pod's setting.
	everyOne := p.Server == nil || check.IsTrue(shared)
	for _, one := range p.Containers {
		switch own := cmp.Or(containerSecurity(one).WindowsOptions, unset).HostProcess; {
		case own != nil && shared != nil && *own != *shared:
			c.At(one.At.To(path), p.At.To(path)).Say("the container's hostProcess differs from the pod's")
			return
		case check.IsTrue(own):
			at = one.At.To(path)
		case check.IsTrue(shared):
			at = p.At.To(path)
		default:
			everyOne = false
		}
	}
	if at != nil && !everyOne {
		c.At(at).Fix("set it in the pod's securityContext").Say("if one container is a host process, all must be")
	} else if at != nil && !p.Spec.HostNetwork {
		c.At(at).Fix("set hostNetwork: true").Say("a pod of host processes needs the host's network")
	}
}
