package kubeschema

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"fleetgen/pkg/gen/internal/tree"
)

// standardResource reports whether a container can ask for a resource by this name, which has no domain.
func standardResource(name string) bool {
	return name == "cpu" || name == "memory" || name == "ephemeral-storage" || HugePages(name)
}

// HugePages reports whether a resource is huge pages of some size.
func HugePages(name string) bool { return strings.HasPrefix(name, corev1.ResourceHugePagesPrefix) }

// extendedResource reports whether a resource is a device or the like, which Kubernetes itself does not define.
func extendedResource(name string) bool {
	return strings.Contains(name, "/") && !strings.Contains(name, corev1.ResourceDefaultNamespacePrefix)
}

// Overcommittable reports whether a resource's request may be below its limit.
func Overcommittable(name string) bool { return !extendedResource(name) && !HugePages(name) }

// containerResource reports whether a container can ask for a resource by this name.
func containerResource(name string) bool {
	if extendedResource(name) {
		// A quota must be able to count it, under this prefix.
		const prefix = corev1.DefaultResourceRequestsPrefix
		return !strings.HasPrefix(name, prefix) && isQualified(prefix+name)
	}
	return isQualified(name) && (strings.Contains(name, "/") || standardResource(name))
}

// countedObject reports whether a quota's resource is a number of objects.
func countedObject(name string) bool {
	return slices.Contains([]string{
		"pods", "services", "services.nodeports", "services.loadbalancers", "secrets", "configmaps",
		"persistentvolumeclaims", "replicationcontrollers", "resourcequotas",
	}, name)
}

// quotaResource reports whether a quota can count a resource by this name, which has no domain.
func quotaResource(name string) bool {
	if limited, ok := strings.CutPrefix(name, "limits."); ok {
		return standardResource(limited) && !HugePages(limited)
	}
	return standardResource(strings.TrimPrefix(name, "requests.")) || countedObject(name) || name == "requests.storage"
}

// AmountProblem says what is wrong with an amount of a resource, or returns "".
func AmountProblem(name string, q resource.Quantity) (problem, remedy string) {
	switch {
	case q.Sign() < 0:
		return name + " is negative", "use 0 or more"
	case (extendedResource(name) && containerResource(name) || countedObject(name)) && q.MilliValue()%1000 != 0:
		return name + " comes in whole numbers", "round it up"
	case !HugePages(name):
		return "", ""
	}
	text := strings.TrimPrefix(name, corev1.ResourceHugePagesPrefix)
	size, ok := (&tree.Node{Kind: tree.String, Text: text}).Quantity()
	switch {
	case !ok || size.Value() <= 0 || size.MilliValue()%1000 != 0:
		return quoted(text) + " is not a size of page", "write it as hugepages-2Mi"
	case q.Value()%size.Value() != 0:
		return name + " comes in multiples of " + text, "round it up"
	}
	return "", ""
}

// amounts tests each amount in a map of resources.
func amounts(field string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		for _, entry := range n.Get(field).Children() {
			q, _ := entry.Quantity()
			if problem, _ := AmountProblem(entry.Key, q); problem != "" {
				return field, problem
			}
		}
		return "", ""
	}
}
