//go:build (controllers || containers) && linux

package kubelet

import (
	"log"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// update makes a change to the status of the pod or of its containers, and sends the result to the API server.
func (p *pod) update(change func()) {
	p.lock.Lock()
	defer p.lock.Unlock()
	change()
	status := &p.Status
	status.InitContainerStatuses, status.ContainerStatuses = statuses(p.init), statuses(p.containers)
	if status.Phase == corev1.PodPending && !slices.ContainsFunc(p.containers, (*container).neverRan) {
		status.Phase = corev1.PodRunning
	}
	ready := corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()}
	unready := func(c *container) bool { return !c.status.Ready && (!c.isInit || c.isSidecar()) }
	if slices.ContainsFunc(slices.Concat(p.init, p.containers), unready) {
		ready.Status = corev1.ConditionFalse
	}
	status.Conditions = []corev1.PodCondition{ready}
	patch := struct {
		// The UID keeps the patch off a later pod of the same name.
		Metadata metav1.ObjectMeta `json:"metadata"`
		Status   *corev1.PodStatus `json:"status"`
	}{metav1.ObjectMeta{UID: p.UID}, status}
	persist(func() error {
		return p.kubelet.client.Pods.Patch(p.Namespace, p.Name+"/status", types.StrategicMergePatchType, patch)
	})
}

func statuses(containers []*container) []corev1.ContainerStatus {
	var all []corev1.ContainerStatus
	for _, c := range containers {
		all = append(all, c.status)
	}
	return all
}

func waiting(reason, message string) corev1.ContainerState {
	return corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}}
}

// persist repeats a request about a pod until it works or the pod is gone. It logs a request that keeps failing.
func persist(request func() error) {
	var err error
	for range 10 {
		err = request()
		if err == nil || apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
			return
		}
		time.Sleep(time.Second)
	}
	log.Print("kubelet: ", err)
}
