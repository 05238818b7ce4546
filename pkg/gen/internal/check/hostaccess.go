package check

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// hostNamespaces tests what goes with sharing the node's network, processes, IPC or users.
func hostNamespaces(c *check, p *pod) {
	spec := p.spec
	if spec.HostPID && isTrue(spec.ShareProcessNamespace) {
		c.at(p.at.to("shareProcessNamespace"), p.at.to("hostPID")).say("shareProcessNamespace and hostPID cannot both be on")
	}
	ownUsers := spec.HostUsers != nil && !*spec.HostUsers
	if ownUsers && (spec.HostNetwork || spec.HostPID || spec.HostIPC) {
		c.at(p.at.to("hostUsers")).say("a pod with its own users cannot share the host's network, processes or IPC")
	}
	for _, one := range p.containers {
		if ownUsers && len(one.VolumeDevices) > 0 {
			c.at(one.at.to("volumeDevices"), p.at.to("hostUsers")).say("a pod with its own users cannot have volumeDevices")
		}
		if s := one.SecurityContext; s != nil && s.ProcMount != nil && *s.ProcMount == corev1.UnmaskedProcMount && !ownUsers {
			c.at(one.at.to("securityContext.procMount")).fix("set hostUsers: false on the pod").
				say("only a pod with its own users can have an Unmasked /proc")
		}
	}
	if spec.SecurityContext != nil {
		podSecurityContext(c, p, p.at.to("securityContext"))
	}
}

func podSecurityContext(c *check, p *pod, at *field) {
	s := p.spec.SecurityContext
	if policy := s.SELinuxChangePolicy; policy != nil && *policy != corev1.SELinuxChangePolicyRecursive &&
		c.cluster.kubernetes < 37 {
		c.at(at.to("seLinuxChangePolicy")).say("MountOption needs the feature gate SELinuxMount, which is off by default")
	}
	for i, sysctl := range s.Sysctls {
		name := strings.ReplaceAll(sysctl.Name, "/", ".")
		ipc := name == "kernel.sem" || strings.HasPrefix(name, "kernel.shm") || strings.HasPrefix(name, "kernel.msg") ||
			strings.HasPrefix(name, "fs.mqueue.")
		if p.spec.HostNetwork && strings.HasPrefix(name, "net.") || p.spec.HostIPC && ipc {
			c.at(at.to("sysctls").item(i).to("name")).fix("set it on the node").
				say("the pod shares the host's network or IPC, so it cannot set %s", sysctl.Name)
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
