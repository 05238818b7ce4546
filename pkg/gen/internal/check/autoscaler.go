package check

import (
	"crypto/x509"
	"net/url"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
)

func autoscalerRules() []rule {
	return []rule{
		refusal("autoscaler-policy", "Every policy has the block that its type names, at a depth where Agones allows it. "+
			"An empty chain, or a schedule without its inner block, crashes the Agones controller.",
			"add the block", onPolicy(policyBlock)),
		refusal("autoscaler-bounds", "An autoscaler's buffer, minimum and maximum agree, inside a schedule too.",
			"keep 1 ≤ bufferSize ≤ minimum ≤ maximum", onPolicy(policyBounds)),
		refusal("autoscaler-endpoint", "A webhook or Wasm module has exactly one usable address, and a usable certificate.",
			"give either url or service", onPolicy(policyEndpoint)),
		refusal("autoscaler-schedule", "A schedule has both its ends, and a period that can be active.",
			"correct the value", onPolicy(scheduleTimes), onPolicy(schedulePeriod)),
		refusal(diag.ScheduleEnded,
			"No autoscaler is created or changed with a schedule that has ended, since Agones refuses it. "+
				"For an autoscaler that is deployed already and does not change, this is a warning.",
			"remove the schedule, or move its end", onPolicy(scheduleEnded)),
		warning("schedule-ending",
			"No schedule ends within 30 days, after which Agones refuses every change to the autoscaler.",
			"move between.end later, or remove the schedule before it ends", onPolicy(scheduleEnding)),
		warning("chain-order", "A chain ends with a policy that always applies, and has nothing after it.",
			"put schedules and webhooks first, and one Buffer, Counter or List policy last", onPolicy(chainOrder)),
	}
}

// scalingPolicy is one policy of an autoscaler, at any depth.
type scalingPolicy struct {
	*agones.Policy
	at *field
	// within is the type of the policy that holds it, or "".
	within string
}

// block leads to the block that the policy's type names.
func (p scalingPolicy) block() *field { return p.at.to(strings.ToLower(p.Type)) }

func (p scalingPolicy) each(visit func(scalingPolicy)) {
	visit(p)
	switch {
	case p.Type == "Schedule" && p.Schedule != nil && p.within != "Schedule":
		scalingPolicy{&p.Schedule.Policy, p.at.to("schedule.policy"), p.Type}.each(visit)
	case p.Type == "Chain" && p.within == "":
		for i := range p.Chain {
			scalingPolicy{&p.Chain[i].Policy, p.at.to("chain").item(i), p.Type}.each(visit)
		}
	}
}

func policyOf(a *agones.FleetAutoscaler) scalingPolicy {
	return scalingPolicy{Policy: &a.Spec.Policy, at: root("spec.policy")}
}

// onPolicy runs f for each policy of a FleetAutoscaler.
func onPolicy(f func(*check, scalingPolicy)) func(*check) {
	return on(func(c *check, a *agones.FleetAutoscaler) { policyOf(a).each(func(p scalingPolicy) { f(c, p) }) })
}

func policyBlock(c *check, p scalingPolicy) {
	if p.within != "" && (p.Type == "Chain" || p.Type == p.within) {
		c.at(p.at).fix("list the policies side by side in one chain").say("a %s cannot be inside a %s", p.Type, p.within)
		return
	}
	gate, given := "", true
	switch p.Type {
	case "Buffer":
		given = p.Buffer != nil
	case "Webhook":
		given = p.Webhook != nil
	case "Counter", "List":
		gate, given = agones.CountsAndLists, p.ByCapacity() != nil
	case "Schedule":
		gate, given = agones.ScheduledAutoscaler, p.Schedule != nil
	case "Chain":
		gate, given = agones.ScheduledAutoscaler, len(p.Chain) > 0
		chainIDs(c, p)
	case "Wasm":
		if c.cluster.agones < 53 {
			c.report(c.ruleNamed(diag.FeatureGate), p.block().path()).
				say("a Wasm policy needs Agones 1.53, and this cluster has 1.%d", c.cluster.agones)
		}
		gate, given = agones.WasmAutoscaler, p.Wasm != nil
	}
	if gate != "" {
		c.gated(gate, "a "+p.Type+" policy", p.block())
	}
	switch {
	case given:
	case p.Type == "Chain":
		c.at(p.block()).fix("add at least one entry").say("a Chain without entries crashes the Agones controller")
	case p.within == "Schedule":
		c.at(p.block()).
			say("a %s policy needs a %s block; without it the Agones controller crashes once the schedule is active", p.Type,
				strings.ToLower(p.Type))
	default:
		c.at(p.block()).say("a %s policy needs a %s block", p.Type, strings.ToLower(p.Type))
	}
}

func chainIDs(c *check, p scalingPolicy) {
	// Agones counts two entries without an id as a repeat too.
	for i := range repeats(p.Chain, func(entry agones.ChainEntry) string { return "id " + entry.ID }) {
		c.at(p.block().item(i).to("id")).fix("give each entry its own id").
			say("two entries of the chain have the id %q", p.Chain[i].ID)
	}
}

func policyBounds(c *check, p scalingPolicy) {
	if b := p.Buffer; p.Type == "Buffer" && b != nil {
		bounds(c, p.at.to("buffer"), b.BufferSize, bound{"minReplicas", int64(b.MinReplicas)},
			bound{"maxReplicas", int64(b.MaxReplicas)})
	} else if b := p.ByCapacity(); b != nil {
		if b.Key == "" {
			c.at(p.block().to("key")).fix("name a counter or list of the Fleet").
				say("key is empty, so the autoscaler would never scale")
		}
		bounds(c, p.block(), b.BufferSize, bound{"minCapacity", b.MinCapacity}, bound{"maxCapacity", b.MaxCapacity})
	}
}

type bound struct {
	name  string
	value int64
}

func bounds(c *check, at *field, buffer intstr.IntOrString, low, high bound) {
	size, share := stepSize(buffer)
	switch {
	case share && (size < 1 || size > 99 || strings.Index(buffer.StrVal, "%") != len(buffer.StrVal)-1):
		c.at(at.to("bufferSize")).fix(`use a count without quotes, or a percentage from "1%" to "99%"`).
			say("%q is not a valid bufferSize", buffer.StrVal)
	case size < 1:
		c.at(at.to("bufferSize")).say("bufferSize must be set, to 1 or more")
	case low.value > high.value:
		c.at(at.to(low.name), at.to(high.name)).say("%s %d is above %s %d", low.name, low.value, high.name, high.value)
	case share && low.value < 1:
		c.at(at.to(low.name), at.to("bufferSize")).fix("set it to 1 or more").
			say("a percentage buffer needs a %s, or the fleet never leaves zero", low.name)
	case !share && size > high.value:
		c.at(at.to(high.name), at.to("bufferSize")).say("%s %d is below bufferSize %d", high.name, high.value, size)
	case !share && low.value != 0 && low.value < size:
		c.at(at.to(low.name), at.to("bufferSize")).say("%s %d is below bufferSize %d", low.name, low.value, size)
	}
}

func policyEndpoint(c *check, p scalingPolicy) {
	e, at := p.endpoint()
	if e == nil {
		return
	}
	switch {
	case e.URL == nil && e.Service == nil:
		c.at(at).say("url or service is required")
	case e.URL != nil && e.Service != nil:
		c.at(at.to("url"), at.to("service")).say("url and service cannot both be set")
	case e.URL != nil:
		if u, err := url.Parse(*e.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			c.at(at.to("url")).fix("write it as http://host:port/path").say("%s is not an http or https URL", quoted(*e.URL))
		} else if u.Scheme == "https" && len(e.CABundle) == 0 && c.cluster.agones < 54 {
			c.at(at.to("url")).fix("add caBundle").say("before Agones 1.54, an https URL needs a caBundle")
		}
	}
	if len(e.CABundle) > 0 && !x509.NewCertPool().AppendCertsFromPEM(e.CABundle) {
		c.at(at.to("caBundle")).fix("use the base64 of one or more PEM certificates").say("caBundle holds no certificate")
	}
}

func chainOrder(c *check, p scalingPolicy) {
	if p.Type != "Chain" || len(p.Chain) == 0 {
		return
	}
	fallback := false
	for i, entry := range p.Chain {
		always := entry.Type == "Buffer" || entry.Type == "Counter" || entry.Type == "List"
		if always && i < len(p.Chain)-1 {
			c.at(p.block().item(i+1)).
				say("this entry is never reached, since the %s policy before it always applies", entry.Type)
			return
		}
		fallback = fallback || entry.Type != "Schedule"
	}
	if !fallback {
		c.at(p.block()).say("the chain holds only schedules, so nothing sizes the fleet outside them")
	}
}
