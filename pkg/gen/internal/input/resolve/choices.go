package resolve

import (
	"maps"
	"slices"

	"fleetgen/pkg/gen/internal/tree"
)

// place is a path of the schema at or below which some fields exclude each other. A layer that names one of those
// fields drops the inherited one. At a nil place, such as anywhere in a user's own object, all fields merge by key.
type place struct {
	choices []string
	fields  fields
	// entries is the place of every entry, where the user names the entries.
	entries *place
}

type fields map[string]*place

var (
	policies = []string{"buffer", "counter", "list", "webhook", "wasm", "chain", "schedule"}
	endpoint = &place{choices: []string{"url", "service"}}
	policy   = &place{choices: policies, fields: fields{"webhook": endpoint}}
	handler  = &place{choices: []string{"exec", "httpGet", "tcpSocket", "grpc", "sleep"}}
	strategy = &place{choices: []string{"canary", "blueGreen"}}

	container = &place{fields: fields{
		"env": {entries: &place{
			choices: []string{"value", "secretKeyRef", "configMapKeyRef", "fieldRef", "resourceFieldRef", "fileKeyRef"},
		}},
		"lifecycle":      {entries: handler},
		"livenessProbe":  handler,
		"readinessProbe": handler,
		"startupProbe":   handler,
	}}

	// places holds the place of one workload of each collection.
	places = fields{
		"fleets": withContainers(fields{"autoscaler": {choices: policies, fields: fields{
			"webhook":   endpoint,
			"schedules": {entries: policy},
			"schedule":  {fields: fields{"policy": policy}},
		}}}),
		"services": withContainers(fields{"strategy": strategy, "spec": {fields: fields{"strategy": strategy}}}),
		"secrets":  {choices: []string{"external", "sealed"}},
	}
)

// withContainers returns the place of a workload that has a pod, and other fields of its own.
func withContainers(own fields) *place {
	maps.Copy(own, container.fields)
	own["sidecars"], own["initContainers"] = &place{entries: container}, &place{entries: container}
	return &place{fields: own}
}

func (p *place) field(key string) *place {
	switch {
	case p == nil:
		return nil
	case p.entries != nil:
		return p.entries
	}
	return p.fields[key]
}

func (p *place) isChoice(key string) bool { return p != nil && slices.Contains(p.choices, key) }

// isChosenIn reports whether n gives a value to one of the fields that exclude each other here.
func (p *place) isChosenIn(n *tree.Node) bool {
	return p != nil && slices.ContainsFunc(p.choices, func(key string) bool { return n.Has(key) })
}
