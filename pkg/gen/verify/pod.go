package verify

import (
	"cmp"
	"encoding/json"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// firstHostPort is where the default range starts. Any port would do for a dry run.
const firstHostPort = agones.DefaultMinPort

// workload is the pod that a controller would make for an object.
type workload struct {
	pod corev1.Pod
	// template is the path of the pod's template in the object.
	template tree.Path
	game     bool
}

// workloadOf returns nil for an object that makes no pods, or none from its template alone.
func workloadOf(o *manifest.Object) (*workload, error) {
	pod := manifest.PodSpecPath(o)
	// A Pod is applied itself, and a StatefulSet's controller adds volumes to its template.
	if pod == nil || o.Kind == "Pod" || o.Kind == "StatefulSet" || !o.Node.Has(pod...) {
		return nil, nil
	}
	w := &workload{template: pod[:len(pod)-1], game: o.RunsServers()}
	// Every one of these kinds has its pod in a field named template, as a GameServer has.
	var spec agones.GameServerSpec
	if err := json.Unmarshal(o.Node.Get(w.template[:len(w.template)-1]...).JSON(), &spec); err != nil {
		return w, err
	}
	w.pod = corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Name: "dry-run", Labels: spec.Template.Labels, Annotations: spec.Template.Annotations},
		Spec:       spec.Template.Spec,
	}
	if w.game && len(w.pod.Spec.Containers) > 0 {
		addAgonesParts(&w.pod.Spec, spec)
	}
	return w, nil
}

// addAgonesParts adds to a pod what Agones adds and admission looks at: ports, the SDK's account and
// sidecar, and the volume that hides the token. They go last, so the indexes of the user's own stay the same.
func addAgonesParts(pod *corev1.PodSpec, spec agones.GameServerSpec) {
	game := &pod.Containers[0]
	named := func(name string) *corev1.Container {
		for _, containers := range [][]corev1.Container{pod.Containers, pod.InitContainers} {
			if i := slices.IndexFunc(containers, func(c corev1.Container) bool { return c.Name == name }); i >= 0 {
				return &containers[i]
			}
		}
		return game
	}
	game = named(spec.Container)
	for i, port := range spec.Ports {
		added := corev1.ContainerPort{ContainerPort: port.ContainerPort, HostPort: firstHostPort + int32(i)}
		switch port.PortPolicy {
		case agones.Static:
			added.HostPort = port.HostPort
		case agones.Passthrough:
			added.ContainerPort = added.HostPort
		case agones.None:
			added.HostPort = 0
		}
		protocols := []corev1.Protocol{corev1.Protocol(cmp.Or(port.Protocol, agones.DefaultProtocol))}
		if port.Protocol == "TCPUDP" {
			protocols = []corev1.Protocol{corev1.ProtocolTCP, corev1.ProtocolUDP}
		}
		for _, added.Protocol = range protocols {
			owner := named(port.Container)
			owner.Ports = append(owner.Ports, added)
		}
	}
	if pod.ServiceAccountName == "" {
		pod.ServiceAccountName = agones.SDKAccount
		pod.Volumes = append(pod.Volumes, corev1.Volume{
			Name: "empty", VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}},
		})
		game.VolumeMounts = append(game.VolumeMounts,
			corev1.VolumeMount{Name: "empty", MountPath: "/var/run/secrets/kubernetes.io/serviceaccount"})
	}
	pod.Containers = append(pod.Containers, corev1.Container{
		Name: "agones-gameserver-sidecar", Image: "agones-sdk",
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false), RunAsNonRoot: new(true), RunAsUser: new(int64(1000)),
		},
	})
}
