package check

import "fleetgen/pkg/gen/internal/manifest"

func imageRules() []rule {
	return []rule{
		policy("invalid-image", "Every image is a reference that a kubelet can pull. It is a warning for plain files, "+
			"whose images are often filled in on the way to the cluster.",
			"write it as registry/name:tag, with the name in lower case", onContainer(imageReference)),
		policy("unpinned-image",
			"Every image has a digest, or a tag other than latest, so that git says which build runs. It is a warning "+
				"for plain files.",
			"name a version or a digest", onContainer(imagePinned)),
	}
}

func imageReference(c *check, _ *pod, one container) {
	if c.hasFormat("image", one.Image) {
		return
	}
	report := c.at(one.at.to("image")).errorIf(c.set.Generated)
	if placeholder(one.Image) {
		report.fix("fill it in, or validate the rendered file").
			say("the image %s holds an unrendered placeholder", quoted(one.Image))
	} else {
		report.say("%s is not a valid image reference", quoted(one.Image))
	}
}

func imagePinned(c *check, _ *pod, one container) {
	allowed := c.set.Generated && !c.options.RequirePinnedImages
	if !manifest.Pinned(one.Image) && !allowed && c.hasFormat("image", one.Image) {
		c.at(one.at.to("image")).errorIf(c.options.RequirePinnedImages).
			say("the image %q is not pinned, so its pods may run different builds", one.Image)
	}
}
