// Package explain traces each value of a workload back through the layers of the input.
package explain

import (
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// Explanation is one workload, on the clusters where it comes out the same.
type Explanation struct {
	Region   string   `json:"region"`
	Clusters []string `json:"clusters"`
	// Revision is the one that the region runs, or "" if it follows the input.
	Revision string `json:"revision,omitempty"`
	// Kind is fleet, service, secret or config.
	Kind     string  `json:"kind"`
	Workload string  `json:"workload"`
	Fields   []Field `json:"fields"`
}

// Field is one value, and how it came about.
type Field struct {
	Path string `json:"path"`
	// Value is nil, or null, where the field ends up unset.
	Value *tree.Node `json:"value"`
	// Layers are earliest first, so the last one decides.
	Layers []Setting `json:"layers"`
}

// Setting is what one layer says of a field.
type Setting struct {
	// Layer is a model.Layer, or one of the constants below.
	Layer string `json:"layer"`
	// Value is nil, or null, where the layer removes the field.
	Value *tree.Node `json:"value"`
	diag.Pos
	// Revision is set where the value comes from a revision, so that an edit to it waits for a promotion.
	Revision string `json:"revision,omitempty"`
	// Note says why, where the line does not simply set the value.
	Note string `json:"note,omitempty"`
}

// These stand in Setting.Layer where no layer of the input sets the value.
const (
	// Default is a value that fleetgen fills in, and AgonesDefault one that Agones fills in.
	Default       = "default"
	AgonesDefault = "agones"
	// Derived follows from another field, and wins over every layer.
	Derived = "derived"
)

// subject is one workload on one cluster.
type subject struct {
	Kind string
	*model.Workload
	// implied are the values that no layer states.
	implied []implied
	// revision is the one that the region runs, or "".
	revision string
}

// subjectsOf lists the fleets, services, secrets and configs of a cluster, whose rendered objects are given.
func subjectsOf(region *model.Region, c *model.Cluster, objects []*manifest.Object) []subject {
	var subjects []subject
	for _, f := range c.Fleets {
		subjects = append(subjects, subject{"fleet", &f.Workload, impliedForFleet(region, c, f, objects), region.Revision})
	}
	for _, s := range c.Services {
		subjects = append(subjects, subject{"service", &s.Workload, impliedForService(c, s, objects), region.Revision})
	}
	for _, s := range c.Secrets {
		subjects = append(subjects, subject{"secret", &s.Workload, impliedForSecret(c, s), region.Revision})
	}
	for _, config := range c.Configs {
		implied := common(&config.Workload, c.Source.Get("syncWaves", "access"))
		subjects = append(subjects, subject{"config", &config.Workload, implied, region.Revision})
	}
	return subjects
}

// Spell writes a value as JSON, or as "unset".
func Spell(value *tree.Node) string {
	if !value.Has() {
		return "unset"
	}
	return string(value.JSON())
}
