package promote

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/lookup"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/pin"
)

// pins returns a move for each container of a region that the promotion reaches.
func (p promotion) pins(region *model.Region) ([]pin.Move, diag.Findings) {
	if p.choose == nil {
		return nil, nil
	}
	var moves []pin.Move
	byKey := region.BuildsByKey()
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		move, refusal := p.container(byKey[key])
		if refusal != nil {
			return nil, refusal
		}
		if move.To != "" || move.Skipped != "" {
			move.Region, move.Workload, move.From = region.Name, key, model.Images(byKey[key])
			moves = append(moves, move)
		}
	}
	return moves, nil
}

// container decides about one container, given its build on each of the region's clusters. One pin reaches them all.
func (p promotion) container(builds []model.Build) (pin.Move, diag.Findings) {
	var images []string
	var refusals diag.Findings
	unchanged := true
	for _, b := range builds {
		image, refusal := p.choose(b)
		unchanged = unchanged && refusal == nil && cmp.Or(image, b.Image) == b.Image
		images, refusals = append(images, image), append(refusals, refusal...)
	}
	images = slices.Compact(slices.Sorted(slices.Values(images)))
	first := builds[0]
	frozen := slices.ContainsFunc(builds, func(b model.Build) bool { return b.Owner.Frozen })
	reached, inSource := refusals != nil || images[len(images)-1] != "", p.inSource[first.Workload] != nil
	switch {
	case !reached && p.wholeRegion() && inSource:
		return pin.Move{Skipped: p.From + " runs another repository; name the workload to move it"}, nil
	case !reached:
		return pin.Move{}, nil
	case unchanged && (p.wholeRegion() || first.Raw || first.CanaryOf != ""):
		return pin.Move{}, nil // it needs no pin, so it keeps following the shared image
	case frozen && p.Workload == "":
		return pin.Move{Skipped: "frozen"}, nil
	case first.CanaryOf != "":
		return pin.Move{Skipped: "a canary takes no pin"}, nil
	case first.Raw:
		return pin.Move{Skipped: "a container under pod takes no pin; move it to sidecars"}, nil
	case refusals != nil && p.wholeRegion() && !inSource:
		return pin.Move{Skipped: p.From + " lacks it and runs several builds of its repository; move it with --tag"}, nil
	case refusals != nil:
		return pin.Move{}, refusals[:1]
	case unchanged && len(images) > 1:
		return pin.Move{Skipped: "each cluster already runs it"}, nil
	case len(images) > 1:
		return pin.Move{}, lookup.Refuse("give them one image, and set mirrors on the cluster that has its own registry",
			"one pin cannot reach %s, because the clusters run %s", first.Workload, strings.Join(model.Images(builds), " and "))
	}
	return pin.Move{To: images[0]}, nil
}

// checkWorkload refuses a name that no region runs.
func checkWorkload(m *model.Project, workload string) diag.Findings {
	known := map[string]bool{}
	for _, region := range m.Regions {
		for _, b := range region.Builds() {
			known[b.Workload] = true
		}
	}
	if known[workload] {
		return nil
	}
	return lookup.Unknown("fleet or service", workload, slices.Collect(maps.Keys(known)))
}

// checkPinnable also refuses a canary.
func checkPinnable(m *model.Project, workload string) diag.Findings {
	for _, region := range m.Regions {
		for _, b := range region.Builds() {
			if b.Workload == workload && b.CanaryOf != "" {
				remedy := "set canary.image in fleet " + b.CanaryOf + ", or promote " + b.CanaryOf + " itself"
				return lookup.Refuse(remedy, "%s is a canary, which takes no pin", workload)
			}
		}
	}
	return checkWorkload(m, workload)
}
