package kuberules

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/check"
)

// podAnnotations tests the annotations that the API server reads on a pod.
func podAnnotations(c *check.Run, p *check.Pod) {
	for key, value := range p.Meta.Annotations {
		if problem, remedy := annotationProblem(c, p, key, value); problem != "" {
			c.At(p.MetaAt().To("annotations").Key(key)).Fix(remedy).Say("%s", problem)
		}
	}
}

func annotationProblem(c *check.Run, p *check.Pod, key, value string) (problem, remedy string) {
	if name, ok := strings.CutPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix); ok {
		return appArmorProblem(c, p, name, value)
	}
	if name, ok := strings.CutPrefix(key, corev1.SeccompContainerAnnotationKeyPrefix); ok {
		one, _ := p.Container(name)
		return seccompProblem(value, containerSecurity(one).SeccompProfile)
	}
	switch key {
	case corev1.SeccompPodAnnotationKey:
		return seccompProblem(value, podSecurityOf(p).SeccompProfile)
	case corev1.PodDeletionCost:
		if _, err := strconv.ParseInt(value, 10, 32); err != nil || value[0] == '+' || value[0] == '0' && value != "0" {
			return "the deletion cost " + check.Quoted(value) + " is not a whole number of 32 bits", `write it as "100" or "-5"`
		}
	case corev1.TolerationsAnnotationKey:
		if value != "" && json.Unmarshal([]byte(value), new([]corev1.Toleration)) != nil {
			return "the annotation is not a list of tolerations in JSON", "use the pod's tolerations instead"
		}
	case corev1.MirrorPodAnnotationKey:
		if p.Spec.NodeName == "" || p.Account() != "default" {
			return "this annotation marks a kubelet's own pod, which has a nodeName and no service account", ""
		}
	}
	return "", ""
}

// podSecurityOf returns the pod's security context, or an empty one.
func podSecurityOf(p *check.Pod) *corev1.PodSecurityContext {
	return cmp.Or(p.Spec.SecurityContext, &corev1.PodSecurityContext{})
}

// containerSecurity returns the container's own security context, or an empty one.
func containerSecurity(one check.Container) *corev1.SecurityContext {
	if one.Container == nil || one.SecurityContext == nil {
		return &corev1.SecurityContext{}
	}
	return one.SecurityContext
}

const profileRemedy = "use runtime/default, unconfined or localhost/PROFILE"

// profileAnnotation writes a seccomp or AppArmor profile as its annotation would.
func profileAnnotation[T ~string](kind T, localhost *string) string {
	switch {
	case localhost != nil:
		return "localhost/" + *localhost
	case kind == "Unconfined":
		return "unconfined"
	}
	return "runtime/default"
}

func seccompProblem(value string, profile *corev1.SeccompProfile) (problem, remedy string) {
	if value == "docker/default" {
		value = "runtime/default" // its old name
	}
	file, local := strings.CutPrefix(value, "localhost/")
	switch {
	case !local && value != "runtime/default" && value != "unconfined",
		local && (strings.HasPrefix(file, "/") || slices.Contains(strings.Split(file, "/"), "..")):
		return check.Quoted(value) + " is not a seccomp profile", profileRemedy
	case profile != nil && value != profileAnnotation(profile.Type, profile.LocalhostProfile):
		return "the annotation and securityContext.seccompProfile name different profiles", "remove the annotation"
	}
	return "", ""
}

func appArmorProblem(c *check.Run, p *check.Pod, name, value string) (problem, remedy string) {
	one, found := p.Container(name)
	profile := containerSecurity(one).AppArmorProfile
	// In a pod, the annotation becomes the container's own profile. In a workload's template, it does not.
	if profile == nil && (builtinWorkload(c.Self) || value == "") {
		profile = podSecurityOf(p).AppArmorProfile
	}
	switch {
	case !found && (p.Server == nil || name != check.SDKContainer):
		return "the pod has no container " + check.Quoted(name),
			diag.Suggest(name, p.Names(func(check.Container) bool { return true }))
	case value != "" && value != "runtime/default" && value != "unconfined" && !strings.HasPrefix(value, "localhost/"):
		return check.Quoted(value) + " is not an AppArmor profile", profileRemedy
	case profile != nil && value != profileAnnotation(profile.Type, profile.LocalhostProfile):
		return "the annotation and securityContext.appArmorProfile name different profiles", "remove the annotation"
	}
	return "", ""
}
