package check

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
)

// volume returns the source of one of the pod's volumes, including those that its controller adds.
func (c *check) volume(p *pod, name string) *corev1.VolumeSource {
	if set, ok := c.self.value.(*appsv1.StatefulSet); ok {
		for i := range set.Spec.VolumeClaimTemplates {
			if set.Spec.VolumeClaimTemplates[i].Name == name {
				return &corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}
			}
		}
	}
	for i := range p.spec.Volumes {
		if p.spec.Volumes[i].Name == name {
			return &p.spec.Volumes[i].VolumeSource
		}
	}
	if name == sdkVolume && p.server != nil && p.spec.ServiceAccountName == "" {
		return &corev1.VolumeSource{}
	}
	return nil
}

func mounts(c *check, p *pod, one container) {
	unknown := func(name string, at *field) {
		var names []string
		for i := range p.spec.Volumes {
			names = append(names, p.spec.Volumes[i].Name)
		}
		for _, claim := range c.self.Node.Get("spec", "volumeClaimTemplates").Children() {
			names = append(names, claim.Str("metadata", "name"))
		}
		c.at(at).fix(diag.Suggest(name, names)).say("the pod has no volume %q", name)
	}
	for i, mount := range one.VolumeMounts {
		if c.volume(p, mount.Name) == nil {
			unknown(mount.Name, one.at.to("volumeMounts").item(i).to("name"))
		}
	}
	for i, device := range one.VolumeDevices {
		if c.volume(p, device.Name) == nil {
			unknown(device.Name, one.at.to("volumeDevices").item(i).to("name"))
		}
	}
	for i := range one.Env {
		if from := one.Env[i].ValueFrom; from != nil && from.FileKeyRef != nil &&
			c.volume(p, from.FileKeyRef.VolumeName) == nil {
			unknown(from.FileKeyRef.VolumeName, one.at.to("env").item(i).to("valueFrom.fileKeyRef.volumeName"))
		}
	}
}

func mountSettings(c *check, p *pod, one container) {
	for i, mount := range one.VolumeMounts {
		if mode := mount.MountPropagation; mode != nil && *mode == corev1.MountPropagationBidirectional &&
			!isTrue(one.security().Privileged) {
			c.at(one.at.to("volumeMounts").item(i).to("mountPropagation")).
				say("only a privileged container may have a Bidirectional mount")
		}
	}
	for i := range repeats(one.VolumeDevices, func(device corev1.VolumeDevice) string { return device.Name }) {
		c.at(one.at.to("volumeDevices").item(i).to("name")).fix("keep one of them").say("the volume is a device twice")
	}
	for i, device := range one.VolumeDevices {
		at := one.at.to("volumeDevices").item(i)
		if source := c.volume(p, device.Name); source != nil && source.PersistentVolumeClaim == nil &&
			source.Ephemeral == nil {
			c.at(at.to("name")).fix("use volumeMounts").say("only the volume of a claim can be a device")
		}
		if slices.ContainsFunc(one.VolumeMounts,
			func(m corev1.VolumeMount) bool { return m.Name == device.Name || m.MountPath == device.DevicePath }) {
			c.at(at).fix("keep one of them").say("the container also mounts this volume, or mounts one at this path")
		}
	}
}

// ephemeralClaims tests the claims that are made for a Pod, which are named after it and the volume.
func ephemeralClaims(c *check, p *pod) {
	if c.self.Kind != "Pod" || c.self.Name == "" {
		return
	}
	for i, volume := range p.spec.Volumes {
		at := p.at.to("volumes").item(i)
		if volume.Ephemeral != nil && len(c.self.Name)+len(volume.Name) >= 253 {
			c.at(at.to("name")).fix("shorten it").say("the claim's name, which joins the pod's and the volume's, is too long")
		}
		if volume.PersistentVolumeClaim == nil {
			continue
		}
		name, own := strings.CutPrefix(volume.PersistentVolumeClaim.ClaimName, c.self.Name+"-")
		if source := c.volume(p, name); own && source != nil && source.Ephemeral != nil {
			c.at(at.to("persistentVolumeClaim.claimName")).fix("mount that volume").
				say("this claim belongs to the ephemeral volume %q", name)
		}
	}
}
