package manifest

// SizesFleet reports whether an object is a Fleet that serves players, or an autoscaler of one.
func SizesFleet(o *Object) bool {
	return o.Kind == "Fleet" && o.RunsServers() && !o.IsTrial() || o.Kind == "FleetAutoscaler"
}
