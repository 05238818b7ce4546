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
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"

	"fleetgen/pkg/gen/internal/api/agones"
)

const (
	agonesAPI      = "/apis/" + agones.Version
	coreAPI        = "/api/v1"
	requestTimeout = 15 * time.Second
	// pageSize keeps memory flat on a fleet of thousands of servers.
	pageSize = "250"
)

// client makes the few requests that hooks need, about one Fleet.
type client struct {
	rest             *rest.RESTClient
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
	config = dynamic.ConfigFor(config)
	config.Timeout, config.UserAgent = requestTimeout, "fleetgen-hook"
	config.QPS = -1 // the number of workers is the limit
	c.rest, err = rest.UnversionedRESTClientFor(config)
	return c, err
}

func (c client) in(request *rest.Request, api, resource string) *rest.Request {
	return request.AbsPath(api).Namespace(c.namespace).Resource(resource).MaxRetries(0)
}

func read(ctx context.Context, request *rest.Request, into any) error {
	result := request.Do(ctx)
	if err := result.Error(); err != nil {
		return err
	}
	body, _ := result.Raw()
	return json.Unmarshal(body, into)
}

func list[T any](ctx context.Context, c client, api, resource, selectorKind, selector string) ([]T, error) {
	var all []T
	for next := ""; ; {
		var page struct {
			Metadata metav1.ListMeta `json:"metadata"`
			Items    []T             `json:"items"`
		}
		request := c.in(c.rest.Get(), api, resource).Param(selectorKind, selector).Param("limit", pageSize).Param("continue", next)
		if err := read(ctx, request, &page); err != nil {
			return nil, fmt.Errorf("listing %s: %w", resource, err)
		}
		all = append(all, page.Items...)
		if next = page.Metadata.Continue; next == "" {
			return all, nil
		}
	}
}

// getFleet returns nil if there is no such Fleet.
func (c client) getFleet(ctx context.Context) (*agones.Fleet, error) {
	var fleet agones.Fleet
	err := read(ctx, c.in(c.rest.Get(), agonesAPI, "fleets").Name(c.fleet), &fleet)
	if apierrors.IsNotFound(err) {
		return nil, nil
	} else if err != nil {
		return nil, fmt.Errorf("reading the Fleet: %w", err)
	}
	return &fleet, nil
}

func (c client) listSets(ctx context.Context) ([]agones.GameServerSet, error) {
	return list[agones.GameServerSet](ctx, c, agonesAPI, "gameserversets", "labelSelector", agones.FleetLabel+"="+c.fleet)
}

func (c client) listServers(ctx context.Context) ([]server, error) {
	return list[server](ctx, c, agonesAPI, "gameservers", "labelSelector", agones.FleetLabel+"="+c.fleet)
}

func (c client) listWarnings(ctx context.Context) ([]event, error) {
	return list[event](ctx, c, coreAPI, "events", "fieldSelector", "type=Warning")
}

// patchServer applies a merge patch. A server that has gone needs none.
func (c client) patchServer(ctx context.Context, s server, patch []byte) error {
	err := c.in(c.rest.Patch(types.MergePatchType), agonesAPI, "gameservers").Name(s.Metadata.Name).Body(patch).Do(ctx).Error()
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("marking GameServer %s: %w", s.Metadata.Name, err)
	}
	return nil
}

// deleteServer deletes that very server, and not a later one of the same name.
func (c client) deleteServer(ctx context.Context, s server) error {
	options, _ := json.Marshal(metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &s.Metadata.UID}}) // always encodes
	err := c.in(c.rest.Delete(), agonesAPI, "gameservers").Name(s.Metadata.Name).
		SetHeader("Content-Type", "application/json").Body(options).Do(ctx).Error()
	if err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err) {
		return fmt.Errorf("deleting GameServer %s: %w", s.Metadata.Name, err)
	}
	return nil
}
