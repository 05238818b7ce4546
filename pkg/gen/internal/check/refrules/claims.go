package refrules

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/check"
)

func claimRules() []check.Rule {
	return []check.Rule{
		check.Warning("single-node-claim", "Several pods share a claim only if its access mode lets them all start.",
			"use a ReadWriteMany or ReadOnlyMany claim, or give each pod its own with an ephemeral volume",
			check.OnPod(sharedClaims)),
	}
}

func sharedClaims(c *check.Run, p *check.Pod) {
	for i := range p.Spec.Volumes {
		source := p.Spec.Volumes[i].PersistentVolumeClaim
		if source == nil || !runsSeveral(c) {
			continue
		}
		o, _ := c.Find("", "PersistentVolumeClaim", source.ClaimName)
		claim, known := check.ValueOf[corev1.PersistentVolumeClaim](o)
		if !known {
			continue
		}
		at := c.At(p.At.To("volumes").Item(i).To("persistentVolumeClaim.claimName"))
		switch modes := claim.Spec.AccessModes; {
		case slices.Contains(modes, corev1.ReadWriteOncePod):
			at.Say("only one pod may use the claim %q, so the others never start", claim.Name)
		case slices.Equal(modes, []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}) && p.NamedNodes() != 1:
			at.Say("only one node may mount the claim %q, so pods on other nodes never start", claim.Name)
		}
	}
}

// runsSeveral reports whether the present workload keeps more than one pod running.
func runsSeveral(c *check.Run) bool {
	replicas, _ := strconv.Atoi(c.Self.Node.Str("spec", "replicas"))
	return replicas > 1 || c.Self.Kind == "DaemonSet" || c.AutoscalerOf(c.Self.Identity()) != nil
}
