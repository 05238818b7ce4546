package argo

import (
	_ "embed"

	"fleetgen/pkg/gen/internal/agones"
)

// Argo CD ships no health check for Agones. Its Lua has no string or math library.
var (
	//go:embed health/fleet.lua
	fleetHealth string
	//go:embed health/autoscaler.lua
	autoscalerHealth string
	//go:embed health/gameserver.lua
	gameServerHealth string
)

// healthChecks returns the entries for argocd-cm.
func healthChecks() map[string]string {
	const prefix = "resource.customizations.health."
	return map[string]string{
		prefix + agones.Group + "_Fleet":                      fleetHealth,
		prefix + agones.Group + "_GameServer":                 gameServerHealth,
		prefix + agones.AutoscalingGroup + "_FleetAutoscaler": autoscalerHealth,
	}
}
