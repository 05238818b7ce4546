//go:build (controllers || containers) && linux

// Package k8s reads, writes and watches a cluster's objects as Go structs.
package k8s

import (
	"context"
	"encoding/json"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/cluster/kube"
)

// Client has the resources that the suite uses often. Kubectl serves for the others.
type Client struct {
	Config       *rest.Config
	Nodes        Resource[corev1.Node]
	Pods         Resource[corev1.Pod]
	Accounts     Resource[corev1.ServiceAccount]
	ConfigMaps   Resource[corev1.ConfigMap]
	Secrets      Resource[corev1.Secret]
	Jobs         Resource[batchv1.Job]
	Deployments  Resource[appsv1.Deployment]
	Fleets       Resource[agones.Fleet]
	Autoscalers  Resource[agones.FleetAutoscaler]
	GameServers  Resource[agones.GameServer]
	Allocations  Resource[Allocation]
	Applications Resource[Application]
	api          *kube.Client
}

// New connects with the given credentials.
func New(config *rest.Config) (*Client, error) {
	api, err := kube.New(config)
	c := &Client{Config: config, api: api}
	c.Nodes = Resource[corev1.Node]{c, "v1", "nodes"}
	c.Pods = Resource[corev1.Pod]{c, "v1", "pods"}
	c.Accounts = Resource[corev1.ServiceAccount]{c, "v1", "serviceaccounts"}
	c.ConfigMaps = Resource[corev1.ConfigMap]{c, "v1", "configmaps"}
	c.Secrets = Resource[corev1.Secret]{c, "v1", "secrets"}
	c.Jobs = Resource[batchv1.Job]{c, "batch/v1", "jobs"}
	c.Deployments = Resource[appsv1.Deployment]{c, "apps/v1", "deployments"}
	c.Fleets = Resource[agones.Fleet]{c, agones.Version, "fleets"}
	c.Autoscalers = Resource[agones.FleetAutoscaler]{c, agones.AutoscalingVersion, "fleetautoscalers"}
	c.GameServers = Resource[agones.GameServer]{c, agones.Version, "gameservers"}
	c.Allocations = Resource[Allocation]{c, AllocationVersion, "gameserverallocations"}
	c.Applications = Resource[Application]{c, argocd.Version, "applications"}
	return c, err
}

// Resource is one kind of object. A name may end in a subresource, as in "my-pod/status".
type Resource[T any] struct {
	client             *Client
	apiVersion, plural string
}

// Get reads one object.
func (r Resource[T]) Get(namespace, name string) (T, error) {
	return kube.Get[T](context.Background(), r.client.api, r.in(namespace), name)
}

// List reads the objects of a namespace.
func (r Resource[T]) List(namespace string) ([]T, error) {
	return kube.List[T](context.Background(), r.client.api, r.in(namespace))
}

// Post sends an object to the collection, or to the subresource that name gives, and replaces it with the answer.
func (r Resource[T]) Post(namespace, name string, object any) error {
	request := kube.Request{Verb: "POST", Path: r.in(namespace).Path(name), Body: object}
	answer, err := r.client.api.Do(context.Background(), request)
	if err != nil {
		return err
	}
	return json.Unmarshal(answer, object)
}

// Patch changes an object. The patch is a value to encode, or a json.RawMessage.
func (r Resource[T]) Patch(namespace, name string, kind types.PatchType, patch any) error {
	request := kube.Request{Verb: "PATCH", Path: r.in(namespace).Path(name), ContentType: string(kind), Body: patch}
	_, err := r.client.api.Do(context.Background(), request)
	return err
}

// Delete deletes an object.
func (r Resource[T]) Delete(namespace, name string, options metav1.DeleteOptions) error {
	request := kube.Request{Verb: "DELETE", Path: r.in(namespace).Path(name), Body: options}
	_, err := r.client.api.Do(context.Background(), request)
	return err
}

func (r Resource[T]) in(namespace string) kube.Resource {
	return kube.Resource{APIVersion: r.apiVersion, Plural: r.plural, Namespace: namespace}
}
