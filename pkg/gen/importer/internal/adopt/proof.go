package adopt

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/diff"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Prove compares what a draft generates with its source. A difference that would
// replace servers or pods, or change their number, is an error and not a Difference.
func (s *Source) Prove(generated []*manifest.Object) (differences []Difference, findings diag.Findings) {
	added := map[manifest.ID]*manifest.Object{}
	for _, o := range generated {
		added[o.ID()] = o
	}
	for _, o := range slices.Concat(s.Objects, s.sdkAccount) {
		made := added[o.ID()]
		delete(added, o.ID())
		if made == nil {
			findings = append(findings, findingAt(ruleNotKept, o, nil, "the project would not generate this object").
				WithRemedy("look in regions/ for what removes or renames it in every region"))
			continue
		}
		before, _ := canonical(o)
		after, _ := canonical(made)
		if o.APIVersion != made.APIVersion {
			from, to := text(o.APIVersion), text(made.APIVersion)
			differences = append(differences, newDifference(o, tree.Path{"apiVersion"}, from, to))
		}
		if is(o, kindFleet) && manifest.TemplateDigest(before) == manifest.TemplateDigest(after) {
			take(before, "spec", "template")
			take(after, "spec", "template")
		}
		diff.EachDifference(manifest.FromNode(before), manifest.FromNode(after), func(path tree.Path, from, to *tree.Node) {
			if harm := harmOf(o, path); harm != "" {
				finding := findingAt(ruleNotKept, o, path, fmt.Sprintf("%s cannot be kept as it is, which would %s", path, harm))
				if from != nil && from.Pos.File != "" {
					finding.Pos = from.Pos // the path names list items, so it does not lead all the way to the line
				}
				findings = append(findings, finding)
			} else {
				differences = append(differences, newDifference(o, path, from, to))
			}
		})
	}
	for _, o := range generated {
		if added[o.ID()] == nil {
			continue
		}
		differences = append(differences, Difference{Object: o.String()})
		if isWorkload(o) || is(o, kindAutoscaler, kindHPA) {
			message := fmt.Sprintf("the project would give the region %s, which the source does not have", o)
			findings = append(findings, ruleNotKept.At(diag.Pos{}, "", message).
				WithRemedy("look in regions/ for a pattern that applies to every region"))
		}
	}
	return differences, findings
}

// harmOf says what a change to a field would do to what runs, or "".
func harmOf(o *manifest.Object, path tree.Path) string {
	if len(path) < 2 || path[0] != "spec" {
		return ""
	}
	switch {
	case path[1] == "template" && is(o, kindFleet):
		return "replace its servers"
	case path[1] == "template" && !is(o, kindSealed):
		return "replace its pods"
	case path[1] == "replicas":
		return "change its size"
	case path[1] == "selector":
		return "change which pods it selects"
	}
	return ""
}

func newDifference(o *manifest.Object, path tree.Path, from, to *tree.Node) Difference {
	d := Difference{Object: o.String(), Path: path.String()}
	if from != nil {
		d.From = string(from.JSON())
	}
	if to != nil {
		d.To = string(to.JSON())
	}
	return d
}

// ProveOthers checks that no file of another region's changes. Paths are inside out/.
func ProveOthers(before, after []manifest.File) diag.Findings {
	now := map[string][]byte{}
	for _, file := range after {
		now[file.Path] = file.Data
	}
	var findings diag.Findings
	for _, file := range before {
		folder, _, _ := strings.Cut(file.Path, "/")
		if slices.Contains([]string{"overlays", "clusters"}, folder) && !bytes.Equal(file.Data, now[file.Path]) {
			const message = "adding the region would change this file of another region"
			findings = append(findings, ruleNotKept.At(diag.Pos{File: "out/" + file.Path}, "", message).
				WithRemedy("look in regions/ for CUE that makes one region depend on the others"))
		}
	}
	return findings
}

// Trace points a finding about the draft at the line of the source that caused it, since a refused draft is never
// written. A finding that a flag caused gets no position.
func (d *Draft) Trace(f diag.Finding) diag.Finding {
	inOwnFile := slices.ContainsFunc(d.project.Sources, func(file manifest.File) bool { return file.Path == f.File })
	if inOwnFile && !d.project.New {
		return f
	}
	f.Pos, f.Regions = diag.Pos{}, nil
	field, longest := strings.TrimPrefix(f.Path, "regions."+d.source.Region+"."), 0
	follow := func(root *tree.Node, prefix tree.Path, from *manifest.Object) {
		root.Walk(func(n *tree.Node) bool {
			path := prefix.To(n.Path()...).String()
			if path != "" && !strings.HasPrefix(field+".", path+".") && !strings.HasPrefix(field, path+"[") {
				return false
			}
			if n.Pos.File != "" && len(path) > longest {
				f.Pos, f.Object, longest = n.Pos, cmp.Or(f.Object, from.String()), len(path)
			}
			return true
		})
	}
	for _, e := range d.entries {
		follow(e.want, tree.Path{e.collection, e.key}, e.from[0])
	}
	if d.source.Application != nil {
		follow(d.region, nil, d.source.Application)
	}
	return f
}
