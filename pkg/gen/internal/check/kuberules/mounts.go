package kuberules

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/check"
)

// volumeNamed returns the source of one of the pod's volumes, including those that its controller adds.
func volumeNamed(c *check.Run, p *check.Pod, name string) *corev1.VolumeSource {
	if set, ok := c.Self.Value.(*appsv1.StatefulSet); ok {
		for i := range set.Spec.VolumeClaimTemplates {
			if set.Spec.VolumeClaimTemplates[i].Name == name {
				return &corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{}}
			}
		}
	}
	for i := range p.Spec.Volumes {
		if p.Spec.Volumes[i].Name == name {
			return &p.Spec.Volumes[i].VolumeSource
		}
	}
	if name == check.SDKVolume && p.Server != nil && p.Spec.ServiceAccountName == "" {
		return &corev1.VolumeSource{}
	}
	return nil
}

func mounts(c *check.Run, p *check.Pod, one check.Container) {
	unknown := func(name string, at *check.Field) {
		var names []string
		for i := range p.Spec.Volumes {
			names = append(names, p.Spec.Volumes[i].Name)
		}
		for _, claim := range c.Self.Node.Get("spec", "volumeClaimTemplates").Children() {
			names = append(names, claim.Str("metadata", "name"))
		}
		c.At(at).Fix(diag.Suggest(name, names)).Say("the pod has no volume %q", name)
	}
	for i, mount := range one.VolumeMounts {
		if volumeNamed(c, p, mount.Name) == nil {
			unknown(mount.Name, one.At.To("volumeMounts").Item(i).To("name"))
		}
	}
	for i, device := range one.VolumeDevices {
		if volumeNamed(c, p, device.Name) == nil {
			unknown(device.Name, one.At.To("volumeDevices").Item(i).To("name"))
		}
	}
	for i := range one.Env {
		if from := one.Env[i].ValueFrom; from != nil && from.FileKeyRef != nil &&
			volumeNamed(c, p, from.FileKeyRef.VolumeName) == nil {
			unknown(from.FileKeyRef.VolumeName, one.At.To("env").Item(i).To("valueFrom.fileKeyRef.volumeName"))
		}
	}
}

func mountSettings(c *check.Run, p *check.Pod, one check.Container) {
	for i, mount := range one.VolumeMounts {
		if mode := mount.MountPropagation; mode != nil && *mode == corev1.MountPropagationBidirectional &&
			!check.IsTrue(containerSecurity(one).Privileged) {
			c.At(one.At.To("volumeMounts").Item(i).To("mountPropagation")).
				Say("only a privileged container may have a Bidirectional mount")
		}
	}
	for i := range check.Repeats(one.VolumeDevices, func(device corev1.VolumeDevice) string { return device.Name }) {
		c.At(one.At.To("volumeDevices").Item(i).To("name")).Fix("keep one of them").Say("the volume is a device twice")
	}
	for i, device := range one.VolumeDevices {
		at := one.At.To("volumeDevices").Item(i)
		if source := volumeNamed(c, p, device.Name); source != nil && source.PersistentVolumeClaim == nil &&
			source.Ephemeral == nil {
			c.At(at.To("name")).Fix("use volumeMounts").Say("only the volume of a claim can be a device")
		}
		if slices.ContainsFunc(one.VolumeMounts,
			func(m corev1.VolumeMount) bool { return m.Name == device.Name || m.MountPath == device.DevicePath }) {
			c.At(at).Fix("keep one of them").Say("the container also mounts this volume, or mounts one at this path")
		}
	}
}

// ephemeralClaims tests the claims that are made for a Pod, which are named after it and the volume.
func ephemeralClaims(c *check.Run, p *check.Pod) {
	if c.Self.Kind != "Pod" || c.Self.Name == "" {
		return
	}
	for i, volume := range p.Spec.Volumes {
		at := p.At.To("volumes").Item(i)
		if volume.Ephemeral != nil && len(c.Self.Name)+len(volume.Name) >= 253 {
			c.At(at.To("name")).Fix("shorten it").Say("the claim's name, which joins the pod's and the volume's, is too long")
		}
		if volume.PersistentVolumeClaim == nil {
			continue
		}
		name, own := strings.CutPrefix(volume.PersistentVolumeClaim.ClaimName, c.Self.Name+"-")
		if source := volumeNamed(c, p, name); own && source != nil && source.Ephemeral != nil {
			c.At(at.To("persistentVolumeClaim.claimName")).Fix("mount that volume").
				Say("this claim belongs to the ephemeral volume %q", name)
		}
	}
}
