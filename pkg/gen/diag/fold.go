package diag

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Fold sorts findings by position and leaves one for each mistake.
//
// Findings about the same field at the same place are one mistake, however many
// regions, objects or rules it reached. A warning that reads the same for one
// object in several regions is also given once. So are findings with one Cause, with a count of their places.
func (fs Findings) Fold() Findings {
	sorted := slices.Clone(fs)
	slices.SortStableFunc(sorted, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column),
			cmp.Compare(a.Severity, b.Severity), cmp.Compare(a.Path, b.Path),
		)
	})
	folded := make(Findings, 0, len(sorted))
	seen := map[mistake]int{}
	places := map[int]map[Pos]bool{}
	for _, f := range sorted {
		keys := f.mistakes()
		if f.Cause != "" {
			keys = append(keys, mistake{rule: f.Rule, cause: f.Cause})
		}
		at := len(folded)
		for _, key := range keys {
			if i, ok := seen[key]; ok {
				at = min(at, i)
			}
		}
		for _, key := range keys {
			seen[key] = at
		}
		if f.Cause != "" {
			if places[at] == nil {
				places[at] = map[Pos]bool{}
			}
			places[at][f.Pos] = true
		}
		if at == len(folded) {
			f.Regions = slices.Clone(f.Regions)
			folded = append(folded, f)
			continue
		}
		folded[at].Regions = append(folded[at].Regions, f.Regions...)
	}
	for i := range folded {
		if count := len(places[i]); count > 1 {
			folded[i].Message += fmt.Sprintf(" (in %d places)", count)
		}
		slices.Sort(folded[i].Regions)
		folded[i].Regions = slices.Compact(folded[i].Regions)
	}
	return folded
}

type mistake struct {
	pos                                 Pos
	rule, field, object, message, cause string
}

func (f Finding) mistakes() []mistake {
	field := f.Path[strings.LastIndexByte(f.Path, '.')+1:]
	switch {
	case f.Line == 0:
		return []mistake{{pos: f.Pos, rule: f.Rule, field: f.Path, object: f.Object, message: f.Message}}
	case f.Severity == Error:
		return []mistake{{pos: f.Pos, field: field}}
	case len(f.Regions) == 0:
		return []mistake{{pos: f.Pos, rule: f.Rule, field: field}}
	}
	return []mistake{
		{pos: f.Pos, rule: f.Rule, field: field},
		{rule: f.Rule, field: field, object: f.Object, message: f.Message},
	}
}
