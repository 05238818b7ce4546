package gen

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/edit"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

var ruleEditByHand = diag.Rule{
	ID: "edit-by-hand", Severity: diag.Error,
	Purpose: "A command edits the input only where evaluating the result shows that nothing else has changed.",
	Remedy:  "make the edit by hand, and run `fleetgen generate`",
}

// Draft is the input with some edits, each of which has been evaluated and found to do just what it should.
type Draft struct {
	project *Project
	Sources []manifest.File
	// original is the input on disk, and Input is what the edits make of it.
	original, Input *tree.Node
	// Edits has one entry for each file that differs from the disk.
	Edits []manifest.File
}

// NewDraft starts a draft of the project, whose evaluated input is given.
func (p *Project) NewDraft(input *tree.Node) (Draft, error) {
	sources, err := p.Sources()
	return Draft{project: p, Sources: sources, original: input, Input: input}, err
}

// Apply makes all the changes, or returns the draft as it was and what stopped it.
func (d Draft) Apply(changes ...edit.Change) (Draft, diag.Findings) {
	changes = slices.DeleteFunc(slices.Clone(changes), func(c edit.Change) bool {
		n := d.Input.Get(c.Path...)
		return c.Delete && n == nil || !c.Delete && n.Has() && n.Text == c.Value
	})
	// The neatest way nearly always works, and then one evaluation does for all.
	next := d
	for _, c := range changes {
		if proposals := next.proposals(c); len(proposals) > 0 {
			next = next.with(proposals[0])
		}
	}
	if ok, _ := next.evaluate(changes); ok {
		return next, nil
	}
	next = d
	for _, c := range changes {
		var refusal diag.Findings
		if next, refusal = next.applyOne(c); refusal != nil {
			return d, refusal
		}
	}
	return next, nil
}

func (d Draft) applyOne(c edit.Change) (Draft, diag.Findings) {
	if c.Delete && d.Input.Get(c.Path...) == nil {
		return d, nil
	}
	for _, files := range d.proposals(c) {
		next := d.with(files)
		ok, findings := next.evaluate([]edit.Change{c})
		if ok {
			return next, nil
		}
		for _, f := range findings {
			if f.Rule == "input-value" && f.Path == c.Path.String() {
				f.Pos = diag.Pos{} // the value is at fault, and it came from the command line
				return d, diag.Findings{f}
			}
		}
	}
	n, _ := d.Input.Nearest(c.Path)
	what := fmt.Sprintf("set this to %q", c.Value)
	if c.Delete {
		what = "delete this"
	}
	message := "fleetgen cannot " + what + " by itself: it comes from a reference, an anchor or a comprehension that reaches further"
	return d, diag.Findings{ruleEditByHand.At(n.Pos, c.Path.String(), message)}
}

func (d Draft) proposals(c edit.Change) [][]manifest.File {
	if n := d.Input.Get(c.Path...); n != nil {
		c.At = n.Pos
	}
	return edit.Proposals(d.Sources, c)
}

func (d Draft) with(files []manifest.File) Draft {
	replaced := func(f manifest.File) bool {
		return slices.ContainsFunc(files, func(edited manifest.File) bool { return edited.Path == f.Path })
	}
	d.Edits = append(slices.DeleteFunc(slices.Clone(d.Edits), replaced), files...)
	d.Sources = append(slices.DeleteFunc(slices.Clone(d.Sources), replaced), files...)
	d.Sources = slices.DeleteFunc(d.Sources, func(f manifest.File) bool { return f.Data == nil })
	slices.SortFunc(d.Sources, func(a, b manifest.File) int { return cmp.Compare(a.Path, b.Path) })
	return d
}

// evaluate loads the edited files, and takes the result as the draft's input if it differs by just these changes.
func (d *Draft) evaluate(changes []edit.Change) (bool, diag.Findings) {
	if len(changes) == 0 {
		return true, nil
	}
	m, findings, _ := d.project.With(d.Edits...).load() // a failure to read leaves no model
	if m == nil || !m.Input.Valid() {
		return false, findings
	}
	want, got := d.Input.Clone(), m.Input.Clone()
	for _, c := range changes {
		changeTree(want, c)
	}
	for _, c := range changes {
		for _, root := range []*tree.Node{want, got} {
			pruneEmpty(root, c.Path)
			// A region may use its own pin, say to label its servers with the build.
			if c.Path[0] == "images" && !c.Delete {
				detach(root.Get("regions", c.Path[1]))
			}
		}
	}
	if !tree.Equal(want, got) {
		return false, findings
	}
	d.Input = m.Input
	return true, nil
}

// changeTree makes a change in a tree.
func changeTree(n *tree.Node, c edit.Change) {
	if c.Delete {
		detach(n.Get(c.Path...))
		return
	}
	for _, key := range c.Path {
		if n.Kind = tree.Map; n.Get(key) == nil {
			n.Add(&tree.Node{Key: key})
		}
		n = n.Get(key)
	}
	n.Kind, n.Text = tree.String, c.Value
}

// pruneEmpty takes out the empty structs on the way to a path, which an edit may or may not leave behind.
func pruneEmpty(root *tree.Node, path tree.Path) {
	n, _ := root.Nearest(path[:len(path)-1])
	for ; n != root && n.Kind >= tree.List && len(n.Kids) == 0; n = n.Parent {
		detach(n)
	}
}

func detach(n *tree.Node) {
	if n == nil {
		return
	}
	siblings := slices.DeleteFunc(n.Parent.Kids, func(kid *tree.Node) bool { return kid == n })
	n.Parent.Kids = nil
	for _, kid := range siblings {
		n.Parent.Add(kid) // numbers a list's items again
	}
}

// TidyPins takes out the holds, and each region's pins, where this draft has left none and no comment goes with them.
func (d Draft) TidyPins() Draft {
	comments := func(d Draft) (n int) {
		for _, source := range d.Sources {
			n += bytes.Count(source.Data, []byte("#")) + bytes.Count(source.Data, []byte("//"))
		}
		return n
	}
	for _, n := range append(slices.Clip(d.Input.Get("images").Children()), d.Input.Get("holds")) {
		if n.Has() && len(n.Kids) == 0 && len(d.original.Get(n.Path()...).Children()) > 0 {
			if tidy, _ := d.Apply(edit.Change{Path: n.Path(), Delete: true}); comments(tidy) == comments(d) {
				d = tidy
			}
		}
	}
	return d
}

// Paths lists the files that the draft changes.
func (d Draft) Paths() []string {
	return slices.Sorted(slices.Values(manifest.Paths(d.Edits)))
}
