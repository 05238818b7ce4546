//go:build integration

package rulebooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// createdPod returns the pod that a controller would create for an object, or nil if it makes none.
// It is written from the controllers' behaviour, and shares no code with the rules.
func createdPod(o *manifest.Object) (*manifest.Object, error) {
	template := map[string]*tree.Node{
		"Fleet":   o.Node.Get("spec", "template", "spec", "template"),
		"CronJob": o.Node.Get("spec", "jobTemplate", "spec", "template"),
	}[o.Kind]
	if template = cmp.Or(template, o.Node.Get("spec", "template")); template == nil {
		return nil, nil
	}
	var pod corev1.Pod
	if err := json.Unmarshal(template.JSON(), &pod); err != nil {
		return nil, err
	}
	pod.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}
	if o.Kind != "Fleet" {
		pod.ObjectMeta = metav1.ObjectMeta{Labels: pod.Labels, Annotations: pod.Annotations, Finalizers: pod.Finalizers}
	}
	pod.Name, pod.GenerateName, pod.Namespace = "pod", "", o.Namespace
	for _, claim := range o.Node.Get("spec", "volumeClaimTemplates").Children() {
		volume := corev1.Volume{Name: claim.Str("metadata", "name")}
		volume.PersistentVolumeClaim = &corev1.PersistentVolumeClaimVolumeSource{ClaimName: "claim"}
		others := slices.DeleteFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.Name == volume.Name })
		pod.Spec.Volumes = slices.Concat(others, []corev1.Volume{volume})
	}
	if o.Kind == "Fleet" {
		if err := addAgones(&pod); err != nil {
			return nil, err
		}
	}
	data, err := json.Marshal(pod)
	if err != nil {
		return nil, err
	}
	node := &tree.Node{}
	err = json.Unmarshal(data, node)
	return manifest.FromNode(node), err
}

// addAgones does what Agones 1.59 does with its default settings, for a server that is made by asFleet.
func addAgones(pod *corev1.Pod) error {
	spec := &pod.Spec
	i := slices.IndexFunc(spec.Containers,
		func(c corev1.Container) bool { return c.Name == "game" || len(spec.Containers) == 1 })
	if i < 0 {
		return errors.New("the webhook of Agones finds no container for the game")
	}
	game := &spec.Containers[i]
	game.Ports = append(game.Ports,
		corev1.ContainerPort{ContainerPort: 7654, HostPort: 7654, Protocol: corev1.ProtocolUDP})
	spec.InitContainers = slices.Insert(spec.InitContainers, 0, corev1.Container{
		Name: "agones-gameserver-sidecar", Image: "sdk:1", RestartPolicy: new(corev1.ContainerRestartPolicyAlways),
		Resources: corev1.ResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("30m")}},
		SecurityContext: &corev1.SecurityContext{AllowPrivilegeEscalation: new(false), RunAsNonRoot: new(true),
			RunAsUser: new(int64(1000))},
	})
	spec.RestartPolicy = cmp.Or(spec.RestartPolicy, corev1.RestartPolicyNever)
	if spec.ServiceAccountName == "" {
		spec.ServiceAccountName = "agones-sdk"
		spec.Volumes = append(spec.Volumes, corev1.Volume{Name: "empty"})
		game.VolumeMounts = append(game.VolumeMounts, corev1.VolumeMount{Name: "empty", MountPath: check.TokenPath})
	}
	pod.Labels = labels.Merge(pod.Labels, labels.Set{"agones.dev/role": "gameserver", "agones.dev/gameserver": pod.Name})
	pod.OwnerReferences = append(pod.OwnerReferences, metav1.OwnerReference{
		APIVersion: "agones.dev/v1", Kind: "GameServer", Name: pod.Name, UID: "server", Controller: new(true),
	})
	return nil
}

// asFleet returns a Fleet whose servers have the given pod as their template.
func asFleet(t *testing.T, pod *manifest.Object) *manifest.Object {
	return parse(t, fmt.Sprintf(`{apiVersion: agones.dev/v1, kind: Fleet, metadata: {name: %s, namespace: %s},
spec: {template: {spec: {container: game, ports: [{portPolicy: Passthrough}], template: {metadata: %s, spec: %s}}}}}`,
		pod.Name, cmp.Or(pod.Namespace, "default"), pod.Node.Get("metadata").JSON(), pod.Node.Get("spec").JSON()))[0]
}
