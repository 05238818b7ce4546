package render

import (
	"math"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// kubectlImage is the Kubernetes project's own image, which has no shell. Its version is the one that the controllers
// suite runs, whatever the cluster's is: the trial depends on how kubectl ends a watch, and calls only stable APIs.
const kubectlImage = "registry.k8s.io/kubectl:v1.34.3"

// Arguments for kubectl.
const (
	fleetResource    = "fleets." + agones.Group
	setResource      = "gameserversets." + agones.Group
	serverResource   = "gameservers." + agones.Group
	unsuccessfulJobs = "--field-selector=status.successful=0"
)

// newJob makes a Job that runs its pod once, since Argo CD retries the whole sync.
func newJob(meta metav1.ObjectMeta, deadline time.Duration, pod corev1.PodTemplateSpec) *batchv1.Job {
	return &batchv1.Job{
		TypeMeta:   typeMeta("batch/v1", "Job"),
		ObjectMeta: meta,
		Spec: batchv1.JobSpec{
			BackoffLimit:          new(int32(0)),
			ActiveDeadlineSeconds: new(wholeSeconds(deadline)),
			Template:              pod,
		},
	}
}

// jobPod makes a pod that can run wherever the fleet can, and that meets the restricted Pod Security level.
func jobPod(f *model.Fleet, account string, containers ...corev1.Container) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{manifest.ComponentLabel: manifest.HookComponent}},
		Spec: corev1.PodSpec{
			RestartPolicy:      corev1.RestartPolicyNever,
			ServiceAccountName: account,
			NodeSelector:       map[string]string{corev1.LabelOSStable: "linux"},
			// A cluster may have no nodes but the fleet's, and no registry but the fleet's.
			Tolerations:      f.Spec.Tolerations,
			ImagePullSecrets: f.Spec.ImagePullSecrets,
			SecurityContext: &corev1.PodSecurityContext{
				RunAsNonRoot: new(true), RunAsUser: new(int64(65532)),
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
			Containers: containers,
		},
	}
}

// jobContainer is a restrictedContainer whose image comes through the cluster's mirrors.
func (c *cluster) jobContainer(name, image string, args []string) corev1.Container {
	return restrictedContainer(name, c.Cluster.Mirrors.Apply(image), args)
}

// restrictedContainer meets the restricted Pod Security level. It requests no CPU or memory, so that it fits on a full
// cluster beside a trial server. The zeros are written out because a ResourceQuota refuses a pod that leaves them out.
func restrictedContainer(name, image string, args []string) corev1.Container {
	return corev1.Container{
		Name: name, Image: image, Args: args,
		Resources: jobResources("0", "0"),
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
			Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
}

func jobResources(cpu, memory string) corev1.ResourceRequirements {
	return corev1.ResourceRequirements{
		Requests: corev1.ResourceList{
			corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory),
		},
		Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("256Mi")},
	}
}

// kubectl makes a container that runs one kubectl command in the cluster's namespace.
func (c *cluster) kubectl(name string, args ...string) corev1.Container {
	container := c.jobContainer(name, kubectlImage, append(args, "--namespace="+c.Cluster.Namespace))
	if c.hasLimitRange { // It may refuse requests of zero, and it fills in its own defaults.
		container.Resources = corev1.ResourceRequirements{}
	}
	return container
}

func hasLimitRange(c *model.Cluster) bool {
	return slices.ContainsFunc(c.Objects, func(o *model.Object) bool { return o.Source.Str("kind") == "LimitRange" })
}

// kubectlPod runs steps in order until one fails, and then the last commands side by side.
func kubectlPod(f *model.Fleet, steps []corev1.Container, last ...corev1.Container) corev1.PodTemplateSpec {
	pod := jobPod(f, manifest.TrialAccount, last...)
	pod.Spec.InitContainers = steps
	return pod
}

// jobOrigin maps a Job's fields to the fleet's input, and its image to the given input.
func jobOrigin(f *model.Fleet, image *tree.Node) origin {
	return func(path tree.Path) (*tree.Node, tree.Path) {
		return routes{
			{"metadata", nearest(f.Source, "name")},
			{"spec.template.spec.containers.0.image", nearest(image)},
			{"spec.template.spec.tolerations", at(f.Source, "pod", "tolerations")},
			{"spec.template.spec.imagePullSecrets", at(f.Source, "pod", "imagePullSecrets")},
		}.origin(f.Source)(path)
	}
}

func wholeSeconds(d time.Duration) int64 { return int64(math.Ceil(d.Seconds())) }
