//go:build (controllers || containers) && linux

package controllertest

import (
	"fmt"
	"strings"

	batchv1 "k8s.io/api/batch/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/testing/controllertest/k8s"
)

// Region is one region of a scenario, as it is on the cluster.
type Region struct {
	s         *Scenario
	Namespace string
}

// Region returns the region that has fleetgen's default namespace for that name.
func (s *Scenario) Region(name string) Region { return Region{s, s.Name + "-" + name} }

// Application returns the region's Application, or an empty one if there is none yet.
func (r Region) Application() k8s.Application {
	for _, app := range r.s.Applications() {
		if app.Spec.Destination.Namespace == r.Namespace {
			return app
		}
	}
	return k8s.Application{}
}

// Sync returns the region's running sync, or else its last one.
func (r Region) Sync() k8s.OperationState { return r.Application().Status.OperationState }

// SyncHasFailed reports whether the sync of the last push has failed at least once.
func (r Region) SyncHasFailed() bool {
	sync := r.Sync()
	return sync.SyncResult.Revision == r.s.head && (sync.RetryCount > 0 || sync.Phase == "Failed" || sync.Phase == "Error")
}

// NeedsNoSync returns the condition that the region is still Synced, and that no sync has started since this call.
func (r Region) NeedsNoSync() func() bool {
	last := r.Sync().StartedAt
	return func() bool { return r.Application().Status.Sync.Status == "Synced" && r.Sync().StartedAt == last }
}

// Refresh has Argo CD look at git for this region alone, as its polling would.
func (r Region) Refresh() { r.s.refresh(r.Application()) }

// Kubectl runs kubectl as an administrator, in the region's namespace.
func (r Region) Kubectl(args ...string) string {
	r.s.t.Helper()
	return r.s.Kubectl(append([]string{"--context", r.s.cluster.Name, "--namespace", r.Namespace}, args...)...)
}

// Apply applies YAML as an administrator. NAMESPACE in it stands for the region's namespace.
func (r Region) Apply(objects string) {
	r.s.t.Helper()
	_, err := r.s.cluster.Kubectl(strings.ReplaceAll(objects, "NAMESPACE", r.Namespace),
		"apply", "--namespace", r.Namespace, "--filename=-")
	r.s.must(err)
}

// Has reports whether an object exists, such as "fleet/game".
func (r Region) Has(object string) bool {
	r.s.t.Helper()
	return r.Kubectl("get", object, "--ignore-not-found", "--output=name") != ""
}

// Servers returns every GameServer of the region, trials included.
func (r Region) Servers() []agones.GameServer { return r.s.cluster.servers.Now(r.Namespace) }

// Jobs returns the region's Jobs.
func (r Region) Jobs() []batchv1.Job {
	r.s.t.Helper()
	jobs, err := r.s.cluster.Jobs.List(r.Namespace)
	r.s.must(err)
	return jobs
}

// Logs returns what kubectl and fleetgen printed in the pods whose names start with prefix.
func (r Region) Logs(prefix string) string { return r.s.cluster.Logs(r.Namespace, prefix) }

// SetRoom gives the region a node of its own, on which only that many servers fit, beside a few small Jobs.
// Call it before the first push. Later calls change the node's size.
func (r Region) SetRoom(servers int) {
	r.s.t.Helper()
	_, err := r.s.cluster.Kubectl(fmt.Sprintf(`
apiVersion: v1
kind: Namespace
metadata:
  name: %[1]s
  annotations: {scheduler.alpha.kubernetes.io/node-selector: pool=%[1]s}`, r.Namespace),
		"apply", "--server-side", "--filename=-")
	r.s.must(err)
	r.s.must(r.s.cluster.Kubelet.SetNode(r.Namespace, r.Namespace, int64(servers)*1000+900))
}

// ReplaceNode deletes the node that SetRoom made, with no warning to its pods, and adds a new one.
func (r Region) ReplaceNode(servers int) {
	r.s.t.Helper()
	r.Kubectl("delete", "node", r.Namespace)
	r.s.must(r.s.cluster.Kubelet.SetNode(r.Namespace+"-new", r.Namespace, int64(servers)*1000+900))
}

// BuildOf returns the tag of a server's game image.
func BuildOf(server agones.GameServerSpec) string {
	image := server.Template.Spec.Containers[0].Image
	return image[strings.LastIndex(image, ":")+1:]
}
