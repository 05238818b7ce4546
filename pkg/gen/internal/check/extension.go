package check

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/apiregistration"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

// extensionRules are about what extends the API server: CRDs, and APIs that another server answers.
func extensionRules() []rule {
	return []rule{
		refusal("api-service", "An APIService is named after its version and group, and has one way to trust its server.",
			"correct the value", on(apiService)),
		refusal("allocation",
			"A GameServerAllocation's bounds agree, and each change to a counter has an action and an amount.",
			"correct the value", on(allocationSelectors), on(allocationActions)),
		warning("crd-patch-hint", "No CRD has x-kubernetes-patch keys, as those of Agones 1.60.0 do. "+
			"It is an error where the Application applies server-side.",
			"remove the keys, or create the CRD in a way that drops them, such as Replace=true", crdPatchHints),
	}
}

func apiService(c *check, s *apiregistration.APIService) {
	spec := &s.Spec
	if want := spec.Version + "." + spec.Group; s.Name != want {
		c.at(root("metadata.name")).fix("name it " + quoted(want)).say("the name must be the version, a dot and the group")
	}
	switch {
	case spec.Group == "" && spec.Version != "v1":
		c.at(root("spec.group")).fix("add it").say("group is required")
	case spec.Service == nil && (spec.InsecureSkipTLSVerify || len(spec.CABundle) > 0):
		c.at(root("spec.service")).fix("add it").say("caBundle and insecureSkipTLSVerify need a service")
	case spec.InsecureSkipTLSVerify && len(spec.CABundle) > 0:
		c.at(root("spec.insecureSkipTLSVerify")).fix("remove one of them").
			say("insecureSkipTLSVerify cannot be set beside a caBundle")
	}
}

func allocationSelectors(c *check, a *agones.GameServerAllocation) {
	ordered := func(at *field, name string, low, high int64) {
		if high != 0 && high < low {
			c.at(at.to("max"+name)).say("max%s %d is below min%[1]s %[3]d", name, high, low)
		}
	}
	selector := func(s *agones.GameServerSelector, at *field) {
		for _, key := range sortedKeys(s.Counters) {
			counter := s.Counters[key]
			ordered(at.to("counters").key(key), "Count", counter.MinCount, counter.MaxCount)
			ordered(at.to("counters").key(key), "Available", counter.MinAvailable, counter.MaxAvailable)
		}
		for _, key := range sortedKeys(s.Lists) {
			ordered(at.to("lists").key(key), "Available", s.Lists[key].MinAvailable, s.Lists[key].MaxAvailable)
		}
	}
	selector(&a.Spec.Required, root("spec.required"))
	for i := range a.Spec.Preferred {
		selector(&a.Spec.Preferred[i], root("spec.preferred").item(i))
	}
	for i := range a.Spec.Selectors {
		selector(&a.Spec.Selectors[i], root("spec.selectors").item(i))
	}
}

func allocationActions(c *check, a *agones.GameServerAllocation) {
	for _, key := range sortedKeys(a.Spec.Counters) {
		if change := a.Spec.Counters[key]; (change.Action == "") != (change.Amount == nil) {
			c.at(root("spec.counters").key(key)).fix("set both, or neither").say("action and amount go together")
		}
	}
	if i := slices.IndexFunc(a.Spec.Priorities, func(p agones.Priority) bool { return p.Key == "" }); i >= 0 {
		c.at(root("spec.priorities").item(i).to("key")).fix("name a counter or list").say("key is required")
	}
}

func isPatchHint(n *tree.Node) bool { return strings.HasPrefix(n.Key, "x-kubernetes-patch-") }

func crdPatchHints(c *check) {
	if !IsCRD(c.self.Object) {
		return
	}
	var first *tree.Node
	c.self.Node.Get("spec").Walk(func(n *tree.Node) bool {
		if first == nil && isPatchHint(n) {
			first = n
		}
		return first == nil
	})
	if first == nil {
		return
	}
	c.report(*c.rule, c.pathTo(first)).errorIf(c.syncsWith(argocd.ServerSideApply) && !c.syncsWith(argocd.Replace)).
		say("a CRD's schema has no field %s, so a server-side apply refuses it", first.Key)
}
