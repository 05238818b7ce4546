package release

import (
	"math"
	"slices"
	"strconv"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/origin"
	"fleetgen/pkg/gen/internal/tree"
)

const hookDeleteAnnotation = "argocd.argoproj.io/hook-delete-policy"

// hookSlack is the time that a hook's Job gets beyond its own wait: to find a node, to pull its image, and to ride out
// a minute's outage of the API server at each end. The hook's verdict must come before the Job's deadline.
const hookSlack = 4 * time.Minute

// hook is one run of a `fleetgen hook` command on some fleets.
type hook struct {
	command, name, account string
	step                   syncStep
	fleets                 []*model.Fleet
	// wait is the longest time that the command waits for servers.
	wait  time.Duration
	flags []string
}

// hookJob renders the Job of a hook. The pod runs once, since Argo CD retries the whole sync. The Job is kept for a
// day, so that users can read the log.
func (c *cluster) hookJob(h hook) *manifest.Object {
	args := []string{"hook", h.command, "--namespace=" + c.Cluster.Namespace}
	for _, f := range h.fleets {
		args = append(args, "--fleet="+f.Name)
	}
	container := RestrictedContainer(h.command, c.Cluster.Mirrors.Apply(c.Project.HookImage), append(args, h.flags...))
	c.fitResources(&container.Resources)
	// Without this, the program lets its heap grow past the container's limit before it collects garbage.
	container.Env = []corev1.EnvVar{{Name: "GOMEMLIMIT", Value: "200MiB"}}
	container.TerminationMessagePolicy = corev1.TerminationMessageFallbackToLogsOnError

	pod := JobPod(h.account, container)
	from := origin.Routes{
		"spec.template.spec.containers.0.image": origin.Nearest(c.Project.Input.Get("project", "hookImage")),
	}
	// A cluster may have no nodes but the fleets', and no registry but the fleets'.
	for _, f := range h.fleets {
		inherit(&pod.Spec.Tolerations, f.Spec.Tolerations, from, f, "tolerations")
		inherit(&pod.Spec.ImagePullSecrets, f.Spec.ImagePullSecrets, from, f, "imagePullSecrets")
	}
	first := h.fleets[0].Source
	from["metadata"] = origin.Nearest(first, "name")
	return origin.Traced(&batchv1.Job{
		TypeMeta: folder.Type("batch/v1", "Job"), ObjectMeta: c.hookMeta(h.name, h.step, "BeforeHookCreation"),
		Spec: batchv1.JobSpec{
			BackoffLimit: new(int32(0)), ActiveDeadlineSeconds: new(wholeSeconds(h.wait + hookSlack)),
			TTLSecondsAfterFinished: new(int32(24 * time.Hour / time.Second)), Template: pod,
		},
	}, from.Or(first))
}

// inherit adds to a list of a Job's pod those items of a fleet's pod that it lacks, each with a route to its input.
func inherit[T any](list *[]T, items []T, from origin.Routes, f *model.Fleet, field string) {
	for i, item := range items {
		if !slices.ContainsFunc(*list, func(other T) bool { return equality.Semantic.DeepEqual(item, other) }) {
			path := "spec.template.spec." + field + "." + strconv.Itoa(len(*list))
			*list, from[path] = append(*list, item), origin.At(f.Source, "pod", field, strconv.Itoa(i))
		}
	}
}

// fitResources adapts a Job's resources to the LimitRange or ResourceQuota that the input declares.
func (c *cluster) fitResources(r *corev1.ResourceRequirements) {
	for _, o := range c.Cluster.Objects {
		switch kind := o.Source.Str("kind"); {
		case kind == "LimitRange": // It may have a minimum, and it fills in defaults that meet its own limits.
			*r = corev1.ResourceRequirements{}
			return
		case kind == "ResourceQuota" && o.Source.Has("spec", "hard", "limits.cpu"): // It refuses a pod with no limit.
			r.Limits[corev1.ResourceCPU] = resource.MustParse("200m")
		}
	}
}

func (c *cluster) hookMeta(name string, step syncStep, deletePolicy string) metav1.ObjectMeta {
	meta := c.Meta(model.Metadata{Name: name}, step.wave)
	meta.Annotations[argocd.HookAnnotation], meta.Annotations[hookDeleteAnnotation] = step.phase, deletePolicy
	return meta
}

// JobPod makes a pod that meets the restricted Pod Security level, and that runs to its end: a mesh's proxy would
// never exit, and Karpenter would evict the pod to save a node.
func JobPod(account string, containers ...corev1.Container) corev1.PodTemplateSpec {
	return corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{
			Labels:      map[string]string{manifest.ComponentLabel: manifest.HookComponent, "sidecar.istio.io/inject": "false"},
			Annotations: map[string]string{"linkerd.io/inject": "disabled", "karpenter.sh/do-not-disrupt": "true"},
		},
		Spec: corev1.PodSpec{
			RestartPolicy:      corev1.RestartPolicyNever,
			ServiceAccountName: account,
			NodeSelector:       map[string]string{corev1.LabelOSStable: "linux"},
			SecurityContext: &corev1.PodSecurityContext{
				RunAsNonRoot: new(true), RunAsUser: new(int64(65532)),
				SeccompProfile: &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
			},
			Containers: containers,
		},
	}
}

// RestrictedContainer meets the restricted Pod Security level. Its requests are small enough for a full cluster.
// With none, it would get hardly any CPU on a busy node.
func RestrictedContainer(name, image string, args []string) corev1.Container {
	return corev1.Container{
		Name: name, Image: image, Args: args,
		Resources: corev1.ResourceRequirements{
			Requests: corev1.ResourceList{
				corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("64Mi"),
			},
			Limits: corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("256Mi")},
		},
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false), ReadOnlyRootFilesystem: new(true),
			Capabilities: &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
		},
	}
}

// Allow is a rule of a Role.
func Allow(group, resource string, verbs ...string) rbacv1.PolicyRule {
	return rbacv1.PolicyRule{APIGroups: []string{group}, Resources: []string{resource}, Verbs: verbs}
}

// onFleets allows something on the given fleets only. With no fleets, the rule would cover all of them.
func onFleets(fleets []*model.Fleet, resource string, verbs ...string) rbacv1.PolicyRule {
	rule := Allow(agones.Group, resource, verbs...)
	for _, f := range fleets {
		rule.ResourceNames = append(rule.ResourceNames, f.Name)
	}
	return rule
}

// AccountWithRole renders a ServiceAccount with its Role. Findings about them are reported at source.
func AccountWithRole(meta metav1.ObjectMeta, rules []rbacv1.PolicyRule, source *tree.Node) []*manifest.Object {
	rbac, from := rbacv1.SchemeGroupVersion.String(), origin.Routes{}.Or(source)
	return []*manifest.Object{
		origin.Traced(&corev1.ServiceAccount{TypeMeta: folder.Type("v1", "ServiceAccount"), ObjectMeta: meta}, from),
		origin.Traced(&rbacv1.Role{TypeMeta: folder.Type(rbac, "Role"), ObjectMeta: meta, Rules: rules}, from),
		origin.Traced(&rbacv1.RoleBinding{
			TypeMeta: folder.Type(rbac, "RoleBinding"), ObjectMeta: meta,
			Subjects: []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: meta.Name, Namespace: meta.Namespace}},
			RoleRef:  rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: meta.Name},
		}, from),
	}
}

func wholeSeconds(d time.Duration) int64 { return int64(math.Ceil(d.Seconds())) }
