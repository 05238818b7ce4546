package diff

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
)

// editedResource says which pods go on with the old content of an edited ConfigMap or secret.
func (p *pair) editedResource(c *Change, o *manifest.Object, changed []field) {
	if !slices.ContainsFunc(changed, func(f field) bool { return !f.under("metadata") }) {
		return
	}
	for _, resource := range manifest.Provides(o) {
		if resource.Kind != "ConfigMap" && resource.Kind != "Secret" {
			continue
		}
		users := p.now.index().users[resource]
		stale := slices.DeleteFunc(slices.Clone(users), func(user *manifest.Object) bool {
			old := p.old.index().objects[user.String()]
			return old == nil || !sameAt(old, user, "spec", "template")
		})
		const keep = "this restarts nothing: running pods of %s keep the values that they started with"
		switch {
		case len(stale) > 0 && resource.Kind == "Secret":
			c.callOut(keep, names(stale))
		case len(stale) > 0:
			c.callOut(keep+"; an entry of configs rolls its users when it changes", names(stale))
		case len(users) == 0 && resource.Kind == "ConfigMap" && !o.IsTrial():
			c.callOut("this restarts nothing: whatever has read it keeps the old values")
		}
	}
}

// removedResource describes a secret, ConfigMap or account that leaves git. Generate refuses that while it is in use.
func (p *pair) removedResource(c *Change, o *manifest.Object) {
	for _, resource := range manifest.Provides(o) {
		if users := p.now.index().users[resource]; len(users) > 0 && !p.now.provides(resource) {
			c.callOut("it is still used by %s", names(users))
			if !isProtected(o) && slices.ContainsFunc(users, isFleet) {
				c.raise(EmptiesPool)
			}
			break
		}
	}
	if o.IsTrial() {
		c.callOut("new builds of Fleet %s get no trial", o.Fleet)
	} else if isProtected(o) {
		c.callOut("Argo CD leaves it on the cluster, and `fleetgen cleanup` deletes it once nothing uses it")
	}
}

func (t *Target) provides(resource manifest.Resource) bool {
	return slices.ContainsFunc(t.Objects, func(o *manifest.Object) bool {
		return slices.Contains(manifest.Provides(o), resource)
	})
}

// names lists a few objects.
func names(objects []*manifest.Object) string {
	const most = 3
	var listed []string
	for _, o := range objects[:min(len(objects), most)] {
		listed = append(listed, o.Kind+" "+o.Name)
	}
	if len(objects) > most {
		listed = append(listed, "others")
	}
	return strings.Join(listed, ", ")
}
