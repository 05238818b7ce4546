package adopt

import (
	"bytes"
	"fmt"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// allowances are the project's settings that let through what already runs.
type allowances struct {
	unpinned bool
	kinds    []string
	waived   diag.Findings
}

func (d *Draft) allowImages() {
	unpinned := slices.ContainsFunc(d.source.images(), func(image string) bool { return !manifest.Pinned(image) })
	d.unpinned = (d.project.New || unpinned) && !d.project.Model.AllowUnpinnedImages
}

// images lists the image of every container in the source.
func (s *Source) images() (images []string) {
	for _, o := range s.Objects {
		o.Node.Walk(func(n *tree.Node) bool {
			if n.Key == "containers" || n.Key == "initContainers" {
				each(n, tree.Path{"*", "image"}, func(image *tree.Node) { images = append(images, image.Text) })
			}
			return true
		})
	}
	return images
}

// Allow adds a skipped kind or a waiver for each error that a cluster would not mind: a kind without a schema, or a
// breach of a waivable rule. It reports whether it added anything.
func (d *Draft) Allow(findings diag.Findings, rules []diag.Rule) bool {
	before := len(d.kinds) + len(d.waived)
	for _, f := range findings {
		o := d.source.named(f.Object)
		same := func(w diag.Finding) bool { return w.Rule == f.Rule && w.Object == f.Object }
		switch {
		case o == nil || f.Severity != diag.Error:
		case f.Rule == diag.UnknownKind && isCustom(o) && !slices.Contains(d.kinds, o.Kind):
			d.kinds = append(d.kinds, o.Kind)
		case isPolicy(f, rules) && !slices.ContainsFunc(d.waived, same):
			d.waived = append(d.waived, f)
		}
	}
	return len(d.kinds)+len(d.waived) > before
}

// Waived returns the errors that the draft waives, as warnings at the source's lines.
func (d *Draft) Waived() diag.Findings {
	var findings diag.Findings
	for _, f := range d.waived {
		f = d.Trace(f)
		f.Severity, f.Remedy = diag.Warning, "waived, so that nothing changes now; later, "+f.Remedy
		findings = append(findings, f)
	}
	return findings
}

// A CUE list cannot grow from another file. These are built from structs, which can.
const (
	kindsList   = "[for kind, _ in _skipKinds {kind}]"
	waiversList = "[for waiver in _waivers {waiver}]"
)

// Conflicts reports the allowances that a file of the user's own stands in the way of.
func (d *Draft) Conflicts() diag.Findings {
	var findings diag.Findings
	check := func(field, helper, change string) {
		n := d.input.Get("project", field)
		mentions := func(f manifest.File) bool { return bytes.Contains(f.Data, []byte(helper)) }
		open := helper != "" && slices.ContainsFunc(d.project.Sources, mentions)
		if n != nil && !open {
			findings = append(findings, n.Finding(ruleSetting, "the import needs "+change))
		}
	}
	if d.unpinned {
		check("allowUnpinnedImages", "", "this to be true, since pinning an image now would replace servers")
	}
	if len(d.kinds) > 0 {
		kinds := tree.Encode(d.kinds).JSON()
		check("skipKinds", kindsList, fmt.Sprintf("%s added to this list, or their CRDs in project.crds", kinds))
	}
	if len(d.waived) > 0 {
		check("waivers", waiversList, fmt.Sprintf(
			"this list to be %s, with its present entries as fields of _waivers, so that it can waive %s for %s",
			waiversList, d.waived[0].Rule, d.waived[0].Object))
	}
	return findings
}

func (d *Draft) allowancesFile(name string) []manifest.File {
	if !d.unpinned && len(d.kinds)+len(d.waived) == 0 {
		return nil
	}
	w := newWriter()
	if d.unpinned {
		w.declare("Images may have no tag, or the tag latest. Pinning one replaces its servers, so do it\n"+
			"with your next build, and then remove this.",
			boolean(true), "project", "allowUnpinnedImages")
	}
	if len(d.kinds) > 0 {
		kinds := newMap()
		for _, kind := range d.kinds {
			put(kinds, boolean(true), kind)
		}
		w.helper("Kinds that fleetgen has no schema for. To have them checked, name a folder of their CRDs in project.crds.",
			"skipKinds", kindsList, kinds)
	}
	if len(d.waived) > 0 {
		waivers := newMap()
		for _, f := range d.waived {
			waiver := newMap()
			put(waiver, text(f.Rule), "rule")
			// A fault in a shared definition is the same in every region.
			if !d.project.New {
				put(waiver, text(d.source.Region), "region")
			}
			put(waiver, text(f.Object), "object")
			put(waiver, text("imported as it ran: "+f.Message), "reason")
			put(waivers, waiver, d.source.Region+" "+f.Rule+" "+f.Object)
		}
		w.helper("Faults that the imported manifests already had. Mend each, and remove its waiver.",
			"waivers", waiversList, waivers)
	}
	return []manifest.File{w.file(name)}
}
