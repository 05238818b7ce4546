package check

import (
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

func objectRules() []rule {
	return []rule{
		refusal("invalid-name", "Every object has a name and a namespace that its kind allows.", "rename it", objectName),
		refusal("owners-and-finalizers", "Every owner and finalizer is one that the API server takes.",
			"correct it, or remove it", ownersAndFinalizers),
		refusal("duplicate-object", "No object is defined twice. It is a warning for plain files, where the later one wins.",
			"rename one of them, or remove it", duplicateObject),
		refusal("object-too-large", "Every object fits in etcd, and in the annotation that client-side apply copies it to.",
			"make it smaller, or annotate it with "+argocd.SyncOptionsAnnotation+": "+argocd.ServerSideApply, objectSize),
		refusal("sync-annotation", "Argo CD's hook and wave annotations hold values that it understands.",
			"correct the value", syncAnnotations),
	}
}

func duplicateObject(c *check) {
	if len(c.index.inFile) == 0 || c.self.Name == "" {
		return
	}
	if first := c.index.first[c.self.id()]; first != c.self {
		pos, _ := first.Locate(tree.Path{"metadata", "name"})
		c.at(root("metadata.name")).errorIf(c.set.Generated).say("another %s has this name, at %s", c.self.Kind, pos)
	}
}

func objectSize(c *check) {
	const annotationLimit, storageLimit = 256 << 10, 1 << 20
	// Escaping for JSON makes text at most six times as long.
	if roughSize(c.self.Node) < annotationLimit/6 {
		return
	}
	serverSide := c.syncsWith(argocd.ServerSideApply) || c.syncsWith(argocd.Replace)
	stored, limit := roughSize(c.self.Node), storageLimit*3/2
	if m, ok := c.self.value.(*corev1.ConfigMap); ok {
		stored, limit = 0, storageLimit
		for _, text := range m.Data {
			stored += len(text)
		}
		for _, data := range m.BinaryData {
			stored += len(data)
		}
	}
	size := len(c.self.Node.JSON())
	if stored > limit {
		c.at(nil).fix("split it, or keep the data elsewhere").
			say("the object holds %d KiB, and a cluster stores at most %d", stored>>10, limit>>10)
	} else if size > annotationLimit && !serverSide {
		c.at(nil).errorIf(c.set.Application != nil).
			say("the object takes %d KiB, and client-side apply fails past %d", size>>10, annotationLimit>>10)
	}
}

func roughSize(n *tree.Node) int {
	size := len(n.Key) + len(n.Text) + 4
	for _, kid := range n.Kids {
		size += roughSize(kid)
	}
	return size
}

func syncAnnotations(c *check) {
	for _, annotation := range c.self.Node.Get("metadata", "annotations").Children() {
		var allowed []string
		switch annotation.Key {
		case argocd.WaveAnnotation:
			if _, err := strconv.Atoi(annotation.Text); err != nil {
				c.at(root("metadata.annotations").key(annotation.Key)).
					say("%s is not a whole number, so the wave would be 0", annotation.Describe())
			}
			continue
		case argocd.HookAnnotation:
			allowed = []string{"PreSync", "Sync", "PostSync", "SyncFail", "PreDelete", "PostDelete", "Skip"}
		case argocd.HookAnnotation + "-delete-policy":
			allowed = []string{"HookSucceeded", "HookFailed", "BeforeHookCreation"}
		default:
			continue
		}
		values := argocd.Options(annotation.Text)
		if len(values) == 0 {
			values = []string{annotation.Text}
		}
		for _, value := range values {
			if !slices.Contains(allowed, value) {
				c.at(root("metadata.annotations").key(annotation.Key)).fix(diag.Suggest(value, allowed)).
					say("Argo CD does not know %q", value)
			}
		}
	}
}
