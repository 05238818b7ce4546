package promote

import (
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
)

// repositories knows which repositories of a project are copies of one another, so that builds are compared
// without their registry. Two are copies if one container runs both, in different regions or layers or through
// a mirror, and their names end alike. A name alone is not enough: two teams may each have a "server".
// The map has, for each full repository, the groups of copies that it is in.
type repositories map[string]map[copyGroup]bool

// copyGroup stands for the repositories of one container whose names end in base.
type copyGroup struct{ key, base string }

func newRepositories(regions []*model.Region) repositories {
	r := repositories{}
	type use struct{ key, image string }
	seen := map[use]bool{}
	add := func(key, image string) {
		if image == "" || seen[use{key, image}] {
			return
		}
		seen[use{key, image}] = true
		split := manifest.SplitImage(image)
		name := split.FullRepository()
		if r[name] == nil {
			r[name] = map[copyGroup]bool{}
		}
		r[name][copyGroup{key, split.Base()}] = true
	}
	for _, region := range regions {
		for _, b := range region.Builds() {
			add(b.Workload, b.Image)
			add(b.Workload, b.Written)
			add(b.Workload, b.Revised)
			add(b.Workload, b.Mirrors.Apply(b.Image))
			for _, layer := range b.Owner.Layers {
				if b.Workload == b.Owner.Key {
					add(b.Workload, layer.Str("image"))
				}
			}
		}
	}
	return r
}

// copies reports whether two images are of one repository, or of copies of one.
func (r repositories) copies(a, b manifest.Image) bool {
	if a.Base() != b.Base() {
		return false
	}
	others := r[b.FullRepository()]
	for group := range r[a.FullRepository()] {
		if others[group] {
			return true
		}
	}
	return false
}
