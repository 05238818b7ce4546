package downscale

// Overrides are the user's changes for a test on kind, as typed on the command line.
//
// A SELECTOR is WORKLOAD, for its main container, or WORKLOAD/CONTAINER. Both parts may hold * and ?.
type Overrides struct {
	// StandIns replaces every container that Images does not name with a public one.
	StandIns bool
	// Load lists images to copy from the local Docker engine.
	Load []string
	// Images are SELECTOR=IMAGE or REPOSITORY=IMAGE.
	Images []string
	// Args are SELECTOR=ARG. Together they replace a container's args.
	Args []string
	// Env are SELECTOR=NAME=VALUE.
	Env []string
	// Secrets are SECRET/KEY=VALUE.
	Secrets []string
	// NodeImage replaces kind's pinned node image, and Chart the public Agones chart.
	NodeImage, Chart string
}

// Any reports whether anything is overridden.
func (o Overrides) Any() bool {
	return o.StandIns || o.NodeImage != "" || o.Chart != "" ||
		len(o.Load)+len(o.Images)+len(o.Args)+len(o.Env)+len(o.Secrets) > 0
}
