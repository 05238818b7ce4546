package kuberules

import (
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

func imageRules() []check.Rule {
	return []check.Rule{
		check.Policy("invalid-image", "Every image is a reference that a kubelet can pull. It is a warning for plain files, "+
			"whose images are often filled in on the way to the cluster.",
			"write it as registry/name:tag, with the name in lower case", check.OnContainer(imageReference)),
		check.Policy("unpinned-image",
			"Every image has a digest, or a tag other than latest, so that git says which build runs. It is a warning "+
				"for plain files.",
			"name a version or a digest", check.OnContainer(imagePinned)),
	}
}

func imageReference(c *check.Run, _ *check.Pod, one check.Container) {
	if c.HasFormat("image", one.Image) {
		return
	}
	report := c.At(one.At.To("image")).ErrorIf(c.Set.Generated)
	if check.Placeholder(one.Image) {
		report.Fix("fill it in, or validate the rendered file").
			Say("the image %s holds an unrendered placeholder", check.Quoted(one.Image))
	} else {
		report.Say("%s is not a valid image reference", check.Quoted(one.Image))
	}
}

func imagePinned(c *check.Run, _ *check.Pod, one check.Container) {
	allowed := c.Set.Generated && !c.Options.RequirePinnedImages
	if !manifest.Pinned(one.Image) && !allowed && c.HasFormat("image", one.Image) {
		c.At(one.At.To("image")).ErrorIf(c.Options.RequirePinnedImages).
			Say("the image %q is not pinned, so its pods may run different builds", one.Image)
	}
}
