package kubeschema

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	storagev1 "k8s.io/api/storage/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// SystemPriority returns the priority of a built-in PriorityClass, and whether the name is that of one.
func SystemPriority(class string) (int32, bool) {
	switch class {
	case "system-cluster-critical":
		return 2_000_000_000, true
	case "system-node-critical":
		return 2_000_001_000, true
	}
	return 0, false
}

// classRows covers the classes of priority, runtime and storage that pods and claims name.
func classRows(t tables) {
	row[schedulingv1.PriorityClass](t, nil, priorityValue)
	row[nodev1.RuntimeClass](t, tags{"handler": "required,format=label"})
	row[nodev1.Overhead](t, tags{"podFixed": "format=resource"}, amounts("podFixed"), overheadWithHugePages)
	row[nodev1.Scheduling](t, tags{"nodeSelector": "format=labels"}, distinctItems("tolerations"))

	row[storagev1.StorageClass](t, tags{
		"provisioner": "required,format=provisioner", "reclaimPolicy": "enum=Delete|Retain",
		"parameters": "max=512,format=filled",
	}, distinctItems("allowedTopologies"))
	row[storagev1.VolumeAttributesClass](t,
		tags{"driverName": "required,format=provisioner", "parameters": "required,min=1,max=512,format=filled"})
	row[corev1.TopologySelectorTerm](t, tags{"matchLabelExpressions": "required,min=1,unique=key"})
	row[corev1.TopologySelectorLabelRequirement](t,
		tags{"key": "required,format=qualified", "values": "required,min=1,unique"})
	enum[storagev1.VolumeBindingMode](t, "Immediate|WaitForFirstConsumer")
}

func overheadWithHugePages(n *tree.Node) (string, string) {
	overhead := n.Get("podFixed")
	for _, entry := range overhead.Children() {
		if HugePages(entry.Key) && overhead.Get("cpu") == nil && overhead.Get("memory") == nil {
			return "podFixed", "huge pages need an amount of cpu or memory beside them"
		}
	}
	return "", ""
}

func priorityValue(n *tree.Node) (string, string) {
	name, value := n.Str("metadata", "name"), number(n, "value")
	fixed, builtin := SystemPriority(name)
	switch {
	case builtin && (value != int64(fixed) || n.Str("globalDefault") == "true"):
		return "value", "the built-in class " + name + " cannot be changed"
	case builtin:
	case strings.HasPrefix(name, "system-"):
		return "metadata.name", "names that start with system- are reserved"
	case value > 1_000_000_000:
		return "value", "a priority of your own can be at most 1000000000"
	}
	return "", ""
}

func distinctItems(list string) CrossFieldRule {
	return func(n *tree.Node) (string, string) {
		items := n.Get(list).Children()
		for i, item := range items {
			if slices.ContainsFunc(items[:i], func(earlier *tree.Node) bool { return tree.Equal(earlier, item) }) {
				return list + "." + item.Key, "this item is in " + list + " twice"
			}
		}
		return "", ""
	}
}
