package check

import (
	"cmp"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/rollouts"
)

// pod is the pod template of a workload of any kind.
type pod struct {
	meta *metav1.ObjectMeta
	spec *corev1.PodSpec
	// at leads to spec.
	at *field
	// containers has the init containers first.
	containers []container
	// server is set where Agones makes the pod.
	server *server
	// local marks a development server, which runs on someone's machine and gets no pod.
	local bool
}

type container struct {
	*corev1.Container
	at   *field
	init bool
}

// keepsRunning reports whether the container runs for as long as the pod does.
func (c container) keepsRunning() bool {
	return !c.init || c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

// server is a GameServer, or a Fleet's template for one.
type server struct {
	*agones.GameServerSpec
	meta *metav1.ObjectMeta
	// at leads to the GameServerSpec.
	at  *field
	pod *pod
}

// game returns the name of the game's container. Agones overrides the field where there is only one.
func (s *server) game() string {
	if containers := s.Template.Spec.Containers; len(containers) == 1 {
		return containers[0].Name
	}
	return s.Container
}

// podOf returns the pod template of an object's Go value, or nil.
func podOf(value any) *pod {
	switch v := value.(type) {
	case *agones.Fleet:
		return serverPod(&v.Spec.Template.ObjectMeta, &v.Spec.Template.Spec, root("spec.template.spec"))
	case *agones.GameServerSet:
		return serverPod(&v.Spec.Template.ObjectMeta, &v.Spec.Template.Spec, root("spec.template.spec"))
	case *agones.GameServer:
		p := serverPod(&v.ObjectMeta, &v.Spec, root("spec"))
		p.local = v.Annotations[devAddress] != ""
		return p
	case *rollouts.Rollout:
		if v.Spec.WorkloadRef != nil {
			return nil
		}
		return templatePod(&v.Spec.Template, root("spec"))
	case *appsv1.Deployment:
		return templatePod(&v.Spec.Template, root("spec"))
	case *appsv1.StatefulSet:
		return templatePod(&v.Spec.Template, root("spec"))
	case *appsv1.DaemonSet:
		return templatePod(&v.Spec.Template, root("spec"))
	case *appsv1.ReplicaSet:
		return templatePod(&v.Spec.Template, root("spec"))
	case *batchv1.Job:
		return templatePod(&v.Spec.Template, root("spec"))
	case *batchv1.CronJob:
		return templatePod(&v.Spec.JobTemplate.Spec.Template, root("spec.jobTemplate.spec"))
	case *corev1.Pod:
		return newPod(&v.ObjectMeta, &v.Spec, root("spec"))
	}
	return nil
}

func serverPod(meta *metav1.ObjectMeta, spec *agones.GameServerSpec, at *field) *pod {
	p := templatePod(&spec.Template, at)
	p.server = &server{GameServerSpec: spec, meta: meta, at: at, pod: p}
	return p
}

func templatePod(template *corev1.PodTemplateSpec, parent *field) *pod {
	return newPod(&template.ObjectMeta, &template.Spec, parent.to("template").to("spec"))
}

func newPod(meta *metav1.ObjectMeta, spec *corev1.PodSpec, at *field) *pod {
	p := &pod{meta: meta, spec: spec, at: at,
		containers: make([]container, 0, len(spec.InitContainers)+len(spec.Containers))}
	for i := range spec.InitContainers {
		p.containers = append(p.containers, container{&spec.InitContainers[i], at.to("initContainers").item(i), true})
	}
	for i := range spec.Containers {
		p.containers = append(p.containers, container{&spec.Containers[i], at.to("containers").item(i), false})
	}
	return p
}

// metaAt leads to the pod's metadata.
func (p *pod) metaAt() *field { return p.at.parent.to("metadata") }

// account returns the service account that the pod runs as.
func (p *pod) account() string {
	if p.server != nil {
		return cmp.Or(p.spec.ServiceAccountName, agones.SDKAccount)
	}
	return cmp.Or(p.spec.ServiceAccountName, p.spec.DeprecatedServiceAccount, "default")
}

func (p *pod) container(name string) (container, bool) {
	for _, c := range p.containers {
		if c.Name == name {
			return c, true
		}
	}
	return container{}, false
}

// names lists the containers that pass a test.
func (p *pod) names(test func(container) bool) []string {
	var names []string
	for _, c := range p.containers {
		if test(c) {
			names = append(names, c.Name)
		}
	}
	return names
}

func isTrue(b *bool) bool { return b != nil && *b }
