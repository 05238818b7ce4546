// Package workload renders what the input asks for: fleets, services, secrets, configs, objects and alerts.
package workload

import (
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/release"
)

// cluster renders into one folder.
type cluster struct {
	*folder.Folder
	order *release.Order
}

// Render adds what the input asks for to the folder, with a file for each workload. It returns each fleet's Fleet.
func Render(into *folder.Folder, order *release.Order) map[*model.Fleet]*agones.Fleet {
	c := &cluster{into, order}
	if !c.Cluster.ChartOwnsSDKAccount {
		c.Objects = SDKAccess(c.Cluster.Namespace, c.Cluster.SyncWaves.Access)
	}
	for _, s := range c.Cluster.Secrets {
		c.Add("secret-"+s.Key+".yaml", c.secret(s))
	}
	for _, config := range c.Cluster.Configs {
		c.AddWithoutNamespace("config-"+config.Key+".yaml", c.config(config))
	}
	c.Add("objects.yaml", c.objects()...)
	c.Add("allocation-policies.yaml", c.allocationPolicies()...)
	for _, s := range c.Cluster.Services {
		c.Add("service-"+s.Key+".yaml", c.service(s)...)
	}
	order.NoteWaits(c.Objects)
	fleets := make(map[*model.Fleet]*agones.Fleet, len(c.Cluster.Fleets))
	for _, f := range c.Cluster.Fleets {
		objects := c.fleet(f)
		fleets[f], _ = objects[0].Typed.(*agones.Fleet)
		c.Add("fleet-"+f.Key+".yaml", objects...)
	}
	c.Add("alerts.yaml", c.alerts()...)
	c.protectObjects()
	c.checkDrains()
	return fleets
}

// Rules lists what this package reports.
func Rules() []diag.Rule { return []diag.Rule{ruleForeignNamespace, ruleDrainBlocked} }
