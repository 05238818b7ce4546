package resolve

import (
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// scaleOf returns what `fleetgen scale` has set for a fleet in this region, or nil.
// Whatever in it no longer fits the fleet is ignored, so that an old record never blocks an edit.
func (w *workloads) scaleOf(key string) *tree.Node {
	if record := w.input.Get("scale", w.region.Name, key); record.Has() && record.Valid() {
		return record
	}
	return nil
}

// scaleLayer returns the layer that gives a fleet the values of a record.
//
// A policy that was running when a number was set takes that number. Any other policy is only raised, since a number
// that is a raise for the night may be a cut for a launch. A lasting change also passes over a schedule that was
// written to be smaller than the autoscaler's own policy.
func (w *workloads) scaleLayer(fleet, record *tree.Node) (layer *tree.Node) {
	autoscaler := followCeilings(fleet).Get("autoscaler")
	if !autoscaler.Has() {
		w.reportHidden(fleet.Get("replicas"), record, "replicas")
		return wrap(record.Get("replicas"), "replicas")
	}
	_, own := numbersOf(autoscaler, record.Str("key"))
	for _, policy := range append([]*tree.Node{autoscaler}, autoscaler.Get("schedules").Children()...) {
		paths, before := numbersOf(policy, record.Str("key"))
		if !before[0].Has() || !before[2].Has() {
			continue
		}
		name, at := model.FallbackID, tree.Path{"autoscaler"}
		if policy != autoscaler {
			name, at = policy.Key, schedulePath(policy.Key)
		}
		after := before
		for i, field := range scaledFields() {
			value := record.Get(field)
			under := func(name string) bool {
				names := record.Get("under", field).Children()
				return names == nil && name == model.FallbackID ||
					slices.ContainsFunc(names, func(n *tree.Node) bool { return n.Text == name })
			}
			sharesCeiling := field == "max" && before[i].Str() == own[i].Str() && under(model.FallbackID)
			raised := below(before[i], value) && (record.Has("until") || !below(before[i], own[i]))
			if value != nil && (under(name) || sharesCeiling || raised) {
				after[i] = value
				w.reportHidden(before[i], record, field)
			}
		}
		for i, value := range fit(before, after) {
			if value != before[i] {
				layer = merge(layer, wrap(value, at.To(paths[i]...)...), nil)
			}
		}
	}
	return layer
}

// reportHidden warns of a size that has been edited since the record was written, and that the record overrides.
func (w *workloads) reportHidden(written, record *tree.Node, field string) {
	replaced := record.Get("replaces", field)
	same := func(n *tree.Node) bool { return n.Text == written.Text }
	if written.Has() && replaced.Has() && record.Has(field) && !slices.ContainsFunc(replaced.Kids, same) &&
		!same(record.Get(field)) {
		w.report(ruleHiddenByScale, written, "this value has no effect, because `fleetgen scale` has set "+record.Str(field),
			"to let the input decide again, run `fleetgen scale "+record.Key+" --reset` with --region")
	}
}

// WrittenSizes lists the values that the input gives each field of a scale record, in any of a fleet's policies.
func WrittenSizes(f *model.Fleet, key string) map[string][]string {
	sizes := map[string][]string{"replicas": {f.Unscaled.Str("replicas")}}
	autoscaler := followCeilings(f.Unscaled).Get("autoscaler")
	for _, policy := range append([]*tree.Node{autoscaler}, autoscaler.Get("schedules").Children()...) {
		_, values := numbersOf(policy, key)
		for i, field := range scaledFields() {
			sizes[field] = append(sizes[field], values[i].Str())
		}
	}
	return sizes
}

// scaledFields are the names that a record has for the numbers.
func scaledFields() []string { return []string{"bufferSize", "min", "max"} }

// numbers are a policy's buffer, minimum and maximum.
type numbers [3]*tree.Node

// numbersOf finds the numbers of a policy that counts the given counter or list or, for "", servers.
func numbersOf(policy *tree.Node, key string) (paths [3]tree.Path, values numbers) {
	for _, ceiling := range model.Ceilings() {
		if block := ceiling[0]; policy.Has(block) && policy.Str(block, "key") == key {
			paths = [3]tree.Path{{block, "bufferSize"}, {block, strings.Replace(ceiling[1], "max", "min", 1)}, ceiling}
			values = numbers{policy.Get(paths[0]...), policy.Get(paths[1]...), policy.Get(ceiling...)}
		}
	}
	return paths, values
}

// below compares two counts or two percentages. An absent count is 0.
func below(a, b *tree.Node) bool {
	first, firstIsShare := strings.CutSuffix(a.Str(), "%")
	second, secondIsShare := strings.CutSuffix(b.Str(), "%")
	x, _ := strconv.ParseInt(first, 10, 64)
	y, _ := strconv.ParseInt(second, 10, 64)
	return firstIsShare == secondIsShare && x < y
}

// fit moves the numbers as little as Agones requires: buffer ≤ minimum ≤ maximum, where a minimum of 0 is none.
func fit(before, after numbers) numbers {
	buffer, minimum, maximum := after[0], after[1], after[2]
	// A share of no servers is none, so the old buffer stays on as the minimum.
	if number(minimum) == 0 && strings.HasSuffix(buffer.Text, "%") {
		minimum = before[0]
		if number(minimum) == 0 {
			minimum = before[1]
		}
	}
	keepMaximum := maximum != before[2]
	if keepMaximum && below(maximum, buffer) {
		buffer = maximum
	}
	if keepMaximum && below(maximum, minimum) {
		minimum = maximum
	}
	if number(minimum) != 0 && below(minimum, buffer) {
		minimum = buffer
	}
	for _, least := range []*tree.Node{buffer, minimum} {
		if below(maximum, least) {
			maximum = least
		}
	}
	return numbers{buffer, minimum, maximum}
}

// scaleForNow adds the temporary values of a record to a fleet's autoscaler, as schedules.
//
// Agones refuses every change to an autoscaler that has an ended schedule. So the scaled policies get no end. The usual
// policies come before them in the chain, and get a start: the time at which the change ends.
func (w *workloads) scaleForNow(f *model.Fleet, s stack, temporary *tree.Node) {
	a := f.Autoscaler
	layer := w.scaleLayer(s.merged, temporary)
	if layer == nil || a.Buffer == nil && a.ByCapacity() == nil {
		return
	}
	s = s.fork(s.key)
	s.push(layer)
	var scaled model.Fleet
	if !w.decode(followCeilings(s.merged), &scaled) || !w.autoscaler(&scaled, s) {
		return
	}
	until, _ := time.Parse(time.RFC3339, temporary.Str("until")) // the schema has checked it
	always := func(own *model.Autoscaler, key string) model.Schedule {
		return model.Schedule{
			Source: own.Source, ZoneSource: own.Source, Key: key, Policy: own.Policy, Between: withDates(agones.Between{}),
		}
	}
	var chain []model.Schedule
	for _, usual := range append(a.Schedules, always(a, model.AfterScaleID)) {
		if usual.Between.End.After(until) {
			if usual.Between.Start.Time.Before(until) {
				usual.Between.Start = metav1.NewTime(until)
			}
			chain = append(chain, usual)
		}
	}
	for _, changed := range append(scaled.Autoscaler.Schedules, always(scaled.Autoscaler, model.FallbackID)) {
		if changed.Between.Start.Time.Before(until) {
			changed.Key = model.ScalePrefix + changed.Key
			chain = append(chain, changed)
		}
	}
	a.Schedules = chain
}
