package promote

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// start puts every region on a first revision, which reproduces what is deployed.
func (p *promotion) start(ctx context.Context) (diag.Findings, error) {
	first, refusal, err := p.Project.DeployedLayers(ctx, p.Model, p.targets)
	if err != nil || refusal != nil {
		return refusal, err
	}
	tried, _, err := p.try(first, p.Model.Regions)
	if err != nil {
		return nil, err
	}
	first = first.With(withContainers(nil, tried.Regions))
	first.Number = p.Store.NextNumber()
	p.Store.Add(first)
	for _, region := range tried.Regions {
		p.Store.Put(region.Name, revision.Entry{Revision: first.Name})
	}
	if p.Model, _, err = p.Project.Resolve(p.Model, p.Store.Clone(), nil); err != nil {
		return nil, err
	}
	p.targets = p.targetsIn(p.Model)
	return nil, nil
}

// try resolves regions as they would be on a revision. It leaves out those that follow the input.
func (p *promotion) try(r *revision.Revision, regions []*model.Region) (*model.Project, diag.Findings, error) {
	entries := map[string]revision.Entry{}
	for _, region := range regions {
		if !region.FollowsInput() {
			entries[region.Name] = revision.Entry{Revision: r.Name}
		}
	}
	return p.Try(entries, r)
}

// withContainers returns some builds, and one for each other container of the regions.
func withContainers(builds revision.Builds, regions []*model.Region) revision.Builds {
	builds = slices.Clone(builds)
	for _, region := range regions {
		for _, b := range region.Builds() {
			if known := builds.Find(b.Choice.Container); known != nil {
				known.Frozen = known.Frozen && b.Owner.Frozen
			} else if b.TakesBuilds() {
				builds.Set(revision.Build{Container: b.Choice.Container, Image: cmp.Or(b.Revised, b.Image), Frozen: b.Owner.Frozen})
			}
		}
	}
	return builds
}

// release decides on the one revision that every target gets, and returns it by region.
func (p *promotion) release() (map[string]*revision.Revision, diag.Findings, error) {
	base, source, refusal := p.stored()
	if refusal != nil {
		return nil, refusal, nil
	}
	fromInput := base == nil
	var tried *model.Project
	var err error
	if fromInput {
		base, tried, refusal, err = p.fromInput()
	} else {
		tried, _, err = p.try(base, p.targets)
	}
	if err != nil || refusal != nil {
		return nil, refusal, err
	}
	if len(p.Images) > 0 || source != nil {
		if p.choose, refusal = p.choice(source, slices.Concat(p.Model.Regions, tried.Regions)); refusal != nil {
			return nil, refusal, nil
		}
	}
	targets := p.targetsIn(tried)
	changes, refusal := p.checkTargets(targets, source)
	if refusal != nil {
		return nil, refusal, nil
	}
	next := *base
	if changes || fromInput {
		builds := withContainers(base.Builds, targets)
		for i, b := range builds {
			if image := p.newImage(b); !b.Frozen && image != b.Image {
				builds[i] = p.stamped(b, image, true)
			}
		}
		next = *base.With(builds)
		next.Number = p.number
		// A revision that is adapted on its way to a later wave is still the same release, for rollback --all.
		if !fromInput && !slices.ContainsFunc(p.targets, func(r *model.Region) bool { return r.Revision == base.Name }) {
			next.Number = base.Number
		}
	}
	if fromInput {
		if refusal, err := p.checkLaterWaves(&next); err != nil || refusal != nil {
			return nil, refusal, err
		}
	}
	revisions := map[string]*revision.Revision{}
	for _, region := range p.targets {
		revisions[region.Name] = &next
	}
	return revisions, nil, nil
}

// newImage returns the image that the promotion leaves one of a revision's containers with.
func (p *promotion) newImage(b revision.Build) string {
	return cmp.Or(p.chosen(model.Build{Workload: b.Key, Image: b.Image}), b.Image)
}

// stamped returns a container's build with another image, which counts as newer than the one that it replaces.
// A build that is promoted with a hold is a rollback by hand, and so is never the newest.
func (p *promotion) stamped(b revision.Build, image string, release bool) revision.Build {
	b.Image, b.Fix = image, p.number
	if release {
		b.Release, b.Fix = p.number, 0
	}
	if p.Hold != "" {
		b.Release, b.Fix = 0, 0
	}
	return b
}

// stored returns the existing revision that the promotion starts from, or nil if it starts from the input.
// The region is the one that From names.
func (p *promotion) stored() (*revision.Revision, *model.Region, diag.Findings) {
	switch {
	case p.To != "" && p.Store.Get(p.To) == nil:
		var names []string
		for _, r := range p.Store.All() {
			names = append(names, r.Name)
		}
		remedy := cmp.Or(diag.DidYouMean(p.To, names), "`fleetgen history` lists the revisions")
		return nil, nil, lookup.Refuse(remedy, "there is no revision %q", p.To)
	case p.To != "":
		return p.Store.Get(p.To), nil, nil
	case p.From != "":
		source, refusal := lookup.Region(p.Model, p.From)
		if refusal != nil {
			return nil, nil, refusal
		}
		if p.Store.Withdrawn(source.Revision) && !p.Again {
			message := "region " + p.From + " runs revision " + source.Revision + ", which was rolled back and is withdrawn"
			return nil, nil, diag.Findings{ruleWithdrawn.At(diag.Pos{}, "", message)}
		}
		return p.Store.Get(source.Revision), source, nil
	}
	firstWave := slices.MinFunc(p.targets, func(a, b *model.Region) int { return a.Wave - b.Wave }).Wave
	for _, region := range slices.Backward(p.Model.ByWave()) {
		if r := p.Store.Get(region.Revision); r != nil && region.Wave < firstWave && p.runsImages(region, r) {
			return r, nil, nil
		}
	}
	return nil, nil, nil
}

// runsImages reports whether a region runs all the promotion's images. If the region runs no container of an image's
// repository, it is enough that its revision has the image.
func (p *promotion) runsImages(region *model.Region, r *revision.Revision) bool {
	builds := slices.DeleteFunc(region.Builds(), func(b model.Build) bool { return b.Owner.Frozen || !b.TakesBuilds() })
	for _, text := range p.Images {
		image := manifest.SplitImage(text)
		own := slices.DeleteFunc(model.Images(builds), func(s string) bool {
			return manifest.SplitImage(s).Base() != image.Base()
		})
		matches := func(s string) bool { return sameBuild(manifest.SplitImage(s), image) }
		inRevision := func(b revision.Build) bool { return !b.Frozen && matches(b.Image) }
		if !slices.ContainsFunc(own, matches) && (len(own) > 0 || !slices.ContainsFunc(r.Builds, inRevision)) {
			return false
		}
	}
	return len(p.Images) > 0
}

// fromInput freezes the input with the newest good builds. It also returns every region as it would be on that.
func (p *promotion) fromInput() (*revision.Revision, *model.Project, diag.Findings, error) {
	layers, err := p.Project.Freeze(p.Model.Input)
	if err != nil {
		return nil, nil, nil, err
	}
	// A new container starts on what the containers with the same input image really run, even if that is a pin.
	newest := p.Store.NewestBuilds()
	running := slices.Clone(newest)
	for _, b := range p.targets[0].Builds() {
		if known := running.Find(b.Choice.Container); known != nil && known.Release+known.Fix == 0 {
			known.Image = b.Image
		}
	}
	tried, found, err := p.try(layers.With(running), p.Model.Regions)
	if err != nil {
		return nil, nil, nil, err
	}
	builds := withContainers(nil, tried.Regions)
	for i, b := range builds {
		if known := newest.Find(b.Container); known != nil {
			builds[i].Image, builds[i].Release, builds[i].Fix = known.Image, known.Release, known.Fix
		} else if b.Image != b.Written {
			builds[i] = p.stamped(b, b.Image, false)
		}
	}
	mistakes, err := p.Project.Mistakes(tried, nil, found)
	return layers.With(builds), tried, mistakes, err
}

// checkLaterWaves makes sure that the regions which the promotion leaves out could run its revision. Generating checks
// the targets. Another region needs rendering only if it would get an edit, or a build that no region before it has.
func (p *promotion) checkLaterWaves(next *revision.Revision) (diag.Findings, error) {
	tried, found, err := p.try(next, p.Model.Regions)
	if err != nil {
		return nil, err
	}
	var later []*model.Region
	waiting, seen := next.Waiting(p.Store), map[string]bool{}
	for _, region := range tried.ByWave() {
		unchecked := len(waiting(region.Name, region.Environment)) > 0
		for _, b := range region.Builds() {
			unchecked = unchecked || b.Revised != b.Written && !seen[b.Revised]
			seen[b.Revised] = true
		}
		if unchecked && !p.isTarget(region) {
			later = append(later, region)
		}
	}
	return p.Project.Mistakes(tried, later, found)
}

// checkTargets refuses a choice that cannot be made for some target, and reports whether it changes any build.
func (p *promotion) checkTargets(targets []*model.Region, source *model.Region) (changes bool, _ diag.Findings) {
	if p.choose == nil {
		return false, nil
	}
	var inSource map[string][]model.Build
	if source != nil {
		inSource = source.BuildsByKey()
	}
	for _, region := range targets {
		reached := false
		for _, b := range region.Builds() {
			b.Image = cmp.Or(b.Revised, b.Image)
			image, refusal := p.choose(b)
			reached = reached || image != ""
			switch {
			case !b.TakesBuilds() || b.Owner.Frozen && p.Workload == "":
			case refusal != nil && source != nil && inSource[b.Workload] == nil:
				// The source lacks this workload, and runs several builds of its repository. The revision decides.
			case refusal != nil:
				refusal[0].Message = "in " + region.Name + ", " + refusal[0].Message
				return false, refusal
			default:
				changes = changes || image != "" && image != b.Image
			}
		}
		switch what := cmp.Or(p.Workload, strings.Join(p.Images, " or ")); {
		case reached || what == "" || p.StartsRelease:
		case len(p.Where.Regions) > 0:
			return false, lookup.Refuse("leave that region out", "region %s does not run %s", region.Name, what)
		case p.Workload != "":
			p.Row(region.Name).Skipped = "does not run " + what
		}
	}
	return changes, nil
}

// hotfix gives each target its own revision, with the build of one container changed.
func (p *promotion) hotfix() (map[string]*revision.Revision, diag.Findings, error) {
	var source *model.Region
	var refusal diag.Findings
	if p.From != "" {
		source, refusal = lookup.Region(p.Model, p.From)
	}
	if refusal == nil {
		p.choose, refusal = p.choice(source, p.Model.Regions)
	}
	if refusal == nil {
		_, refusal = p.checkTargets(p.targets, nil)
	}
	if refusal != nil {
		return nil, refusal, nil
	}
	p.targets = p.targetsIn(p.Model)
	groups := map[string][]*model.Region{}
	for _, region := range p.targets {
		groups[region.Revision] = append(groups[region.Revision], region)
	}
	// A hotfix to the first wave starts a release, as where CI promotes each build by its tag.
	firstWave := p.Model.ByWave()[0].Wave
	release := slices.ContainsFunc(p.targets, func(r *model.Region) bool { return r.Wave == firstWave })
	revisions := map[string]*revision.Revision{}
	for name, regions := range groups {
		base := p.Store.Get(name)
		builds, changed := withContainers(base.Builds, regions), false
		for i, b := range builds {
			// The revision may go on to other regions, so the build changes whichever image their input gives.
			if image := p.newImage(b); image != b.Image {
				builds[i], changed = p.stamped(b, p.inOwnRegistry(b, image, regions), release), true
			}
		}
		next := *base
		if changed {
			next = *base.With(builds)
			next.Number = p.number
		}
		for _, region := range regions {
			revisions[region.Name] = &next
		}
	}
	return revisions, nil, nil
}

// inOwnRegistry returns the image for a container of a revision. If none of the regions runs the container, the
// container stays in its registry, and takes only the version.
func (p *promotion) inOwnRegistry(b revision.Build, image string, regions []*model.Region) string {
	for _, region := range regions {
		if slices.ContainsFunc(region.Builds(), func(own model.Build) bool { return own.Choice.Container == b.Container }) {
			return image
		}
	}
	if now, next := manifest.SplitImage(b.Image), manifest.SplitImage(image); now.Base() == next.Base() {
		return now.Repository + next.Version
	}
	return b.Image
}
