package cleanup

import "slices"

// Action is what cleanup did with an object or, without Yes, what it would do.
type Action string

// The actions.
const (
	// Delete means that the object is gone.
	Delete Action = "delete"
	// Drain means that the Fleet is scaled to zero, and still has servers.
	Drain Action = "drain"
	// Wait means that the object is left alone until what the reason names has changed.
	Wait Action = "wait"
	// Keep means that only a person deletes the object.
	Keep Action = "keep"
)

// Result is what cleanup found on each cluster.
type Result struct {
	// DryRun is true if nothing was changed.
	DryRun bool `json:"dryRun"`
	// Regions are the regions that were named. Without any, no cluster that has left git was looked at.
	Regions  []string  `json:"regions,omitempty"`
	Clusters []Cluster `json:"clusters"`
}

// Cluster is one namespace that the project deploys to, or once did.
type Cluster struct {
	Region    string `json:"region"`
	Cluster   string `json:"cluster"`
	Server    string `json:"server"`
	Namespace string `json:"namespace"`
	// Departed is true if out/ no longer deploys there.
	Departed bool   `json:"departed"`
	Objects  []Item `json:"objects"`
	// Waiting says why Argo CD lets nothing be done there yet.
	Waiting string `json:"waiting,omitempty"`
	// Note says what was not looked at, and why.
	Note string `json:"note,omitempty"`
	// Error says why the work stopped. Objects lists what had been done by then.
	Error string `json:"error,omitempty"`
}

// Item is one object that has left git.
type Item struct {
	Kind   string `json:"kind"`
	Name   string `json:"name"`
	Action Action `json:"action"`
	Reason string `json:"reason,omitempty"`
	// Command deletes an object that is kept.
	Command string `json:"command,omitempty"`

	object *object
	// stop lists the Fleet and the sets that a Drain scales to zero.
	stop []*object
	// soon is true if the object waits only for something that is already stopping.
	soon bool
	// blocked is true if it waits for the user, or only for other items. It is then no reason to look again.
	blocked bool
}

// Broken reports whether the work stopped early on some cluster.
func (r *Result) Broken() bool {
	return slices.ContainsFunc(r.Clusters, func(c Cluster) bool { return c.Error != "" })
}

// Unfinished reports whether a later run has more to delete.
func (r *Result) Unfinished() bool {
	return slices.ContainsFunc(r.Clusters, func(c Cluster) bool {
		return c.Waiting != "" || slices.ContainsFunc(c.Objects, Item.pending)
	})
}

func (i Item) pending() bool { return i.Action == Drain || i.Action == Wait }

func (i Item) worthWaiting() bool { return i.pending() && !i.blocked }
