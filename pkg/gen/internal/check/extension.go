package check

import (
	"slices"

	"fleetgen/pkg/gen/internal/api/agones"
	"fleetgen/pkg/gen/internal/api/apiregistration"
)

// extensionRules are about APIs that another server answers for the API server.
func extensionRules() []rule {
	return []rule{
		refusal("api-service", "An APIService is named after its version and group, and has one way to trust its server.",
			"correct the value", on(apiService)),
		refusal("allocation", "A GameServerAllocation's bounds agree, and each change to a counter has an action and an amount.",
			"correct the value", on(allocationSelectors), on(allocationActions)),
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
