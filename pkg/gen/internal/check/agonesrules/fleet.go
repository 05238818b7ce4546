package agonesrules

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/tree"
)

func fleetRules() []check.Rule {
	return []check.Rule{
		check.Refusal("fleet-strategy", "A Fleet's maxSurge and maxUnavailable are each 1 or more, or 1% to 99%.",
			`use a count of 1 or more, or a percentage from "1%" to "99%"`, check.On(fleetStrategy)),
		check.Warning("priority-key", "Every priority names a counter or list that the servers have.",
			"add it to the template, or remove the priority", check.On(priorityKeys)),
		check.Warning("bare-quantity",
			"Quantities in Agones objects are strings, since a bare number is refused on the second apply.",
			"quote it", check.OnServer(bareQuantities)),
		check.Warning("rewritten-value",
			"A Fleet says nothing that Agones rewrites or drops, which Argo CD would report as drift at each scaling step.",
			"leave the field out", check.On(rewrittenValues)),
	}
}

func fleetStrategy(c *check.Run, f *agones.Fleet) {
	steps := f.Spec.Strategy.RollingUpdate
	if steps == nil || f.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return
	}
	check := func(name string, step *intstr.IntOrString) {
		if step == nil {
			return
		}
		if size, share := check.StepSize(*step); size < 1 || share && size > 99 {
			c.At(check.Root("spec.strategy.rollingUpdate").To(name)).Say("Agones refuses %s %s", name, step)
		}
	}
	check("maxSurge", steps.MaxSurge)
	check("maxUnavailable", steps.MaxUnavailable)
}

// keysOf returns the names of a server's counters, or of its lists.
func keysOf(spec *agones.GameServerSpec, kind string) []string {
	if kind == "List" {
		return check.SortedKeys(spec.Lists)
	}
	return check.SortedKeys(spec.Counters)
}

func priorityKeys(c *check.Run, f *agones.Fleet) {
	for i, priority := range f.Spec.Priorities {
		if keys := keysOf(&f.Spec.Template.Spec, priority.Type); !slices.Contains(keys, priority.Key) {
			at := check.Root("spec.priorities").Item(i)
			c.At(at.To("key"), at.To("type")).Fix(diag.Suggest(priority.Key, keys)).
				Say("the servers have no %s %q, so this priority orders nothing", strings.ToLower(priority.Type), priority.Key)
		}
	}
}

// rewrites calls visit for each scalar that changes when the present object is decoded and encoded again.
// For example, "1000m" becomes "1". kept is nil for a scalar that is dropped.
func rewrites(c *check.Run, visit func(written, kept *tree.Node)) {
	if c.Self.Typed != nil {
		return // it was written from that type
	}
	if c.Self.Encoded == nil {
		c.Self.Encoded = tree.Encode(c.Self.Value)
	}
	var compare func(written, kept *tree.Node)
	compare = func(written, kept *tree.Node) {
		for _, kid := range written.Kids {
			compare(kid, kept.Get(kid.Key))
		}
		scalar := written.Kind != tree.Null && written.Kind != tree.List && written.Kind != tree.Map
		if scalar && !tree.Equal(written, kept) {
			visit(written, kept)
		}
	}
	if spec := c.Self.Node.Get("spec"); spec != nil {
		compare(spec, c.Self.Encoded.Get("spec"))
	}
}

func bareQuantities(c *check.Run, _ *check.Server) {
	rewrites(c, func(written, kept *tree.Node) {
		if written.Kind != tree.String && kept != nil && kept.Kind == tree.String {
			c.Report(*c.Rule, c.PathTo(written)).Fix("write "+kept.Describe()).
				Say("%s passes when the object is created, but the next apply is refused", written.Describe())
		}
	})
}

func rewrittenValues(c *check.Run, _ *agones.Fleet) {
	rewrites(c, func(written, kept *tree.Node) {
		path := c.PathTo(written)
		switch {
		case kept == nil && (slices.Contains(path, "health") || len(path) > 4 && path[3] == "template"):
			c.Report(*c.Rule, path).Say("Agones drops %s: %s, so the Fleet would never match git", written.Key, written.JSON())
		case kept != nil && written.Kind == tree.String:
			c.Report(*c.Rule, path).Fix("write "+kept.Describe()).
				Say("Agones rewrites %s as %s, so the Fleet would never match git", written.Describe(), kept.Describe())
		}
	})
}
