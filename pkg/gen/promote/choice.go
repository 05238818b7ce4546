package promote

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/distribution/reference"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// choice returns the image that a container should run, or "" if the promotion does not reach it.
type choice func(model.Build) (string, diag.Findings)

// choice checks what is to be promoted, and returns how each container's image follows from it.
// The source is the From region, and regions have every container that the promotion could reach.
func (p *promotion) choice(source *model.Region, regions []*model.Region) (choice, diag.Findings) {
	for _, image := range p.Images {
		if _, err := reference.ParseNormalizedNamed(image); err != nil {
			return nil, lookup.Refuse("write it as registry/name:tag", "%q is not an image reference", image)
		}
	}
	r := newRepositories(regions)
	switch {
	case p.Workload != "":
		return p.namedChoice(r, source)
	case source != nil:
		return r.regionChoice(source), nil
	}
	return r.imagesChoice(p.Images)
}

// namedChoice reaches the one container that the promotion names.
func (p *promotion) namedChoice(r repositories, source *model.Region) (choice, diag.Findings) {
	if refusal := checkWorkload(p.Model, p.Workload); refusal != nil {
		return nil, refusal
	}
	var image manifest.Image
	var refusal diag.Findings
	keepsRegistry := source != nil || len(p.Where.Regions) == 0
	switch {
	case p.Tag != "":
		image.Version, refusal = tagVersion(p.Tag)
	case source != nil && len(source.Images(p.Workload)) == 0:
		refusal = lookup.Refuse("name a region that does, or give the image", "region %s does not run %s", p.From, p.Workload)
	case source != nil:
		image, refusal = oneBuild(source.Images(p.Workload), "the clusters of "+p.From+" run different builds of "+p.Workload)
	case keepsRegistry:
		image = manifest.SplitImage(p.Images[0])
	default:
		image = p.unmirrored(manifest.SplitImage(p.Images[0]))
	}
	return func(b model.Build) (string, diag.Findings) {
		switch {
		case b.Workload != p.Workload:
			return "", nil
		case p.Tag != "":
			return manifest.SplitImage(b.Image).Repository + image.Version, nil
		case keepsRegistry:
			return r.keepRegistry(b, image)
		}
		return image.String(), nil
	}, refusal
}

var tagPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(fmt.Sprintf(`^(%s)?(@%s)?$`, reference.TagRegexp, reference.DigestRegexp))
})

// tagVersion takes a tag, a digest or both. Whatever digest the image had does not carry over, since it would win.
func tagVersion(tag string) (string, diag.Findings) {
	if strings.HasPrefix(tag, "sha256:") {
		tag = "@" + tag
	}
	if !tagPattern().MatchString(tag) {
		return "", lookup.Refuse("give only what follows the colon, such as 1.6.0", "%q is not a tag", tag)
	}
	return strings.Replace(":"+tag, ":@", "@", 1), nil
}

// oneBuild returns the first of some images, unless they are different builds.
func oneBuild(images []string, problem string) (manifest.Image, diag.Findings) {
	first := manifest.SplitImage(images[0])
	for _, image := range images[1:] {
		if !sameBuild(first, manifest.SplitImage(image)) {
			return first, lookup.Refuse("give one image: "+strings.Join(images, " or "), "%s", problem)
		}
	}
	return first, nil
}

// unmirrored returns an image's original name, if the user gave the name that a target's mirror has for the image.
func (p *promotion) unmirrored(image manifest.Image) manifest.Image {
	for _, region := range p.targets {
		for _, b := range region.BuildsByKey()[p.Workload] {
			if manifest.SplitImage(b.Mirrors.Apply(b.Image)).Repository == image.Repository {
				image.Repository = manifest.SplitImage(b.Image).Repository
				return image
			}
		}
	}
	return image
}

// keepRegistry returns the name that an image has in the registry which a container pulls from.
func (r repositories) keepRegistry(b model.Build, image manifest.Image) (string, diag.Findings) {
	now := manifest.SplitImage(b.Image)
	sameRegistry := now.Registry() == image.Registry()
	switch {
	case r.copies(now, image), !sameRegistry && now.Base() == image.Base():
		return now.Repository + image.Version, nil
	case sameRegistry:
		return image.String(), nil
	}
	return "", lookup.Refuse("to change the registry on purpose, give the image with --region",
		"%s runs %s, and this kind of promotion never moves it to %s", b.Workload, now.Repository, image.Registry())
}

// imagesChoice reaches every container that runs the repository of one of the images.
func (r repositories) imagesChoice(images []string) (choice, diag.Findings) {
	for _, image := range images {
		if split := manifest.SplitImage(image); r[split.FullRepository()] == nil {
			known := slices.Sorted(maps.Keys(r))
			return nil, lookup.Refuse(diag.Suggest(split.FullRepository(), known), "no container runs %s", split.Repository)
		}
	}
	return r.byRepository(images, "different builds were given for"), nil
}

// regionChoice gives a container what the same container runs in the source region. One that the source lacks,
// such as a mode that only production has, gets the source's build of its repository.
func (r repositories) regionChoice(source *model.Region) choice {
	own := source.BuildsByKey()
	released := slices.DeleteFunc(source.Builds(), func(b model.Build) bool {
		return b.Owner.Frozen || b.Draining || !b.TakesBuilds()
	})
	others := r.byRepository(model.Images(released), source.Name+" runs different builds that could go to")
	return func(b model.Build) (string, diag.Findings) {
		if same := own[b.Workload]; same != nil && b.CanaryOf == "" {
			problem := "the clusters of " + source.Name + " run different builds of"
			if image, refusal := r.byRepository(model.Images(same), problem)(b); image != "" || refusal != nil {
				return image, refusal
			}
		}
		return others(b)
	}
}

// byRepository gives a container the version of whichever image is of its repository, or of a copy of that.
func (r repositories) byRepository(images []string, problem string) choice {
	byBase := map[string][]string{}
	for _, image := range images {
		base := manifest.SplitImage(image).Base()
		byBase[base] = append(byBase[base], image)
	}
	return func(b model.Build) (string, diag.Findings) {
		now := manifest.SplitImage(b.Image)
		matching := slices.DeleteFunc(slices.Clone(byBase[now.Base()]), func(image string) bool {
			return !r.copies(now, manifest.SplitImage(image))
		})
		if len(matching) == 0 {
			return "", nil
		}
		image, refusal := oneBuild(matching, problem+" "+b.Workload)
		return now.Repository + image.Version, refusal
	}
}

// checkWorkload refuses a name that no region runs, and a container that takes no build.
func checkWorkload(m *model.Project, workload string) diag.Findings {
	var known []string
	for _, region := range m.Regions {
		for _, b := range region.Builds() {
			switch {
			case b.Workload != workload:
				known = append(known, b.Workload)
			case b.CanaryOf != "":
				remedy := "set canary.image in fleet " + b.CanaryOf + ", or promote " + b.CanaryOf + " itself"
				return lookup.Refuse(remedy, "%s is a canary, which takes no build", workload)
			case b.Raw:
				return lookup.Refuse("move it to sidecars, or edit its image", "%s is under pod, and takes no build", workload)
			default:
				return nil
			}
		}
	}
	if m.Revisions.Started() && (m.Input.Has("fleets", workload) || m.Input.Has("services", workload)) {
		return lookup.Refuse("if it is new, promote the input, with no workload", "no region runs %s", workload)
	}
	return lookup.Unknown("fleet or service", workload, known)
}
