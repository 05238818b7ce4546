package check

import (
	"fmt"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
)

// The ids of the rules about references, which every rule book reports under.
const (
	UndefinedReference = "undefined-reference"
	RenamedReference   = "renamed-reference"
	PatchReplacesList  = "patch-replaces-list"
)

// Refer returns the object that a field names, or nil, and reports if the Set has none.
func (c *Run) Refer(group, kind, name string, at *Field) *Object {
	o, found := c.Find(group, kind, name)
	if !found {
		c.Undefined(kind, name, at)
	}
	return o
}

// Undefined reports a reference to an object of the present namespace that the Set lacks.
func (c *Run) Undefined(kind, name string, at *Field) {
	c.Missing(c.RuleNamed(UndefinedReference), manifest.ID{Kind: kind, Namespace: c.Self.CreatedIn, Name: name}, at)
}

// Missing reports an object that the Set lacks, once however many fields name it. The ID has no group.
func (c *Run) Missing(rule diag.Rule, id manifest.ID, at *Field) {
	if !c.ReportRenamed(id, at) && !c.Set.Elsewhere.Defines(id) {
		c.Report(rule, at.Path()).Once(id.Kind, id.Namespace, id.Name).Fix(c.suggestName(id.Kind, id.Name)).
			Say("no %s %q is defined here", id.Kind, id.Name)
	}
}

// ReportRenamed reports a reference if it has the name that an object had before Kustomize renamed it.
func (c *Run) ReportRenamed(id manifest.ID, at *Field) bool {
	name := c.NewNames()[id]
	if name != "" {
		c.Report(c.RuleNamed(RenamedReference), at.Path()).Once(id.Kind, id.Namespace, id.Name).
			Say("Kustomize renames the %s %q to %q, but does not update this reference", id.Kind, id.Name, name)
	}
	return name != ""
}

// NewNames returns the name that Kustomize gave to each object that it renamed.
func (c *Run) NewNames() map[manifest.ID]string {
	if c.index.newNames != nil {
		return c.index.newNames
	}
	c.index.newNames = map[manifest.ID]string{}
	for o := range c.Objects() {
		if o.FormerName == "" {
			continue
		}
		for _, id := range o.provides() {
			// An ExternalSecret may give its Secret another name, which stays as it is.
			if id.Name == o.Name {
				id.Name = o.FormerName
				c.index.newNames[id] = o.Name
			}
		}
	}
	return c.index.newNames
}

// reportPatchLosses runs before the shape is checked, because a loss may be why a required field is missing.
func (c *Run) reportPatchLosses() {
	for _, loss := range c.Self.Losses {
		message := fmt.Sprintf("in a %s, a merge patch replaces the whole list, so this one drops %s",
			c.Self.Kind, strings.Join(loss.Lost, ", "))
		finding := c.RuleNamed(PatchReplacesList).At(loss.Patch, loss.Path.String(), message)
		finding.Object = c.Self.String()
		c.Findings = append(c.Findings, finding)
	}
}
