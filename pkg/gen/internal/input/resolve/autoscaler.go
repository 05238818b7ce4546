package resolve

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// autoscaler fills in the defaults of a fleet's autoscaler, and reports whether it is complete.
func (w *workloads) autoscaler(f *model.Fleet, layers stack) bool {
	a := f.Autoscaler
	a.Name = cmp.Or(a.Name, f.Name)
	if a.Sync != nil {
		a.Sync.Type = agones.DefaultSyncType
		a.Sync.FixedInterval.Seconds = cmp.Or(a.Sync.FixedInterval.Seconds, agones.DefaultSyncSeconds)
	}
	complete := w.policy(a.Source, &a.Policy, "")
	for i := range a.Schedules {
		s := &a.Schedules[i]
		s.TimeZone = cmp.Or(s.TimeZone, w.region.TimeZone)
		s.ZoneSource = cmp.Or(s.Source.Get("timeZone"), w.region.Source.Get("timeZone"), s.Source)
		typo := misspelling(s.Source, a.Source.Get("schedules"))
		// With dates, a schedule may be one unbroken period. Without, it must recur.
		recurs := s.Cron != "" || s.Duration != "" || !s.Source.Has("between")
		complete = (!recurs || w.require(s.Source, "cron", typo) && w.require(s.Source, "duration", typo)) &&
			w.policy(s.Source, &s.Policy, typo) && complete
		w.checkCeiling(*s, layers)
		s.Between = withDates(s.Between)
	}
	orderSchedules(a.Schedules, layers)
	return complete
}

// withDates fills in the dates that Agones needs. It refuses the manifest once the end has passed.
func withDates(b agones.Between) agones.Between {
	if b.Start.IsZero() {
		b.Start = metav1.Date(2020, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	if b.End.IsZero() {
		b.End = metav1.Date(2200, time.January, 1, 0, 0, 0, 0, time.UTC)
	}
	return b
}

// policy sets a policy's type from the block that it has, and reports whether the block is complete.
func (w *workloads) policy(source *tree.Node, p *agones.Policy, remedy string) bool {
	needs := func(block string, fields ...string) bool {
		complete := true
		for _, field := range fields {
			complete = w.require(source.Get(block), field, "") && complete
		}
		return complete
	}
	switch {
	case p.Buffer != nil:
		p.Type = "Buffer"
		return needs("buffer", "bufferSize", "maxReplicas")
	case p.Counter != nil:
		p.Type = "Counter"
		return needs("counter", "key", "bufferSize", "maxCapacity")
	case p.List != nil:
		p.Type = "List"
		return needs("list", "key", "bufferSize", "maxCapacity")
	case p.Webhook != nil:
		p.Type = "Webhook"
		if service := p.Webhook.Service; service != nil {
			// Agones would look in the namespace called default.
			service.Namespace = cmp.Or(service.Namespace, w.cluster.Namespace)
		}
	case p.Wasm != nil:
		p.Type = "Wasm"
	case p.Schedule != nil:
		p.Type = "Schedule"
	case p.Chain != nil:
		p.Type = "Chain"
	default:
		if i := slices.IndexFunc(source.Kids, removesPolicy); i >= 0 {
			source = source.Kids[i]
		}
		w.report(ruleIncomplete, source, "there is no policy",
			cmp.Or(remedy, "add one of buffer, counter, list and webhook; beside schedules it is the fallback"))
		return false
	}
	return true
}

func removesPolicy(field *tree.Node) bool {
	return field.Kind == tree.Null && slices.Contains(policies, field.Key)
}
