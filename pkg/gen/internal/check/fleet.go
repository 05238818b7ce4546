package check

import (
	"slices"
	"strconv"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/tree"
)

func fleetRules() []rule {
	return []rule{
		refusal("fleet-strategy", "A Fleet's maxSurge and maxUnavailable are each 1 or more, or 1% to 99%.",
			`use a count of 1 or more, or a percentage from "1%" to "99%"`, on(fleetStrategy)),
		warning("priority-key", "Every priority names a counter or list that the servers have.",
			"add it to the template, or remove the priority", on(priorityKeys)),
		warning("bare-quantity",
			"Quantities in Agones objects are strings, since a bare number is refused on the second apply.",
			"quote it", onServer(bareQuantities)),
		warning("rewritten-value",
			"A Fleet says nothing that Agones rewrites or drops, which Argo CD would report as drift at each scaling step.",
			"leave the field out", on(rewrittenValues)),
	}
}

func fleetStrategy(c *check, f *agones.Fleet) {
	steps := f.Spec.Strategy.RollingUpdate
	if steps == nil || f.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return
	}
	check := func(name string, step *intstr.IntOrString) {
		if step == nil {
			return
		}
		if size, share := stepSize(*step); size < 1 || share && size > 99 {
			c.at(root("spec.strategy.rollingUpdate").to(name)).say("Agones refuses %s %s", name, step)
		}
	}
	check("maxSurge", steps.MaxSurge)
	check("maxUnavailable", steps.MaxUnavailable)
}

// stepSize reads a step as Agones does, for which any string is a percentage. One that is not a number gives 0.
func stepSize(step intstr.IntOrString) (size int64, share bool) {
	if step.Type == intstr.Int {
		return int64(step.IntVal), false
	}
	size, _ = strconv.ParseInt(strings.ReplaceAll(step.StrVal, "%", ""), 10, 32)
	return size, true
}

// keysOf returns the names of a server's counters, or of its lists.
func keysOf(spec *agones.GameServerSpec, kind string) []string {
	if kind == "List" {
		return sortedKeys(spec.Lists)
	}
	return sortedKeys(spec.Counters)
}

func priorityKeys(c *check, f *agones.Fleet) {
	for i, priority := range f.Spec.Priorities {
		if keys := keysOf(&f.Spec.Template.Spec, priority.Type); !slices.Contains(keys, priority.Key) {
			at := root("spec.priorities").item(i)
			c.at(at.to("key"), at.to("type")).fix(diag.Suggest(priority.Key, keys)).
				say("the servers have no %s %q, so this priority orders nothing", strings.ToLower(priority.Type), priority.Key)
		}
	}
}

// rewrites calls visit for each scalar of the present object that does not survive a
// trip through its Go type, with what it becomes, or nil if it is dropped.
func (c *check) rewrites(visit func(written, kept *tree.Node)) {
	if c.self.Typed != nil {
		return // it was written from that type
	}
	if c.self.encoded == nil {
		c.self.encoded = tree.Encode(c.self.value)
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
	if spec := c.self.Node.Get("spec"); spec != nil {
		compare(spec, c.self.encoded.Get("spec"))
	}
}

func bareQuantities(c *check, _ *server) {
	c.rewrites(func(written, kept *tree.Node) {
		if written.Kind != tree.String && kept != nil && kept.Kind == tree.String {
			c.report(*c.rule, c.pathTo(written)).fix("write "+kept.Describe()).
				say("%s passes when the object is created, but the next apply is refused", written.Describe())
		}
	})
}

func rewrittenValues(c *check, _ *agones.Fleet) {
	c.rewrites(func(written, kept *tree.Node) {
		path := c.pathTo(written)
		switch {
		case kept == nil && (slices.Contains(path, "health") || len(path) > 4 && path[3] == "template"):
			c.report(*c.rule, path).say("Agones drops %s: %s, so the Fleet would never match git", written.Key, written.JSON())
		case kept != nil && written.Kind == tree.String:
			c.report(*c.rule, path).fix("write "+kept.Describe()).
				say("Agones rewrites %s as %s, so the Fleet would never match git", written.Describe(), kept.Describe())
		}
	})
}
