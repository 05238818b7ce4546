package check

import (
	"fmt"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// refer returns the object that a field names, or nil, and reports if the Set has none.
func (c *check) refer(group, kind, name string, at *field) *object {
	o, found := c.find(group, kind, name)
	if !found {
		c.undefined(kind, name, at)
	}
	return o
}

// undefined reports a reference to an object of the present namespace that the Set lacks.
func (c *check) undefined(kind, name string, at *field) {
	c.missing(c.ruleNamed(undefined), manifest.ID{Kind: kind, Namespace: c.self.namespace, Name: name}, at)
}

// missing reports an object that the Set lacks, once however many fields name it. The ID has no group.
func (c *check) missing(rule diag.Rule, id manifest.ID, at *field) {
	if !c.reportRenamed(id, at) && !c.set.Elsewhere.defines(id) {
		c.report(rule, at.path()).once(id.Kind, id.Namespace, id.Name).fix(c.suggestName(id.Kind, id.Name)).
			say("no %s %q is defined here", id.Kind, id.Name)
	}
}

// reportRenamed reports a reference if it has the name that an object had before Kustomize renamed it.
func (c *check) reportRenamed(id manifest.ID, at *field) bool {
	if c.index.newNames == nil {
		c.indexNewNames()
	}
	name := c.index.newNames[id]
	if name != "" {
		c.report(c.ruleNamed(renamed), at.path()).once(id.Kind, id.Namespace, id.Name).
			say("Kustomize renames the %s %q to %q, but does not update this reference", id.Kind, id.Name, name)
	}
	return name != ""
}

func (c *check) indexNewNames() {
	c.index.newNames = map[manifest.ID]string{}
	for i := range c.index.objects {
		o := &c.index.objects[i]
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
}

// renamedOptionals covers the references that a pod can start without, so that their loss shows nowhere else.
func renamedOptionals(c *check, p *pod) {
	if c.index.newNames == nil {
		c.indexNewNames()
	}
	if len(c.index.newNames) == 0 {
		return
	}
	kinds := map[string]string{
		"configMap": "ConfigMap", "configMapRef": "ConfigMap", "configMapKeyRef": "ConfigMap",
		"secret": "Secret", "secretRef": "Secret", "secretKeyRef": "Secret", "imagePullSecrets": "Secret",
	}
	var visit func(n *tree.Node, at *field, kind string)
	visit = func(n *tree.Node, at *field, kind string) {
		for _, kid := range n.Children() {
			switch {
			case n.Kind == tree.List:
				visit(kid, at.key(kid.Key), kind)
			case kind == "" || kid.Key != "name" && kid.Key != "secretName":
				visit(kid, at.key(kid.Key), kinds[kid.Key])
			case c.source(kind, kid.Text) == nil:
				c.reportRenamed(manifest.ID{Kind: kind, Namespace: c.self.namespace, Name: kid.Text}, at.key(kid.Key))
			}
		}
	}
	visit(c.self.Node.Get(p.at.path()...), p.at, "")
}

// reportPatchLosses runs before the shape is checked, because a loss may be why a required field is missing.
func (c *check) reportPatchLosses() {
	for _, loss := range c.self.Losses {
		message := fmt.Sprintf("in a %s, a merge patch replaces the whole list, so this one drops %s",
			c.self.Kind, strings.Join(loss.Lost, ", "))
		finding := c.ruleNamed(patchReplacesList).At(loss.Patch, loss.Path.String(), message)
		finding.Object = c.self.String()
		c.findings = append(c.findings, finding)
	}
}
