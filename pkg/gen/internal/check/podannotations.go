package check

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
)

// podAnnotations tests the annotations that the API server reads on a pod.
func podAnnotations(c *check, p *pod) {
	for key, value := range p.meta.Annotations {
		if !strings.Contains(key, "kubernetes.io/") {
			continue
		}
		if problem, remedy := annotationProblem(c, p, key, value); problem != "" {
			c.at(p.metaAt().to("annotations").key(key)).fix(remedy).say("%s", problem)
		}
	}
}

func annotationProblem(c *check, p *pod, key, value string) (problem, remedy string) {
	if name, ok := strings.CutPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix); ok {
		return appArmorProblem(c, p, name, value)
	}
	if name, ok := strings.CutPrefix(key, corev1.SeccompContainerAnnotationKeyPrefix); ok {
		one, _ := p.container(name)
		return seccompProblem(value, one.security().SeccompProfile)
	}
	switch key {
	case corev1.SeccompPodAnnotationKey:
		return seccompProblem(value, p.security().SeccompProfile)
	case corev1.PodDeletionCost:
		if _, err := strconv.ParseInt(value, 10, 32); err != nil || value[0] == '+' || value[0] == '0' && value != "0" {
			return "the deletion cost " + quoted(value) + " is not a whole number of 32 bits", `write it as "100" or "-5"`
		}
	case corev1.TolerationsAnnotationKey:
		if value != "" && json.Unmarshal([]byte(value), new([]corev1.Toleration)) != nil {
			return "the annotation is not a list of tolerations in JSON", "use the pod's tolerations instead"
		}
	case corev1.MirrorPodAnnotationKey:
		if p.spec.NodeName == "" || p.account() != "default" {
			return "this annotation marks a kubelet's own pod, which has a nodeName and no service account", ""
		}
	}
	return "", ""
}

// security returns the pod's security context, or an empty one.
func (p *pod) security() *corev1.PodSecurityContext {
	return cmp.Or(p.spec.SecurityContext, &corev1.PodSecurityContext{})
}

// security returns the container's own security context, or an empty one.
func (one container) security() *corev1.SecurityContext {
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
		return quoted(value) + " is not a seccomp profile", profileRemedy
	case profile != nil && value != profileAnnotation(profile.Type, profile.LocalhostProfile):
		return "the annotation and securityContext.seccompProfile name different profiles", "remove the annotation"
	}
	return "", ""
}

func appArmorProblem(c *check, p *pod, name, value string) (problem, remedy string) {
	one, found := p.container(name)
	profile := one.security().AppArmorProfile
	// In a pod, the annotation becomes the container's own profile. In a workload's template, it does not.
	if profile == nil && (c.self.builtinWorkload() || value == "") {
		profile = p.security().AppArmorProfile
	}
	switch {
	case !found && (p.server == nil || name != sdkContainer):
		return "the pod has no container " + quoted(name), diag.Suggest(name, p.names(func(container) bool { return true }))
	case value != "" && value != "runtime/default" && value != "unconfined" && !strings.HasPrefix(value, "localhost/"):
		return quoted(value) + " is not an AppArmor profile", profileRemedy
	case profile != nil && value != profileAnnotation(profile.Type, profile.LocalhostProfile):
		return "the annotation and securityContext.appArmorProfile name different profiles", "remove the annotation"
	}
	return "", ""
}
