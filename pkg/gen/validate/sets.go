package validate

import (
	"maps"
	"path/filepath"
	"slices"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/source"
)

// appliedTogether groups objects into what one cluster would get.
//
// Each kustomization stands alone. Plain files go together, unless they repeat
// each other in a way that shows them to be for different clusters: two folders
// that define one object, or files of one folder that are at least half repeats.
func appliedTogether(sources []source.Source) [][]*manifest.Object {
	var alone, folders [][]*manifest.Object
	byFolder := map[string][][]*manifest.Object{}
	for _, src := range sources {
		dir := filepath.Dir(src.Path)
		if src.Kustomized {
			alone = append(alone, src.Objects)
		} else {
			byFolder[dir] = append(byFolder[dir], src.Objects)
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(byFolder)) {
		files := byFolder[dir]
		objects := slices.Concat(files...)
		if repeats := repeatsAmong(files); repeats > 1 && 2*repeats >= len(objects) {
			alone = append(alone, files...)
		} else {
			folders = append(folders, objects)
		}
	}
	if repeatsAmong(folders) > 0 {
		return append(alone, folders...)
	}
	return append(alone, slices.Concat(folders...))
}

// repeatsAmong counts the objects that an earlier group defines too.
func repeatsAmong(groups [][]*manifest.Object) int {
	repeats, firstIn := 0, map[manifest.ID]int{}
	for i, group := range groups {
		for _, o := range group {
			if first, seen := firstIn[o.ID()]; !seen {
				firstIn[o.ID()] = i
			} else if first != i && o.Name != "" {
				repeats++
			}
		}
	}
	return repeats
}
