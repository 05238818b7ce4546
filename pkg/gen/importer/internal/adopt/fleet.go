package adopt

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/mapping"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

func (c *converter) fleet(e *entry, object *tree.Node) {
	f := e.want
	field := func(input string) *tree.Node { return take(object, mapping.Fleet.Path(input)...) }
	given := field("container")
	main := pod(f, object, mapping.Fleet, given.Str(), "containerPorts")
	// With several containers, fleetgen writes the field by itself.
	if given != nil && (given.Text != main || !f.Has("sidecars")) {
		put(f, given, "container")
	}
	if main != cmp.Or(f.Str("container"), "server") {
		put(f, text(main), "containerName")
	}
	if f.Has("sidecars") {
		put(f, boolean(false), "nativeSidecars") // making them native would replace the servers
	}
	put(f, keyed(field("ports")), "ports")
	put(f, templateMetadata(field("serverMetadata")), "serverMetadata")
	put(f, strategy(field("strategy")), "strategy")
	scales := func(spec *tree.Node) bool { return spec.Str("fleetName") == e.name() }
	if scaler, autoscaler := c.companion(e, kindAutoscaler, scales); scaler != nil {
		spec := scaler.Get("spec")
		c.policy(autoscaler, spec.Get("policy"))
		take(spec, "sync", "type")
		move(autoscaler, spec, "sync")
		put(f, autoscaler, "autoscaler")
	}
}

// strategy spells out the strategy that Agones uses, since fleetgen's default is another.
func strategy(given *tree.Node) *tree.Node {
	n := newMap()
	if given.Str("type") == "Recreate" {
		move(n, given, "type")
		return n
	}
	for _, field := range []string{"maxSurge", "maxUnavailable"} {
		step := cmp.Or(given.Get("rollingUpdate", field), text(agones.DefaultRolloutStep))
		if step.Kind == tree.String && !strings.HasSuffix(step.Text, "%") {
			step.Text += "%" // Agones reads any string as a share
		}
		put(n, step, "rollingUpdate", field)
	}
	return n
}

// policy moves the block that a policy's type names. The schedules at the head of a chain get their short form.
func (c *converter) policy(to, policy *tree.Node) {
	block := strings.ToLower(policy.Str("type"))
	if block != "chain" {
		// Agones's default is the namespace called default, and fleetgen's is the fleet's own.
		if service := policy.Get("webhook", "service"); service != nil {
			put(service, text(cmp.Or(service.Str("namespace"), "default")), "namespace")
			takeIf(service, c.Namespace, "namespace")
		}
		move(to, policy, block)
		return
	}
	schedules, chain := newMap(), policy.Get("chain").Children()
	for rank := 0; len(chain) > 1; chain = chain[1:] {
		if !isPlainSchedule(chain[0]) || schedules.Has(chain[0].Str("id")) || scheduleRank(chain[0]) < rank {
			break
		}
		rank = scheduleRank(chain[0])
		put(schedules, c.schedule(chain[0].Get("schedule")), chain[0].Str("id"))
	}
	if len(schedules.Kids) > 0 && len(chain) == 1 && chain[0].Str("id") == model.FallbackID && isSimplePolicy(chain[0]) {
		c.policy(to, chain[0])
	} else {
		put(to, newList(chain...), "chain")
	}
	put(to, nonEmpty(schedules), "schedules")
}

func isSimplePolicy(policy *tree.Node) bool {
	return slices.Contains([]string{"Buffer", "Counter", "List", "Webhook", "Wasm"}, policy.Str("type"))
}

// isPlainSchedule reports whether the short form gives back a chain's entry exactly.
func isPlainSchedule(entry *tree.Node) bool {
	period := entry.Get("schedule", "activePeriod")
	return entry.Str("type") == "Schedule" && len(validation.IsDNS1123Label(entry.Str("id"))) == 0 &&
		isSimplePolicy(entry.Get("schedule", "policy")) &&
		period.Has("timezone") && period.Has("startCron") == period.Has("duration") &&
		// The schema's durations have no unit below a second.
		!strings.ContainsAny(period.Str("duration"), "nuµ") &&
		!strings.Contains(period.Str("duration"), "ms")
}

func (c *converter) schedule(source *tree.Node) *tree.Node {
	s := &tree.Node{Kind: tree.Map, Pos: source.Pos}
	movePlain(s, source, mapping.Schedule)
	takeIf(s, alwaysStart, "between", "start")
	takeIf(s, alwaysEnd, "between", "end")
	if s.Has("cron") {
		trim(s, "between")
	}
	c.policy(s, source.Get("policy"))
	return s
}
