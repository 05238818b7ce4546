package check

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/rollouts"
)

// Pod is the pod template of a workload of any kind.
type Pod struct {
	Meta *metav1.ObjectMeta
	Spec *corev1.PodSpec
	// At leads to spec.
	At *Field
	// Containers has the init containers first.
	Containers []Container
	// Server is set where Agones makes the pod.
	Server *Server
	// Local marks a development server, which runs on someone's machine and gets no pod.
	Local bool
}

// Container is a container or an init container of a Pod.
type Container struct {
	*corev1.Container
	At   *Field
	Init bool
}

// KeepsRunning reports whether the container runs for as long as the pod does.
func (c Container) KeepsRunning() bool {
	return !c.Init || c.RestartPolicy != nil && *c.RestartPolicy == corev1.ContainerRestartPolicyAlways
}

// Server is a GameServer, or a Fleet's template for one.
type Server struct {
	*agones.GameServerSpec
	Meta *metav1.ObjectMeta
	// At leads to the GameServerSpec.
	At  *Field
	Pod *Pod
}

// Game returns the name of the game's container. Agones overrides the field where there is only one.
func (s *Server) Game() string {
	if containers := s.Template.Spec.Containers; len(containers) == 1 {
		return containers[0].Name
	}
	return s.Container
}

// podOf returns the pod template of an object's Go value, or nil.
func podOf(value any) *Pod {
	switch v := value.(type) {
	case *agones.Fleet:
		return serverPod(&v.Spec.Template.ObjectMeta, &v.Spec.Template.Spec, Root("spec.template.spec"))
	case *agones.GameServerSet:
		return serverPod(&v.Spec.Template.ObjectMeta, &v.Spec.Template.Spec, Root("spec.template.spec"))
	case *agones.GameServer:
		p := serverPod(&v.ObjectMeta, &v.Spec, Root("spec"))
		p.Local = v.Annotations[DevAddress] != ""
		return p
	case *rollouts.Rollout:
		if v.Spec.WorkloadRef != nil {
			return nil
		}
		return templatePod(&v.Spec.Template, Root("spec"))
	case *appsv1.Deployment:
		return templatePod(&v.Spec.Template, Root("spec"))
	case *appsv1.StatefulSet:
		return templatePod(&v.Spec.Template, Root("spec"))
	case *appsv1.DaemonSet:
		return templatePod(&v.Spec.Template, Root("spec"))
	case *appsv1.ReplicaSet:
		return templatePod(&v.Spec.Template, Root("spec"))
	case *batchv1.Job:
		return templatePod(&v.Spec.Template, Root("spec"))
	case *batchv1.CronJob:
		return templatePod(&v.Spec.JobTemplate.Spec.Template, Root("spec.jobTemplate.spec"))
	case *corev1.Pod:
		return newPod(&v.ObjectMeta, &v.Spec, Root("spec"))
	}
	return nil
}

func serverPod(meta *metav1.ObjectMeta, spec *agones.GameServerSpec, at *Field) *Pod {
	p := templatePod(&spec.Template, at)
	p.Server = &Server{GameServerSpec: spec, Meta: meta, At: at, Pod: p}
	return p
}

func templatePod(template *corev1.PodTemplateSpec, parent *Field) *Pod {
	return newPod(&template.ObjectMeta, &template.Spec, parent.To("template").To("spec"))
}

func newPod(meta *metav1.ObjectMeta, spec *corev1.PodSpec, at *Field) *Pod {
	p := &Pod{Meta: meta, Spec: spec, At: at,
		Containers: make([]Container, 0, len(spec.InitContainers)+len(spec.Containers))}
	for i := range spec.InitContainers {
		p.Containers = append(p.Containers, Container{&spec.InitContainers[i], at.To("initContainers").Item(i), true})
	}
	for i := range spec.Containers {
		p.Containers = append(p.Containers, Container{&spec.Containers[i], at.To("containers").Item(i), false})
	}
	return p
}

// MetaAt leads to the pod's metadata.
func (p *Pod) MetaAt() *Field { return p.At.Parent.To("metadata") }

// Account returns the service account that the pod runs as.
func (p *Pod) Account() string {
	if p.Server != nil {
		return cmp.Or(p.Spec.ServiceAccountName, agones.SDKAccount)
	}
	return cmp.Or(p.Spec.ServiceAccountName, p.Spec.DeprecatedServiceAccount, "default")
}

// Container finds a container by its name.
func (p *Pod) Container(name string) (Container, bool) {
	for _, c := range p.Containers {
		if c.Name == name {
			return c, true
		}
	}
	return Container{}, false
}

// Names lists the containers that pass a test.
func (p *Pod) Names(test func(Container) bool) []string {
	var names []string
	for _, c := range p.Containers {
		if test(c) {
			names = append(names, c.Name)
		}
	}
	return names
}

// IsTrue reports whether an optional flag is set and true.
func IsTrue(b *bool) bool { return b != nil && *b }

// PortAt leads to a field of one of the server's ports.
func (s *Server) PortAt(i int, name string) *Field { return s.At.To("ports").Item(i).To(name) }

// NamedRange reports whether a port comes from a range other than the default one.
func NamedRange(port agones.GameServerPort) bool {
	return port.Range != "" && port.Range != agones.DefaultPortRange
}

// Use is a pod's need for a Secret or a ConfigMap, or with key for one key of it.
type Use struct {
	Kind, Name, Key string
	NameAt, KeyAt   *Field
}

// Uses calls visit for each reference that the pod cannot start without.
func (p *Pod) Uses(visit func(Use)) {
	whole := func(kind, name string, optional *bool, at *Field, nameField string, items []corev1.KeyToPath) {
		if IsTrue(optional) {
			return
		}
		visit(Use{Kind: kind, Name: name, NameAt: at.To(nameField)})
		for i, item := range items {
			visit(Use{kind, name, item.Key, nil, at.To("items").Item(i).To("key")})
		}
	}
	single := func(kind, name, key string, optional *bool, at *Field) {
		if !IsTrue(optional) {
			visit(Use{kind, name, key, at.To("name"), at.To("key")})
		}
	}
	for _, one := range p.Containers {
		for i, v := range one.Env {
			if v.ValueFrom == nil {
				continue
			}
			if r := v.ValueFrom.SecretKeyRef; r != nil {
				single("Secret", r.Name, r.Key, r.Optional, one.At.To("env").Item(i).To("valueFrom.secretKeyRef"))
			} else if r := v.ValueFrom.ConfigMapKeyRef; r != nil {
				single("ConfigMap", r.Name, r.Key, r.Optional, one.At.To("env").Item(i).To("valueFrom.configMapKeyRef"))
			}
		}
		for i, from := range one.EnvFrom {
			if r := from.SecretRef; r != nil {
				whole("Secret", r.Name, r.Optional, one.At.To("envFrom").Item(i), "secretRef.name", nil)
			} else if r := from.ConfigMapRef; r != nil {
				whole("ConfigMap", r.Name, r.Optional, one.At.To("envFrom").Item(i), "configMapRef.name", nil)
			}
		}
	}
	for i := range p.Spec.Volumes {
		volume, at := &p.Spec.Volumes[i], p.At.To("volumes").Item(i)
		switch {
		case volume.Secret != nil:
			whole("Secret", volume.Secret.SecretName, volume.Secret.Optional, at.To("secret"), "secretName", volume.Secret.Items)
		case volume.ConfigMap != nil:
			whole("ConfigMap", volume.ConfigMap.Name, volume.ConfigMap.Optional, at.To("configMap"), "name",
				volume.ConfigMap.Items)
		case volume.Projected != nil:
			for j, from := range volume.Projected.Sources {
				if r := from.Secret; r != nil {
					whole("Secret", r.Name, r.Optional, at.To("projected.sources").Item(j).To("secret"), "name", r.Items)
				} else if r := from.ConfigMap; r != nil {
					whole("ConfigMap", r.Name, r.Optional, at.To("projected.sources").Item(j).To("configMap"), "name", r.Items)
				}
			}
		}
	}
}

// NamedNodes counts the nodes to which the pod is tied by name. It returns 0 if the pod may go elsewhere.
func (p *Pod) NamedNodes() int {
	if p.Spec.NodeName != "" || p.Spec.NodeSelector[corev1.LabelHostname] != "" {
		return 1
	}
	affinity := p.Spec.Affinity
	if affinity == nil || affinity.NodeAffinity == nil {
		return 0
	}
	required := affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution
	if required == nil {
		return 0
	}
	nodes := map[string]bool{}
	for _, term := range required.NodeSelectorTerms {
		tests := slices.Concat(term.MatchExpressions, term.MatchFields)
		i := slices.IndexFunc(tests, func(test corev1.NodeSelectorRequirement) bool {
			return test.Operator == corev1.NodeSelectorOpIn && (test.Key == corev1.LabelHostname || test.Key == "metadata.name")
		})
		if i < 0 {
			return 0
		}
		for _, name := range tests[i].Values {
			nodes[name] = true
		}
	}
	return len(nodes)
}
