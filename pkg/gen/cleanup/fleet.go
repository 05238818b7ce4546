package cleanup

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
)

func (s *sweep) resource(apiVersion, plural string) kube.Resource {
	return kube.Resource{APIVersion: apiVersion, Plural: plural, Namespace: s.site.Namespace}
}

// retirer returns the action for Fleets and lone GameServers, given the autoscalers that this pass deletes.
func (s *sweep) retirer(ctx context.Context, deleted []leftover) (action, error) {
	scaledBy := map[string]string{}
	err := kube.Each(ctx, s.client, s.resource(agones.AutoscalingVersion, "fleetautoscalers"),
		func(a agones.FleetAutoscaler) {
			// In a real run they are gone by now. One that is not has changed, and may still scale.
			if s.Yes || !slices.ContainsFunc(deleted, func(l leftover) bool { return l.UID == a.UID }) {
				scaledBy[a.Spec.FleetName] = a.Name
			}
		})
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("list fleetautoscalers: %w", err)
	}
	return func(ctx context.Context, l leftover) (Item, error) {
		switch {
		case l.is("GameServer"):
			return s.retireServer(ctx, l)
		case scaledBy[l.Name] != "":
			return l.item(Wait, "the FleetAutoscaler "+scaledBy[l.Name]+" would scale it up again"), nil
		}
		return s.retireFleet(ctx, l)
	}, nil
}

// retireServer deletes a GameServer that has no Fleet. An allocation changes its version, so that the deletion fails.
func (s *sweep) retireServer(ctx context.Context, l leftover) (Item, error) {
	server, err := kube.Get[live.Server](ctx, s.client, l.kind.Resource, l.Name)
	if err != nil || inUse(server) {
		return l.item(Wait, "it is "+server.Status.State), err
	}
	return s.delete(ctx, l)
}

// inUse is true also for a server that is being deleted, whose players have until its pod's grace period ends.
func inUse(server live.Server) bool {
	return server.Status.State == live.Allocated || server.Status.State == live.Reserved
}

// retireFleet scales a Fleet to zero, and deletes it once no match can start on it.
//
// Having no Allocated server is not enough, because a Ready one could be allocated just before the deletion, and a
// set could still make one. So the Fleet and its sets must want none, and every server that is left must be ending.
// If anything scales the Fleet up in the meantime, its version changes and the deletion fails.
func (s *sweep) retireFleet(ctx context.Context, l leftover) (Item, error) {
	if err := s.stopFleet(ctx, &l); err != nil {
		return Item{}, err
	}
	sets, err := s.stopSets(ctx, l)
	if err != nil {
		return Item{}, err
	}
	selectors := []string{agones.FleetLabel + "=" + l.Name}
	if len(sets) > 0 { // a trial takes the Fleet's label off its older sets for a while
		selectors = append(selectors, fmt.Sprintf("%s!=%s,%s in (%s)",
			agones.FleetLabel, l.Name, live.SetLabel, strings.Join(sets, ",")))
	}
	matches, idle := 0, 0
	servers := s.resource(agones.Version, "gameservers")
	for _, servers.Labels = range selectors {
		err := kube.Each(ctx, s.client, servers, func(server live.Server) {
			if inUse(server) {
				matches++
			} else if !slices.Contains([]string{live.Shutdown, live.Unhealthy, live.Error}, server.State()) {
				idle++
			}
		})
		if err != nil {
			return Item{}, err
		}
	}
	if matches+idle == 0 {
		return s.delete(ctx, l)
	}
	item := l.item(Drain, fmt.Sprintf("servers left: %d in use, %d idle", matches, idle))
	item.soon = matches == 0
	return item, nil
}

// stopFleet scales a Fleet to zero, and notes in l the version at which it has that size.
func (s *sweep) stopFleet(ctx context.Context, l *leftover) error {
	if !s.Yes {
		return nil
	}
	named := l.kind.Resource
	named.Fields = "metadata.name=" + l.Name
	found, err := kube.List[agones.Fleet](ctx, s.client, named)
	if err != nil || len(found) == 0 {
		return err
	}
	fleet := &found[0].ObjectMeta
	if replicas := found[0].Spec.Replicas; replicas == nil || *replicas != 0 {
		if fleet, err = s.scaleToZero(ctx, l.path(), l.UID); err != nil {
			return err
		}
	}
	l.ResourceVersion = fleet.ResourceVersion
	return nil
}

// stopSets scales a Fleet's sets to zero and returns their names. Agones would too, but after the servers are counted.
func (s *sweep) stopSets(ctx context.Context, fleet leftover) ([]string, error) {
	sets := s.resource(agones.Version, "gameserversets")
	all, err := kube.List[agones.GameServerSet](ctx, s.client, sets)
	if err != nil {
		return nil, err
	}
	var names []string
	for _, set := range all {
		if !metav1.IsControlledBy(&set, &fleet.ObjectMeta) {
			continue
		}
		names = append(names, set.Name)
		if s.Yes && set.Spec.Replicas != 0 {
			_, err := s.scaleToZero(ctx, sets.Path(set.Name), set.UID)
			if err != nil && !apierrors.IsNotFound(err) {
				return nil, err
			}
		}
	}
	return names, nil
}

// scaleToZero patches that very object, and fails for a later one of the same name.
func (s *sweep) scaleToZero(ctx context.Context, path string, uid types.UID) (*metav1.ObjectMeta, error) {
	if err := s.checkFollowed(ctx, s.listedAt); err != nil {
		return nil, err
	}
	patched, err := kube.Call[metav1.PartialObjectMetadata](ctx, s.client, kube.Request{
		Verb: "PATCH", Path: path, ContentType: string(types.MergePatchType),
		Body: fmt.Appendf(nil, `{"metadata": {"uid": %q}, "spec": {"replicas": 0}}`, uid),
	})
	return &patched.ObjectMeta, err
}
