package manifest

// ConfigLabel holds the key of the config that a generated ConfigMap is one version of.
const ConfigLabel = "fleetgen/config"

// ConfigOf returns the key of the config that the object is a version of, or "" for any other object.
func (o *Object) ConfigOf() string {
	if o.Kind != "ConfigMap" {
		return ""
	}
	return o.Node.Str("metadata", "labels", ConfigLabel)
}
