package verify

import (
	"context"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
)

const (
	firstPoll = 10 * time.Millisecond
	// lastPoll is short enough to catch a crashed pod before Agones removes it.
	lastPoll = 500 * time.Millisecond
)

// condition returns what is still lacking, or "" once nothing is. An error of the type unmet ends the wait at once.
// After any other error the wait goes on, because a busy cluster drops requests.
type condition func(context.Context) (lacking string, err error)

// wait polls until the condition holds, for at most the timeout.
func (r *run) wait(ctx context.Context, what string, holds condition) error {
	deadline := time.Now().Add(r.Timeout)
	for pause := firstPoll; ; pause = min(2*pause, lastPoll) {
		looping := ""
		if r.report.Backend == Kind && r.target.Namespace != "" {
			looping = r.crashes.Look(ctx, r.client, r.target.Namespace)
		}
		lacking, err := holds(ctx)
		_, hopeless := errors.AsType[unmet](err)
		switch {
		case hopeless, err == nil && lacking == "":
			return err
		case looping != "":
			return unmet(fmt.Sprintf("stopped waiting for %s: the pod %s keeps crashing", what, looping))
		case time.Now().Before(deadline):
		case err != nil:
			return fmt.Errorf("waited %s for %s: %w", r.Timeout, what, err)
		default:
			return unmet(fmt.Sprintf("waited %s for %s: %s", r.Timeout, what, lacking))
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// until returns the condition that one object passes a test.
func until[T any](r *run, resource kube.Resource, name string, test func(T) (string, error)) condition {
	return func(ctx context.Context) (string, error) {
		object, err := kube.Get[T](ctx, r.client, resource, name)
		if apierrors.IsNotFound(err) {
			return "it does not exist", nil
		} else if err != nil {
			return "", err
		}
		return test(object)
	}
}

func atLeast(field string, have, want int32) (string, error) {
	if have >= want {
		return "", nil
	}
	return fmt.Sprintf("%s is %d of %d", field, have, want), nil
}

func agonesResource(plural, namespace string) kube.Resource {
	return kube.Resource{APIVersion: agones.Version, Plural: plural, Namespace: namespace}
}

func (r *run) fleetReady(namespace, name string, servers int32) condition {
	return until(r, agonesResource("fleets", namespace), name, func(fleet agones.Fleet) (string, error) {
		return atLeast("status.readyReplicas", fleet.Status.ReadyReplicas, servers)
	})
}

// podsReady works for Deployments and StatefulSets, which have the same status fields.
func (r *run) podsReady(plural, namespace, name string) condition {
	return until(r, kube.Resource{APIVersion: "apps/v1", Plural: plural, Namespace: namespace}, name,
		func(d appsv1.Deployment) (string, error) {
			return atLeast("status.availableReplicas", d.Status.AvailableReplicas, *d.Spec.Replicas)
		})
}

// health returns what to wait for once o is applied, or nil. The caller waits for Fleets.
func (r *run) health(o *manifest.Object) condition {
	namespace := r.namespaceOf(o)
	switch o.GroupKind().String() {
	case "Deployment.apps":
		return r.podsReady("deployments", namespace, o.Name)
	case "StatefulSet.apps":
		return r.podsReady("statefulsets", namespace, o.Name)
	case "DaemonSet.apps":
		return until(r, kube.Resource{APIVersion: "apps/v1", Plural: "daemonsets", Namespace: namespace}, o.Name,
			func(d appsv1.DaemonSet) (string, error) {
				return atLeast("status.numberAvailable", d.Status.NumberAvailable, 1)
			})
	case "Job.batch":
		return until(r, kube.Resource{APIVersion: "batch/v1", Plural: "jobs", Namespace: namespace}, o.Name, jobDone)
	case "GameServer.agones.dev":
		return until(r, agonesResource("gameservers", namespace), o.Name, serverUp)
	}
	return nil
}

func jobDone(job batchv1.Job) (string, error) {
	for _, c := range job.Status.Conditions {
		if c.Status == corev1.ConditionTrue && c.Type == batchv1.JobComplete {
			return "", nil
		} else if c.Status == corev1.ConditionTrue && c.Type == batchv1.JobFailed {
			return "", unmet("Job/" + job.Name + " failed: " + c.Message)
		}
	}
	return "it has not completed", nil
}

func serverUp(server agones.GameServer) (string, error) {
	switch state := server.Status.State; state {
	case live.Ready, live.Allocated, live.Reserved:
		return "", nil
	case live.Error, live.Unhealthy, live.Shutdown: // a server never leaves these
		return "", unmet("GameServer/" + server.Name + " is " + state)
	default:
		return fmt.Sprintf("its state is %q", state), nil
	}
}
