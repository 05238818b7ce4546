package kuberules

import (
	"slices"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/apiregistration"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/tree"
)

// extensionRules are about what extends the API server: CRDs, and APIs that another server answers.
func extensionRules() []check.Rule {
	return []check.Rule{
		check.Refusal("api-service",
			"An APIService is named after its version and group, and has one way to trust its server.",
			"correct the value", check.On(apiService)),
		check.Refusal("allocation",
			"A GameServerAllocation's bounds agree, and each change to a counter has an action and an amount.",
			"correct the value", check.On(allocationSelectors), check.On(allocationActions)),
		check.Warning("crd-patch-hint", "No CRD has x-kubernetes-patch keys, as those of Agones 1.60.0 do. "+
			"It is an error where the Application applies server-side.",
			"remove the keys, or create the CRD in a way that drops them, such as Replace=true", crdPatchHints),
	}
}

func apiService(c *check.Run, s *apiregistration.APIService) {
	spec := &s.Spec
	if want := spec.Version + "." + spec.Group; s.Name != want {
		c.At(check.Root("metadata.name")).Fix("name it " + check.Quoted(want)).
			Say("the name must be the version, a dot and the group")
	}
	switch {
	case spec.Group == "" && spec.Version != "v1":
		c.At(check.Root("spec.group")).Fix("add it").Say("group is required")
	case spec.Service == nil && (spec.InsecureSkipTLSVerify || len(spec.CABundle) > 0):
		c.At(check.Root("spec.service")).Fix("add it").Say("caBundle and insecureSkipTLSVerify need a service")
	case spec.InsecureSkipTLSVerify && len(spec.CABundle) > 0:
		c.At(check.Root("spec.insecureSkipTLSVerify")).Fix("remove one of them").
			Say("insecureSkipTLSVerify cannot be set beside a caBundle")
	}
}

func allocationSelectors(c *check.Run, a *agones.GameServerAllocation) {
	ordered := func(at *check.Field, name string, low, high int64) {
		if high != 0 && high < low {
			c.At(at.To("max"+name)).Say("max%s %d is below min%[1]s %[3]d", name, high, low)
		}
	}
	selector := func(s *agones.GameServerSelector, at *check.Field) {
		for _, key := range check.SortedKeys(s.Counters) {
			counter := s.Counters[key]
			ordered(at.To("counters").Key(key), "Count", counter.MinCount, counter.MaxCount)
			ordered(at.To("counters").Key(key), "Available", counter.MinAvailable, counter.MaxAvailable)
		}
		for _, key := range check.SortedKeys(s.Lists) {
			ordered(at.To("lists").Key(key), "Available", s.Lists[key].MinAvailable, s.Lists[key].MaxAvailable)
		}
	}
	selector(&a.Spec.Required, check.Root("spec.required"))
	for i := range a.Spec.Preferred {
		selector(&a.Spec.Preferred[i], check.Root("spec.preferred").Item(i))
	}
	for i := range a.Spec.Selectors {
		selector(&a.Spec.Selectors[i], check.Root("spec.selectors").Item(i))
	}
}

func allocationActions(c *check.Run, a *agones.GameServerAllocation) {
	for _, key := range check.SortedKeys(a.Spec.Counters) {
		if change := a.Spec.Counters[key]; (change.Action == "") != (change.Amount == nil) {
			c.At(check.Root("spec.counters").Key(key)).Fix("set both, or neither").Say("action and amount go together")
		}
	}
	if i := slices.IndexFunc(a.Spec.Priorities, func(p agones.Priority) bool { return p.Key == "" }); i >= 0 {
		c.At(check.Root("spec.priorities").Item(i).To("key")).Fix("name a counter or list").Say("key is required")
	}
}

func crdPatchHints(c *check.Run) {
	if !check.IsCRD(c.Self.Object) {
		return
	}
	var first *tree.Node
	c.Self.Node.Get("spec").Walk(func(n *tree.Node) bool {
		if first == nil && check.IsPatchHint(n) {
			first = n
		}
		return first == nil
	})
	if first == nil {
		return
	}
	c.Report(*c.Rule, c.PathTo(first)).ErrorIf(c.SyncsWith(argocd.ServerSideApply) && !c.SyncsWith(argocd.Replace)).
		Say("a CRD's schema has no field %s, so a server-side apply refuses it", first.Key)
}
