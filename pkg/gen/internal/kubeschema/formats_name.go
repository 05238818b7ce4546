package kubeschema

import (
	"path"
	"slices"
	"strings"

	"github.com/distribution/reference"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

const (
	lowerCase = "lower-case letters, digits and -"
	bothEnds  = ", starting and ending with a letter or digit"
	labelText = "at most 63 letters, digits, -, _ and ." + bothEnds
	keyText   = "use an optional domain and /, then " + labelText
)

func nameFormats(all formats) {
	all.add("label", "a valid name", "use at most 63 "+lowerCase+bothEnds, passes(validation.IsDNS1123Label))
	all.add("subdomain", "a valid name", "use at most 253 lower-case letters, digits, - and ."+bothEnds, isSubdomain)
	all.add("service", "a valid Service name", "use at most 63 "+lowerCase+", starting with a letter",
		passes(validation.IsDNS1035Label))
	all.add("segment", "a valid name", "leave out / and %", isSegment)
	all.add("key", "a valid key", "use letters, digits, -, _ and .", passes(validation.IsConfigMapKey))
	all.add("qualified", "a valid key", keyText, isQualified)
	labelValue := all.add("labelvalue", "a valid label value", "use "+labelText, passes(validation.IsValidLabelValue))
	all.add("labels", "a valid label key", keyText, isQualified).Values = labelValue
	all.add("annotations", "a valid annotation key", keyText, isQualifiedInAnyCase)
	all.add("provisioner", "a valid name for a driver", keyText, isQualifiedInAnyCase)
	all.add("finalizer", "a valid finalizer", "write it as example.com/name", func(s string) bool {
		standard := []string{string(corev1.FinalizerKubernetes), metav1.FinalizerOrphanDependents,
			metav1.FinalizerDeleteDependents}
		return isQualified(s) && strings.Contains(s, "/") || slices.Contains(standard, s)
	})
	all.add("domainpath", "a path under a domain", "write it as example.com/name", func(s string) bool {
		return len(validation.IsDomainPrefixedPath(nil, s)) == 0
	})
	all.add("env", "a valid variable name", "use printable ASCII, without =", passes(validation.IsRelaxedEnvVarName))
	all.add("oldenv", "a variable name that Kubernetes before 1.32 takes", "use letters, digits, -, _ and .",
		passes(validation.IsEnvVarName))
	all.add("resource", "a resource",
		"use cpu, memory, ephemeral-storage, or a device's full name such as nvidia.com/gpu", containerResource)
	all.add("limittype", "a type of limit", "use Container, Pod or PersistentVolumeClaim", func(s string) bool {
		return s == "Container" || s == "Pod" || s == "PersistentVolumeClaim" || strings.Contains(s, "/") && isQualified(s)
	})
	all.add("sysctl", "a kernel parameter", "write it as net.core.somaxconn", isSysctl)
	all.add("windowsuser", "a Windows user", `write it as USER or DOMAIN\USER`, isWindowsUser)
	all.add("image", "a valid image reference", "write it as registry/name:tag, with the name in lower case",
		parses(reference.ParseNormalizedNamed))
	all.add("filled", "a valid key", "fill it in", func(s string) bool { return s != "" })
	all.add("trimmed", "free of white space at its ends", "remove the white space",
		func(s string) bool { return s == strings.TrimSpace(s) })
}

func volumeFormats(all formats) {
	direct := func(s string) bool { return !slices.Contains(strings.Split(s, "/"), "..") }
	relative := func(s string) bool { return !path.IsAbs(s) && direct(s) }
	all.add("direct", "a direct path", "leave out ..", direct)
	all.add("relative", "a path inside the volume", "use a relative path without ..", relative)
	all.add("file", "a path inside the volume", "use a relative path without ..", func(s string) bool {
		return relative(s) && !strings.HasPrefix(s, "..") // the kubelet keeps such names for itself
	})
	all.add("absolute", "an absolute path", "start it with /", path.IsAbs)
	all.add("noslash", "a valid name", "leave out /", func(s string) bool { return !strings.Contains(s, "/") })
	all.add("driver", "a valid name for a driver", "use at most 63 letters, digits, - and ."+bothEnds,
		func(s string) bool {
			return len(s) <= 63 && isSubdomain(strings.ToLower(s))
		})
	all.add("iscsi", "an iSCSI name", "write it as iqn.2001-04.com.example:disk", isISCSIName)
	all.add("flexoption", "an option that a driver may have", "use a name outside kubernetes.io and k8s.io",
		func(s string) bool {
			domain, _, _ := strings.Cut("."+strings.ToLower(s), "/")
			return !strings.HasSuffix(domain, ".kubernetes.io") && !strings.HasSuffix(domain, ".k8s.io")
		})
}

func isSubdomain(s string) bool          { return len(validation.IsDNS1123Subdomain(s)) == 0 }
func isQualified(s string) bool          { return len(validation.IsQualifiedName(s)) == 0 }
func isQualifiedInAnyCase(s string) bool { return isQualified(strings.ToLower(s)) }
func isSegment(s string) bool            { return s != "." && s != ".." && !strings.ContainsAny(s, "/%") }
