//go:build (controllers || containers) && linux

package kubelet

import (
	"context"
	"path/filepath"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

type pod struct {
	corev1.Pod
	kubelet *Kubelet
	// root is the "/" of all its containers, which therefore share each volume only if they mount it at one path.
	root             string
	init, containers []*container
	// lock guards Status, here and in each container.
	lock sync.Mutex
}

func newPod(k *Kubelet, object corev1.Pod) *pod {
	p := &pod{Pod: object, kubelet: k, root: filepath.Join(k.dir, object.Namespace, object.Name)}
	p.Status = corev1.PodStatus{Phase: corev1.PodPending, StartTime: new(metav1.Now()), PodIP: "10.0.0.1"}
	for _, spec := range p.Spec.InitContainers {
		p.init = append(p.init, newContainer(p, spec, true))
	}
	for _, spec := range p.Spec.Containers {
		p.containers = append(p.containers, newContainer(p, spec, false))
	}
	return p
}

// live runs the pod, reports how it ended, and finishes its deletion when that is asked for.
func (p *pod) live(untilDeleted context.Context) {
	ctx := untilDeleted
	if seconds := p.Spec.ActiveDeadlineSeconds; seconds != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Duration(*seconds)*time.Second)
		defer cancel()
	}
	succeeded := p.run(ctx)
	p.update(func() {
		p.Status.Phase = corev1.PodFailed
		if ctx.Err() == context.DeadlineExceeded {
			p.Status.Reason, p.Status.Message = "DeadlineExceeded", "The pod was active for longer than its deadline"
		} else if succeeded {
			p.Status.Phase = corev1.PodSucceeded
		}
	})
	<-untilDeleted.Done()
	persist(func() error {
		return p.kubelet.client.Pods.Delete(p.Namespace, p.Name, metav1.DeleteOptions{
			GracePeriodSeconds: new(int64(0)), Preconditions: &metav1.Preconditions{UID: &p.UID},
		})
	})
}

// run returns when every container has stopped. It reports whether all but the sidecars succeeded.
func (p *pod) run(ctx context.Context) bool {
	if !p.waitFor(ctx, slices.Concat(p.init, p.containers)[0], "ContainerCreating", p.mountVolumes) {
		return false
	}
	// When the other containers have ended, however they did, the sidecars are stopped.
	var sidecars sync.WaitGroup
	defer sidecars.Wait()
	othersEnded := make(chan struct{})
	defer close(othersEnded)
	ctx, stopSidecars := context.WithCancel(ctx)
	defer stopSidecars()

	for _, c := range p.init {
		if !c.isSidecar() {
			if !c.run(ctx, nil) {
				return false
			}
			continue
		}
		sidecars.Go(func() { c.run(ctx, othersEnded) })
		select {
		case <-c.started:
		case <-ctx.Done():
			return false
		}
	}
	results := make(chan bool)
	for _, c := range p.containers {
		go func() { results <- c.run(ctx, nil) }()
	}
	succeeded := true
	for range p.containers {
		succeeded = <-results && succeeded
	}
	return succeeded
}

// waitFor repeats a step until it works, and meanwhile shows its error as the reason why a container waits.
// It returns false if the pod is stopped first.
func (p *pod) waitFor(ctx context.Context, c *container, reason string, step func() error) bool {
	shown := ""
	for ctx.Err() == nil {
		err := step()
		if err == nil {
			return true
		}
		if err.Error() != shown {
			shown = err.Error()
			p.update(func() { c.status.State = waiting(reason, shown) })
		}
		sleep(ctx, 2*time.Second)
	}
	return false
}

// sleep returns false if ctx ends first.
func sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(duration):
		return true
	}
}
