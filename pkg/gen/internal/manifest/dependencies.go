package manifest

// Dependencies returns the objects that the chosen ones cannot work without: those that provide what they need,
// the bindings of their accounts, and the roles that those bindings grant. All objects are of one namespace.
func Dependencies(objects []*Object, chosen func(*Object) bool) map[*Object]bool {
	needed := map[Resource]bool{}
	for _, o := range objects {
		if chosen(o) {
			for _, need := range Needs(o) {
				needed[need.Resource] = true
			}
		}
	}
	found := map[*Object]bool{}
	for _, o := range objects {
		if o.Kind != "RoleBinding" && o.Kind != "ClusterRoleBinding" {
			continue
		}
		for _, subject := range o.Node.Get("subjects").Children() {
			if subject.Str("kind") == "ServiceAccount" && needed[Resource{"ServiceAccount", subject.Str("name")}] {
				found[o] = true
				needed[Resource{o.Node.Str("roleRef", "kind"), o.Node.Str("roleRef", "name")}] = true
			}
		}
	}
	for _, o := range objects {
		for _, resource := range append(Provides(o), Resource{o.Kind, o.Name}) {
			if needed[resource] {
				found[o] = true
			}
		}
	}
	return found
}
