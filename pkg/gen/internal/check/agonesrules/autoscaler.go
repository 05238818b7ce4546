package agonesrules

import (
	"crypto/x509"
	"net/url"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/intstr"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
)

func autoscalerRules() []check.Rule {
	return []check.Rule{
		check.Refusal("autoscaler-policy",
			"Every policy has the block that its type names, at a depth where Agones allows it. "+
				"An empty chain, or a schedule without its inner block, crashes the Agones controller.",
			"add the block", onPolicy(policyBlock)),
		check.Refusal("autoscaler-bounds", "An autoscaler's buffer, minimum and maximum agree, inside a schedule too.",
			"keep 1 ≤ bufferSize ≤ minimum ≤ maximum", onPolicy(policyBounds)),
		check.Refusal("autoscaler-endpoint",
			"A webhook or Wasm module has exactly one usable address, and a usable certificate.",
			"give either url or service", onPolicy(policyEndpoint)),
		check.Refusal("autoscaler-schedule", "A schedule has both its ends, and a period that can be active.",
			"correct the value", onSchedule(scheduleTimes), onSchedule(schedulePeriod)),
		check.Refusal(diag.ScheduleEnded,
			"No autoscaler is created or changed with a schedule that has ended, since Agones refuses it. "+
				"For an autoscaler that is deployed already and does not change, this is a warning.",
			"remove the schedule, or move its end", onSchedule(scheduleEnded)),
		check.Warning("schedule-ending",
			"No schedule ends within 30 days, after which Agones refuses every change to the autoscaler.",
			"move between.end later, or remove the schedule before it ends", onSchedule(scheduleEnding)),
		check.Warning("chain-order", "A chain ends with a policy that always applies, and has nothing after it.",
			"put schedules and webhooks first, and one Buffer, Counter or List policy last", onPolicy(chainOrder)),
	}
}

// scalingPolicy is one policy of an autoscaler, at any depth.
type scalingPolicy struct {
	*agones.Policy
	at *check.Field
	// within is the type of the policy that holds it, or "".
	within string
}

// block leads to the block that the policy's type names.
func (p scalingPolicy) block() *check.Field { return p.at.To(strings.ToLower(p.Type)) }

func (p scalingPolicy) each(visit func(scalingPolicy)) {
	visit(p)
	switch {
	case p.Type == "Schedule" && p.Schedule != nil && p.within != "Schedule":
		scalingPolicy{&p.Schedule.Policy, p.at.To("schedule.policy"), p.Type}.each(visit)
	case p.Type == "Chain" && p.within == "":
		for i := range p.Chain {
			scalingPolicy{&p.Chain[i].Policy, p.at.To("chain").Item(i), p.Type}.each(visit)
		}
	}
}

func policyOf(a *agones.FleetAutoscaler) scalingPolicy {
	return scalingPolicy{Policy: &a.Spec.Policy, at: check.Root("spec.policy")}
}

// onPolicy runs f for each policy of a FleetAutoscaler.
func onPolicy(f func(*check.Run, scalingPolicy)) func(*check.Run) {
	return check.On(func(c *check.Run, a *agones.FleetAutoscaler) { policyOf(a).each(func(p scalingPolicy) { f(c, p) }) })
}

func policyBlock(c *check.Run, p scalingPolicy) {
	if p.within != "" && (p.Type == "Chain" || p.Type == p.within) {
		c.At(p.at).Fix("list the policies side by side in one chain").Say("a %s cannot be inside a %s", p.Type, p.within)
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
		if c.Cluster.AgonesMinor < 53 {
			c.Report(c.RuleNamed(diag.FeatureGate), p.block().Path()).
				Say("a Wasm policy needs Agones 1.53, and this cluster has 1.%d", c.Cluster.AgonesMinor)
		}
		gate, given = agones.WasmAutoscaler, p.Wasm != nil
	}
	if gate != "" {
		gated(c, gate, "a "+p.Type+" policy", p.block())
	}
	switch {
	case given:
	case p.Type == "Chain":
		c.At(p.block()).Fix("add at least one entry").Say("a Chain without entries crashes the Agones controller")
	case p.within == "Schedule":
		c.At(p.block()).
			Say("a %s policy needs a %s block; without it the Agones controller crashes once the schedule is active", p.Type,
				strings.ToLower(p.Type))
	default:
		c.At(p.block()).Say("a %s policy needs a %s block", p.Type, strings.ToLower(p.Type))
	}
}

func chainIDs(c *check.Run, p scalingPolicy) {
	// Agones counts two entries without an id as a repeat too.
	for i := range check.Repeats(p.Chain, func(entry agones.ChainEntry) string { return "id " + entry.ID }) {
		c.At(p.block().Item(i).To("id")).Fix("give each entry its own id").
			Say("two entries of the chain have the id %q", p.Chain[i].ID)
	}
}

func policyBounds(c *check.Run, p scalingPolicy) {
	if b := p.Buffer; p.Type == "Buffer" && b != nil {
		bounds(c, p.at.To("buffer"), b.BufferSize, bound{"minReplicas", int64(b.MinReplicas)},
			bound{"maxReplicas", int64(b.MaxReplicas)})
	} else if b := p.ByCapacity(); b != nil {
		if b.Key == "" {
			c.At(p.block().To("key")).Fix("name a counter or list of the Fleet").
				Say("key is empty, so the autoscaler would never scale")
		}
		bounds(c, p.block(), b.BufferSize, bound{"minCapacity", b.MinCapacity}, bound{"maxCapacity", b.MaxCapacity})
	}
}

type bound struct {
	name  string
	value int64
}

func bounds(c *check.Run, at *check.Field, buffer intstr.IntOrString, low, high bound) {
	size, share := check.StepSize(buffer)
	switch {
	case share && (size < 1 || size > 99 || strings.Index(buffer.StrVal, "%") != len(buffer.StrVal)-1):
		c.At(at.To("bufferSize")).Fix(`use a count without quotes, or a percentage from "1%" to "99%"`).
			Say("%q is not a valid bufferSize", buffer.StrVal)
	case size < 1:
		c.At(at.To("bufferSize")).Say("bufferSize must be set, to 1 or more")
	case low.value > high.value:
		c.At(at.To(low.name), at.To(high.name)).Say("%s %d is above %s %d", low.name, low.value, high.name, high.value)
	case share && low.value < 1:
		c.At(at.To(low.name), at.To("bufferSize")).Fix("set it to 1 or more").
			Say("a percentage buffer needs a %s, or the fleet never leaves zero", low.name)
	case !share && size > high.value:
		c.At(at.To(high.name), at.To("bufferSize")).Say("%s %d is below bufferSize %d", high.name, high.value, size)
	case !share && low.value != 0 && low.value < size:
		c.At(at.To(low.name), at.To("bufferSize")).Say("%s %d is below bufferSize %d", low.name, low.value, size)
	}
}

func policyEndpoint(c *check.Run, p scalingPolicy) {
	e, at := p.endpoint()
	if e == nil {
		return
	}
	switch {
	case e.URL == nil && e.Service == nil:
		c.At(at).Say("url or service is required")
	case e.URL != nil && e.Service != nil:
		c.At(at.To("url"), at.To("service")).Say("url and service cannot both be set")
	case e.URL != nil:
		if u, err := url.Parse(*e.URL); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
			c.At(at.To("url")).Fix("write it as http://host:port/path").
				Say("%s is not an http or https URL", check.Quoted(*e.URL))
		} else if u.Scheme == "https" && len(e.CABundle) == 0 && c.Cluster.AgonesMinor < 54 {
			c.At(at.To("url")).Fix("add caBundle").Say("before Agones 1.54, an https URL needs a caBundle")
		}
	}
	if len(e.CABundle) > 0 && !x509.NewCertPool().AppendCertsFromPEM(e.CABundle) {
		c.At(at.To("caBundle")).Fix("use the base64 of one or more PEM certificates").Say("caBundle holds no certificate")
	}
}

func chainOrder(c *check.Run, p scalingPolicy) {
	if p.Type != "Chain" || len(p.Chain) == 0 {
		return
	}
	fallback := false
	for i, entry := range p.Chain {
		always := entry.Type == "Buffer" || entry.Type == "Counter" || entry.Type == "List"
		if always && i < len(p.Chain)-1 {
			c.At(p.block().Item(i+1)).
				Say("this entry is never reached, since the %s policy before it always applies", entry.Type)
			return
		}
		fallback = fallback || entry.Type != "Schedule"
	}
	if !fallback {
		c.At(p.block()).Say("the chain holds only schedules, so nothing sizes the fleet outside them")
	}
}

// onSchedule runs f for each schedule of a FleetAutoscaler, with the field that holds the schedule.
func onSchedule(f func(*check.Run, *agones.SchedulePolicy, *check.Field)) func(*check.Run) {
	return onPolicy(func(c *check.Run, p scalingPolicy) {
		if p.Type == "Schedule" && p.Schedule != nil {
			f(c, p.Schedule, p.block())
		}
	})
}

func scheduleTimes(c *check.Run, s *agones.SchedulePolicy, parent *check.Field) {
	at, start, end := parent.To("between"), s.Between.Start.Time, s.Between.End.Time
	const both = "give both start and end; for a schedule with no end, use a far date"
	switch {
	case start.IsZero() && end.IsZero():
		c.At(at).Fix(both).Say("between is required, though the CRD does not say so")
	case start.IsZero():
		c.At(at.To("start")).Fix(both).Say("between.start is required, though the CRD does not say so")
	case end.IsZero():
		c.At(at.To("end")).Fix(both).Say("between.end is required, though the CRD does not say so")
	case end.Before(start):
		c.At(at.To("end"), at.To("start")).Fix("swap them").Say("the schedule ends before it starts")
	}
}

func scheduleEnded(c *check.Run, s *agones.SchedulePolicy, parent *check.Field) {
	if end := s.Between.End.UTC(); !end.IsZero() && end.Before(c.Options.Now) {
		c.At(parent.To("between.end")).
			Say("the schedule ended on %s, so Agones refuses to create or change this autoscaler", end.Format(time.DateOnly))
	}
}

func schedulePeriod(c *check.Run, s *agones.SchedulePolicy, parent *check.Field) {
	at, period := parent.To("activePeriod"), s.ActivePeriod
	if period.Timezone != "" {
		c.RequireFormat("zone", period.Timezone, at.To("timezone"))
	}
	if period.StartCron != "" && c.RequireFormat("cron", period.StartCron, at.To("startCron")) {
		c.RequireFormat("recurring", period.StartCron, at.To("startCron"))
	}
	if period.Duration != "" && c.RequireFormat("duration", period.Duration, at.To("duration")) && period.StartCron != "" {
		if length, _ := time.ParseDuration(period.Duration); length <= 0 {
			c.At(at.To("duration")).Fix("use a positive duration").Say("a period of %s is never active", period.Duration)
		}
	}
}

func scheduleEnding(c *check.Run, s *agones.SchedulePolicy, parent *check.Field) {
	const notice = 30 * 24 * time.Hour
	if end := s.Between.End.UTC(); !end.IsZero() && end.Before(c.Options.Now.Add(notice)) {
		c.At(parent.To("between.end")).
			Say("the schedule ends on %s, and Agones refuses every change after that", end.Format(time.DateOnly))
	}
}
