package kuberules

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/check"
)

// hostNamespaces tests what goes with sharing the node's network, processes, IPC or users.
func hostNamespaces(c *check.Run, p *check.Pod) {
	spec := p.Spec
	if spec.HostPID && check.IsTrue(spec.ShareProcessNamespace) {
		c.At(p.At.To("shareProcessNamespace"), p.At.To("hostPID")).Say("shareProcessNamespace and hostPID cannot both be on")
	}
	ownUsers := spec.HostUsers != nil && !*spec.HostUsers
	if ownUsers && (spec.HostNetwork || spec.HostPID || spec.HostIPC) {
		c.At(p.At.To("hostUsers")).Say("a pod with its own users cannot share the host's network, processes or IPC")
	}
	for _, one := range p.Containers {
		if ownUsers && len(one.VolumeDevices) > 0 {
			c.At(one.At.To("volumeDevices"), p.At.To("hostUsers")).Say("a pod with its own users cannot have volumeDevices")
		}
		if s := one.SecurityContext; s != nil && s.ProcMount != nil && *s.ProcMount == corev1.UnmaskedProcMount && !ownUsers {
			c.At(one.At.To("securityContext.procMount")).Fix("set hostUsers: false on the pod").
				Say("only a pod with its own users can have an Unmasked /proc")
		}
	}
}

func podSecurityContext(c *check.Run, p *check.Pod) {
	s, at := p.Spec.SecurityContext, p.At.To("securityContext")
	if s == nil {
		return
	}
	if policy := s.SELinuxChangePolicy; policy != nil && *policy != corev1.SELinuxChangePolicyRecursive &&
		c.Cluster.KubernetesMinor < 37 {
		c.At(at.To("seLinuxChangePolicy")).Say("MountOption needs the feature gate SELinuxMount, which is off by default")
	}
	for i, sysctl := range s.Sysctls {
		name := strings.ReplaceAll(sysctl.Name, "/", ".")
		ipc := name == "kernel.sem" || strings.HasPrefix(name, "kernel.shm") || strings.HasPrefix(name, "kernel.msg") ||
			strings.HasPrefix(name, "fs.mqueue.")
		if p.Spec.HostNetwork && strings.HasPrefix(name, "net.") || p.Spec.HostIPC && ipc {
			c.At(at.To("sysctls").Item(i).To("name")).Fix("set it on the node").
				Say("the pod shares the host's network or IPC, so it cannot set %s", sysctl.Name)
		}
	}
}

func containerUser(c *check.Run, p *check.Pod, one check.Container) {
	own, shared := containerSecurity(one), podSecurityOf(p)
	nonRoot, user, at := cmp.Or(own.RunAsNonRoot, shared.RunAsNonRoot), own.RunAsUser, one.At
	if user == nil {
		user, at = shared.RunAsUser, p.At
	}
	if check.IsTrue(nonRoot) && user != nil && *user == 0 {
		c.At(at.To("securityContext.runAsUser")).Fix("run as another user, or set runAsNonRoot: false").
			Say("user 0 is root, which runAsNonRoot forbids, so the container never starts")
	}
}
