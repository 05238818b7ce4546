package mapping

import (
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/tree"
)

// Default is a value that Agones assumes where a field is left out.
type Default struct {
	// Path is dotted. A * in it stands for each item of a list or a map.
	Path  string
	Value any
}

// ServerDefaults are what Agones gives each server of a fleet, by input path. It never writes them to the Fleet's
// template, so spelling one out replaces servers.
var ServerDefaults = []Default{
	{"scheduling", agones.DefaultScheduling},
	{"eviction.safe", "Never"},
	{"health.disabled", false},
	{"health.initialDelaySeconds", 5},
	{"health.periodSeconds", 5},
	{"health.failureThreshold", 3},
	{"sdkServer.grpcPort", agones.DefaultGRPCPort},
	{"sdkServer.httpPort", agones.DefaultHTTPPort},
	{"ports.*.portPolicy", agones.DefaultPortPolicy},
	{"ports.*.protocol", agones.DefaultProtocol},
	{"ports.*.range", agones.DefaultPortRange},
	{"counters.*.capacity", agones.DefaultCapacity},
	{"lists.*.capacity", agones.DefaultCapacity},
}

// storedDefaults are what a cluster writes into an object of each kind, by manifest path. Spelling one out changes
// nothing.
var storedDefaults = map[string][]Default{
	"Fleet": {
		{"spec.scheduling", agones.DefaultScheduling},
		{"spec.priorities.*.order", agones.DefaultPriorityOrder},
	},
	"FleetAutoscaler": {
		{"spec.sync.type", agones.DefaultSyncType},
		{"spec.sync.fixedInterval.seconds", agones.DefaultSyncSeconds},
	},
}

// PathsIn lists the places in n to which the default applies, whether or not n sets them.
func (d Default) PathsIn(n *tree.Node) []tree.Path {
	paths := []tree.Path{nil}
	for _, key := range tree.ParsePath(d.Path) {
		var longer []tree.Path
		for _, path := range paths {
			if key != "*" {
				longer = append(longer, path.To(key))
				continue
			}
			for _, item := range n.Get(path...).Children() {
				if item.Has() {
					longer = append(longer, path.To(item.Key))
				}
			}
		}
		paths = longer
	}
	return paths
}

// FillStoredDefaults adds to an object the defaults that a cluster would write into it.
func FillStoredDefaults(object *tree.Node) {
	for _, d := range storedDefaults[object.Str("kind")] {
		value := tree.Encode(d.Value)
		for _, path := range d.PathsIn(object) {
			if object.Get(path...) != nil {
				continue
			}
			if added := object.Default(value.Text, path...); added != nil {
				added.Kind = value.Kind
			}
		}
	}
}
