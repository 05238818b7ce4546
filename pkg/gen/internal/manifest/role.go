package manifest

import (
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Role says what fleetgen made an object for.
type Role string

// The roles of what the user asked for.
const (
	RoleFleet      Role = "fleet"
	RoleCanary     Role = "canary"
	RoleAutoscaler Role = "autoscaler"
	RoleService    Role = "service"
	RoleAlerts     Role = "alerts"
)

// The roles of what fleetgen adds to carry out a release.
const (
	// RoleTrial tries a new template out before the Fleet gets it.
	RoleTrial Role = "trial"
	// RoleCheck waits until a Fleet runs its new template.
	RoleCheck Role = "check"
	// RoleDrain waits for the matches on old servers to end, and RoleForcedDrain ends them at its deadline.
	RoleDrain       Role = "drain"
	RoleForcedDrain Role = "forced-drain"
	// RoleAccess is an account that the Jobs of a release run as, or the rights of that account.
	RoleAccess Role = "access"
)

// The labels that carry an object's Role and Fleet through out/ and a cluster. They are on the object's own
// metadata only, because a label in a template or a selector would replace servers.
const (
	RoleLabel  = "fleetgen/role"
	FleetLabel = "fleetgen/fleet"
)

// InRelease reports whether objects of the role exist only to carry out a release.
func (r Role) InRelease() bool {
	return r == RoleTrial || r == RoleCheck || r == RoleDrain || r == RoleForcedDrain || r == RoleAccess
}

// SetRole records the object's role and Fleet, writes both as labels, and returns the object. The fleet may be "".
func (o *Object) SetRole(role Role, fleet string) *Object {
	o.Role, o.Fleet = role, fleet
	labels := map[string]string{}
	if typed, ok := o.Typed.(metav1.Object); ok {
		maps.Copy(labels, typed.GetLabels()) // other objects may share the old map
		typed.SetLabels(labels)
	}
	set := func(key, value string) {
		labels[key] = value
		if label := o.Node.Default(value, "metadata", "labels", key); label != nil {
			label.Text = value // the input may have such a label, if it was imported from fleetgen's own output
		}
	}
	set(RoleLabel, string(role))
	if fleet != "" {
		set(FleetLabel, fleet)
	}
	return o
}

// ConfigLabel holds the key of the config that a generated ConfigMap is one version of.
const ConfigLabel = "fleetgen/config"

// ConfigOf returns the key of the config that the object is a version of, or "" for any other object.
func (o *Object) ConfigOf() string {
	if o.Kind != "ConfigMap" {
		return ""
	}
	return o.Node.Str("metadata", "labels", ConfigLabel)
}
