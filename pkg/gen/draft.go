package gen

import (
	"bytes"
	"fmt"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/edit"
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
	if len(changes) == 0 {
		return d, nil
	}
	// The preferred way nearly always works, and then one evaluation checks all the changes.
	if next, ok := d.try(edit.Preferred(d.Sources, changes), changes...); ok {
		return next, nil
	}
	if len(changes) == 1 {
		return d.applyAnotherWay(changes[0])
	}
	// Halving finds the changes that need another way in few evaluations.
	next, refusal := d.Apply(changes[:len(changes)/2]...)
	if refusal == nil {
		next, refusal = next.Apply(changes[len(changes)/2:]...)
	}
	if refusal != nil {
		return d, refusal
	}
	return next, nil
}

func (d Draft) applyAnotherWay(c edit.Change) (Draft, diag.Findings) {
	if n := d.Input.Get(c.Path...); n != nil {
		c.At = n.Pos
	}
	for _, files := range edit.Alternatives(d.Sources, c) {
		if next, ok := d.try(files, c); ok {
			return next, nil
		}
	}
	n, _ := d.Input.Nearest(c.Path)
	what := fmt.Sprintf("set this to %q", c.Value)
	if c.Delete {
		what = "delete this"
	}
	message := "fleetgen cannot " + what + " by itself: " +
		"it comes from a reference, an anchor or a comprehension that reaches further"
	return d, diag.Findings{ruleEditByHand.At(n.Pos, c.Path.String(), message)}
}

func (d Draft) with(files []manifest.File) Draft {
	d.Edits = edit.Replace(d.Edits, files)
	d.Sources = slices.DeleteFunc(edit.Replace(d.Sources, files), func(f manifest.File) bool { return f.Data == nil })
	return d
}

// try returns the draft with some edited files, and reports whether its input then differs by just these changes.
func (d Draft) try(files []manifest.File, changes ...edit.Change) (Draft, bool) {
	next := d.with(files)
	m, _, _ := d.project.With(next.Edits...).load() // a failure to read leaves no model
	if m == nil || !m.Input.Valid() || !edit.DiffersOnlyBy(d.Input, m.Input, changes) {
		return d, false
	}
	next.Input = m.Input
	return next, true
}

// TidyPins deletes the holds, and each region's pins, that this draft has left empty, unless a comment would go too.
func (d Draft) TidyPins() Draft {
	var changes []edit.Change
	for _, n := range append(slices.Clip(d.Input.Get("images").Children()), d.Input.Get("holds")) {
		if n.Has() && len(n.Kids) == 0 && len(d.original.Get(n.Path()...).Children()) > 0 {
			changes = append(changes, edit.Change{Path: n.Path(), Delete: true})
		}
	}
	losesComment := func(changes ...edit.Change) bool {
		return countComments(d.with(edit.Preferred(d.Sources, changes)).Sources) < countComments(d.Sources)
	}
	if losesComment(changes...) {
		changes = slices.DeleteFunc(changes, func(c edit.Change) bool { return losesComment(c) })
	}
	d, _ = d.Apply(changes...) // what cannot be deleted does no harm
	return d
}

func countComments(files []manifest.File) (n int) {
	for _, file := range files {
		n += bytes.Count(file.Data, []byte("#")) + bytes.Count(file.Data, []byte("//"))
	}
	return n
}

// Paths lists the files that the draft writes, and those that it deletes.
func (d Draft) Paths() (edited, deleted []string) {
	for _, file := range d.Edits {
		if file.Data == nil {
			deleted = append(deleted, file.Path)
		} else {
			edited = append(edited, file.Path)
		}
	}
	return edited, deleted
}
