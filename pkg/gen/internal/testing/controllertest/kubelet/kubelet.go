//go:build (controllers || containers) && linux

// Package kubelet stands in for the kubelet of every node. It follows Kubernetes's rules for a pod's life: the order
// of init containers and sidecars, restart policies, deadlines, preStop hooks and grace periods. Images of kubectl and
// fleetgen run the real programs. All other images are simulated, as images.go describes.
package kubelet

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetgen/pkg/gen/internal/testing/controllertest/k8s"
)

// Kubelet runs the pods that the scheduler has placed.
type Kubelet struct {
	client *k8s.Client
	// dir has a folder for each namespace, with each pod's files and logs.
	dir string
	// programs has the real program of an image, by the last part of the image's repository.
	programs map[string]string
}

// Start runs pods until the process ends.
func Start(client *k8s.Client, dir string, programs map[string]string) *Kubelet {
	k := &Kubelet{client, dir, programs}
	deleters := map[types.UID]context.CancelFunc{}
	client.Pods.Watch(func(object corev1.Pod, gone bool) {
		if object.Spec.NodeName == "" {
			return
		}
		if deleters[object.UID] == nil {
			untilDeleted, cancel := context.WithCancel(context.Background())
			deleters[object.UID] = cancel
			go newPod(k, object).live(untilDeleted)
		}
		if gone || object.DeletionTimestamp != nil {
			deleters[object.UID]()
		}
	})
	return k
}

// SetNode adds a node with the label pool, or changes its size. Only processor time limits what fits on it.
func (k *Kubelet) SetNode(name, pool string, milliCPU int64) error {
	room := corev1.ResourceList{
		corev1.ResourceCPU:    *resource.NewMilliQuantity(milliCPU, resource.DecimalSI),
		corev1.ResourceMemory: resource.MustParse("100Ti"),
		corev1.ResourcePods:   resource.MustParse("10000"),
	}
	node := corev1.Node{
		ObjectMeta: metav1.ObjectMeta{
			Name:   name,
			Labels: map[string]string{"pool": pool, corev1.LabelOSStable: "linux", corev1.LabelHostname: name},
		},
		Status: corev1.NodeStatus{
			Capacity: room, Allocatable: room,
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
			Addresses:  []corev1.NodeAddress{{Type: corev1.NodeExternalIP, Address: "127.0.0.1"}},
		},
	}
	err := k.client.Nodes.Post("", "", &node)
	if apierrors.IsAlreadyExists(err) {
		return k.client.Nodes.Patch("", name+"/status", types.MergePatchType, node)
	}
	return err
}
