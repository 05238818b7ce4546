package hook

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/tools/clientcmd"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/cluster/trial"
	"fleetgen/pkg/gen/internal/manifest"
)

const requestTimeout = 15 * time.Second

// client makes the few requests that hooks need, about one Fleet.
type client struct {
	kube             *kube.Client
	namespace, fleet string
}

// connect never reads ~/.kube/config: a drain must not reach whichever cluster happens to be current.
func connect(t Target) (client, error) {
	if faults := validation.IsDNS1123Subdomain(t.Fleet); len(faults) > 0 {
		return client{}, fmt.Errorf("%q is not the name of a Fleet: %s", t.Fleet, strings.Join(faults, "; "))
	}
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(&clientcmd.ClientConfigLoadingRules{
		ExplicitPath: t.Kubeconfig,
		Precedence:   filepath.SplitList(os.Getenv(clientcmd.RecommendedConfigPathEnvVar)),
	}, &clientcmd.ConfigOverrides{})
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return client{}, errors.New("no cluster: outside a pod, give --kubeconfig or set KUBECONFIG")
	} else if err != nil {
		return client{}, err
	}
	c := client{namespace: t.Namespace, fleet: t.Fleet}
	if c.namespace == "" {
		if c.namespace, _, err = loader.Namespace(); err != nil {
			return client{}, err
		}
	}
	config.Timeout, config.UserAgent = requestTimeout, "fleetgen-hook"
	c.kube, err = kube.New(config)
	return c, err
}

// agones names one of Agones's resources. A list of it holds only the objects of the client's Fleet.
func (c client) agones(plural string) kube.Resource {
	return kube.Resource{
		APIVersion: agones.Version, Plural: plural, Namespace: c.namespace, Labels: agones.FleetLabel + "=" + c.fleet,
	}
}

func list[T any](ctx context.Context, c client, resource kube.Resource) ([]T, error) {
	all, err := kube.List[T](ctx, c.kube, resource)
	if err != nil {
		return nil, fmt.Errorf("listing %s: %w", resource.Plural, err)
	}
	return all, nil
}

// getFleet returns nil if there is no such Fleet.
func (c client) getFleet(ctx context.Context) (*agones.Fleet, error) {
	fleet, err := kube.Get[*agones.Fleet](ctx, c.kube, c.agones("fleets"), c.fleet)
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("reading the Fleet: %w", err)
	}
	return fleet, nil
}

func (c client) listSets(ctx context.Context) ([]agones.GameServerSet, error) {
	return list[agones.GameServerSet](ctx, c, c.agones("gameserversets"))
}

func (c client) listServers(ctx context.Context) ([]live.Server, error) {
	return list[live.Server](ctx, c, c.agones("gameservers"))
}

func (c client) listWarnings(ctx context.Context) ([]live.Event, error) {
	events := kube.Core("events", c.namespace)
	events.Fields = "type=Warning"
	return list[live.Event](ctx, c, events)
}

// patchServer applies a merge patch. It is no error if the server is gone.
func (c client) patchServer(ctx context.Context, s live.Server, patch []byte) error {
	err := c.kube.MergePatch(ctx, c.agones("gameservers").Path(s.Metadata.Name), patch)
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("marking GameServer %s: %w", s.Metadata.Name, err)
	}
	return nil
}

// deleteServer deletes the server, and never a later one of the same name.
func (c client) deleteServer(ctx context.Context, s live.Server) error {
	path := c.agones("gameservers").Path(s.Metadata.Name)
	err := c.kube.DeleteIf(ctx, path, metav1.Preconditions{UID: &s.Metadata.UID})
	if err != nil && !apierrors.IsConflict(err) {
		return fmt.Errorf("deleting GameServer %s: %w", s.Metadata.Name, err)
	}
	return nil
}

// scaleFleet sets the Fleet's size. It is no error if there is no such Fleet yet.
func (c client) scaleFleet(ctx context.Context, size int) error {
	patch := fmt.Appendf(nil, `{"spec":{"replicas":%d}}`, size)
	err := c.kube.MergePatch(ctx, c.agones("fleets").Path(c.fleet, "scale"), patch)
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("scaling Fleet %s: %w", c.fleet, err)
	}
	return nil
}

// listTrialServers leaves out servers that belong to a Fleet, as those of an earlier release's trials do.
func (c client) listTrialServers(ctx context.Context) ([]live.Server, error) {
	servers := c.agones("gameservers")
	servers.Labels = manifest.TrialLabel + "=" + c.fleet + ",!" + agones.FleetLabel
	return list[live.Server](ctx, c, servers)
}

func (c client) configMaps() kube.Resource { return kube.Core("configmaps", c.namespace) }

func (c client) saveRecord(ctx context.Context, record trial.Record) error {
	text, err := json.Marshal(record)
	if err != nil {
		return err
	}
	patch := map[string]map[string]string{"data": {manifest.TrialRecordKey: string(text)}}
	return c.kube.MergePatch(ctx, c.configMaps().Path(manifest.TrialName(c.fleet)), patch)
}
