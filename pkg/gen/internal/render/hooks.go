package render

import (
	"fleetgen/pkg/gen/api/agones"
	"fleetgen/pkg/gen/manifest"
	"fleetgen/pkg/gen/model"
)

// hookAccess is the accounts and roles that the cluster's hook Jobs run as.
func (*cluster) hookAccess() []*manifest.Object { return nil }

// hooks is a fleet's drain and verify Jobs.
func (*cluster) hooks(*model.Fleet, *agones.Fleet) []*manifest.Object { return nil }
