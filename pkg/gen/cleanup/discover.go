package cleanup

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
)

// leftover is a live object that one of the project's Applications deployed, and the working out/ lacks.
type leftover struct {
	kind kube.Kind
	metav1.ObjectMeta
}

func (l leftover) path() string { return l.kind.Resource.Path(l.Name) }

// is reports whether the object is of one of Agones's kinds.
func (l leftover) is(kind string) bool {
	return l.kind.Kind == kind && (l.kind.Group == agones.Group || l.kind.Group == agones.AutoscalingGroup)
}

func (l leftover) key() objectKey { return objectKey{l.kind.Group, l.kind.Kind, l.Name} }

func (l leftover) item(action Action, reason string) Item {
	return Item{Kind: l.kind.Kind, Name: l.Name, Action: action, Reason: reason}
}

// blocked is the item for an object that no time frees by itself.
func (l leftover) blocked(reason string) Item {
	return Item{Kind: l.kind.Kind, Name: l.Name, Action: Wait, Reason: reason, blocked: true}
}

// unchanged makes a deletion fail if the object has been replaced or edited since it was read.
func unchanged(object *metav1.ObjectMeta) metav1.Preconditions {
	return metav1.Preconditions{UID: &object.UID, ResourceVersion: &object.ResourceVersion}
}

// findLeftovers lists every kind of the namespace, since the input's objects can be of any.
// It also returns the kinds that could not be listed. That is an error for a kind that keeps others in use.
func (s *sweep) findLeftovers(ctx context.Context) (found []leftover, unlisted []string, err error) {
	for _, kind := range s.kinds {
		// Endpoints carry their Service's labels, and have no owner to tell them by.
		if kind.Kind == "Event" || kind.Kind == "Endpoints" {
			continue
		}
		resource := kind.Resource
		resource.MetadataOnly = true
		err := kube.Each(ctx, s.client, resource, func(object metav1.PartialObjectMetadata) {
			if l := (leftover{kind, object.ObjectMeta}); s.isLeftover(l) {
				found = append(found, l)
			}
		})
		if err != nil && (usesOthers(kind) || ctx.Err() != nil) {
			return nil, nil, fmt.Errorf("list %s: %w", kind.Resource.Plural, err)
		} else if err != nil {
			unlisted = append(unlisted, kind.Resource.Plural)
		}
	}
	return found, unlisted, nil
}

func (s *sweep) isLeftover(l leftover) bool {
	application := live.Application(l.kind.GroupKind, &l.ObjectMeta)
	if l.DeletionTimestamp != nil || !slices.Contains(s.site.applications, application) {
		return false
	}
	// A fleet that stays removes its own older trial Jobs, and one of them may spare a revert its trial.
	if l.kind.Kind == "Job" && s.inWorkingOut(objectKey{agones.Group, "Fleet", l.Labels[manifest.TrialLabel]}) {
		return false
	}
	return !s.inWorkingOut(l.key())
}

func (s *sweep) inWorkingOut(key objectKey) bool {
	reason, wanted := s.wanted[key]
	return wanted && reason == ""
}
