package status

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/rollouts"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
)

// snapshot is what one namespace holds. Maps are by name, except where a comment says otherwise.
type snapshot struct {
	fleets      map[string]*agones.Fleet
	autoscalers map[string]*autoscaler
	// scaled holds the names of the Fleets that have an autoscaler.
	scaled map[string]bool
	// sets and servers are by the name of their Fleet. Servers are only counted, so memory does not grow with them.
	sets    map[string][]*agones.GameServerSet
	servers map[string]map[serverGroup]int
	// services holds Deployments and Rollouts by "Kind/name".
	services map[string]*service
	jobs     map[string]*batchv1.Job
}

// serverGroup is the servers of one GameServerSet that are in one state.
type serverGroup struct{ set, state string }

// readSnapshot lists only the kinds that the cluster needs to have.
func (c *cluster) readSnapshot(ctx context.Context) (*snapshot, error) {
	s := &snapshot{
		fleets: map[string]*agones.Fleet{}, autoscalers: map[string]*autoscaler{}, scaled: map[string]bool{},
		sets: map[string][]*agones.GameServerSet{}, servers: map[string]map[serverGroup]int{},
		services: map[string]*service{}, jobs: map[string]*batchv1.Job{},
	}
	l := &lister{ctx: ctx, cluster: c}
	list(l, agones.Version, "fleets", func(f *agones.Fleet) { keep(s.fleets, f.Name, f) })
	list(l, agones.AutoscalingVersion, "fleetautoscalers", func(a *autoscaler) {
		keep(s.autoscalers, a.Name, a)
		s.scaled[a.Spec.FleetName] = true
	})
	// Servers are read before sets, so that the set of each server is known.
	list(l, agones.Version, "gameservers", func(server live.Server) {
		if s.servers[server.Fleet()] == nil {
			s.servers[server.Fleet()] = map[serverGroup]int{}
		}
		s.servers[server.Fleet()][serverGroup{server.Set(), server.State()}]++
	})
	list(l, agones.Version, "gameserversets", func(set *agones.GameServerSet) {
		fleet := set.Labels[agones.FleetLabel]
		s.sets[fleet] = append(s.sets[fleet], set)
	})
	if c.wants("Deployment") {
		list(l, appsv1.SchemeGroupVersion.String(), "deployments", func(d *service) {
			keep(s.services, "Deployment/"+d.Name, d)
		})
	}
	if c.wants("Rollout") {
		list(l, rollouts.Version, "rollouts", func(r *service) { keep(s.services, "Rollout/"+r.Name, r) })
	}
	if len(c.fleets) > 0 {
		list(l, batchv1.SchemeGroupVersion.String(), "jobs", func(j *batchv1.Job) { keep(s.jobs, j.Name, j) })
	}
	return s, l.err
}

// keep stores an object, unless it is being deleted.
func keep[T metav1.Object](objects map[string]T, key string, object T) {
	if object.GetDeletionTimestamp() == nil {
		objects[key] = object
	}
}

func (c *cluster) wants(kind string) bool {
	return slices.ContainsFunc(c.services, func(s wantedService) bool { return s.kind == kind })
}

// lister reads one kind after another, and stops at the first error.
type lister struct {
	ctx     context.Context
	cluster *cluster
	err     error
}

// list treats a kind that the cluster does not serve as empty, as it is before Agones is installed.
func list[T any](l *lister, apiVersion, plural string, visit func(T)) {
	if l.err != nil {
		return
	}
	resource := kube.Resource{APIVersion: apiVersion, Plural: plural, Namespace: l.cluster.Namespace}
	err := kube.Each(l.ctx, l.cluster.client, resource, visit)
	if apierrors.IsNotFound(err) {
		_, err = l.cluster.client.Version(l.ctx) // a wrong address answers "not found" too
	}
	if err != nil {
		l.err = fmt.Errorf("list %s: %w", plural, err)
	}
}
