package kuberules

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/tree"
)

func objectRules() []check.Rule {
	return []check.Rule{
		check.Refusal("invalid-name", "Every object has a name and a namespace that its kind allows.", "rename it",
			objectName),
		check.Refusal("owners-and-finalizers", "Every owner and finalizer is one that the API server takes.",
			"correct it, or remove it", ownersAndFinalizers),
		check.Refusal("duplicate-object",
			"No object is defined twice. It is a warning for plain files, where the later one wins.",
			"rename one of them, or remove it", duplicateObject),
		check.Refusal("object-too-large",
			"Every object fits in etcd, and in the annotation that client-side apply copies it to.",
			"make it smaller, or annotate it with "+argocd.SyncOptionsAnnotation+": "+argocd.ServerSideApply, objectSize),
		check.Refusal("sync-annotation", "Argo CD's hook and wave annotations hold values that it understands.",
			"correct the value", syncAnnotations),
	}
}

func duplicateObject(c *check.Run) {
	if c.Self.Name == "" {
		return
	}
	if first := c.First(c.Self.Identity()); first != c.Self {
		pos, _ := first.Locate(tree.Path{"metadata", "name"})
		c.At(check.Root("metadata.name")).ErrorIf(c.Set.Generated).Say("another %s has this name, at %s", c.Self.Kind, pos)
	}
}

func objectSize(c *check.Run) {
	const annotationLimit, storageLimit = 256 << 10, 1 << 20
	// Escaping for JSON makes text at most six times as long.
	if roughSize(c.Self.Node) < annotationLimit/6 {
		return
	}
	serverSide := c.SyncsWith(argocd.ServerSideApply) || c.SyncsWith(argocd.Replace)
	stored, limit := roughSize(c.Self.Node), storageLimit*3/2
	if m, ok := c.Self.Value.(*corev1.ConfigMap); ok {
		stored, limit = 0, storageLimit
		for _, text := range m.Data {
			stored += len(text)
		}
		for _, data := range m.BinaryData {
			stored += len(data)
		}
	}
	size := len(c.Self.Node.JSON())
	if stored > limit {
		c.At(nil).Fix("split it, or keep the data elsewhere").
			Say("the object holds %d KiB, and a cluster stores at most %d", stored>>10, limit>>10)
	} else if size > annotationLimit && !serverSide {
		c.At(nil).ErrorIf(c.Set.Application != nil).
			Say("the object takes %d KiB, and client-side apply fails past %d", size>>10, annotationLimit>>10)
	}
}

func roughSize(n *tree.Node) int {
	size := len(n.Key) + len(n.Text) + 4
	for _, kid := range n.Kids {
		size += roughSize(kid)
	}
	return size
}

func syncAnnotations(c *check.Run) {
	for _, annotation := range c.Self.Node.Get("metadata", "annotations").Children() {
		var allowed []string
		switch annotation.Key {
		case argocd.WaveAnnotation:
			if _, err := strconv.Atoi(annotation.Text); err != nil {
				c.At(check.Root("metadata.annotations").Key(annotation.Key)).
					Say("%s is not a whole number, so the wave would be 0", annotation.Describe())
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
				c.At(check.Root("metadata.annotations").Key(annotation.Key)).Fix(diag.Suggest(value, allowed)).
					Say("Argo CD does not know %q", value)
			}
		}
	}
}

func objectName(c *check.Run) {
	o, at := c.Self, check.Root("metadata.name")
	if o.Namespace != "" {
		c.RequireFormat("label", o.Namespace, check.Root("metadata.namespace"))
	}
	format, longest := nameFormat(o, c.Cluster.KubernetesMinor)
	prefix := o.Node.Str("metadata", "generateName")
	start, dashed := strings.CutSuffix(prefix, "-")
	if prefix != "" && !c.HasFormat(format, prefix) && (!dashed || !c.HasFormat(format, start+"x")) {
		c.At(check.Root("metadata.generateName")).Fix(c.Schemas.Format(format).Remedy).
			Say("no valid name for a %s starts like this", o.Kind)
	}
	switch {
	case o.Name == "" && prefix == "" && o.APIVersion != agones.AllocationVersion:
		c.At(at).Fix("add it").Say("name is required")
	case o.Name == "":
	case len(o.Name) > longest:
		c.At(at).Fix("shorten it").Say("the name of a %s may have at most %d characters", o.Kind, longest)
	case !c.HasFormat(format, o.Name):
		c.At(at).Fix(c.Schemas.Format(format).Remedy).Say("the name is not valid for a %s", o.Kind)
	}
}

func nameFormat(o *check.Object, kubernetes int) (format string, longest int) {
	format, longest = "subdomain", 253
	switch group := o.GroupKind().Group; {
	case group == rbacv1.GroupName, group == policyv1.GroupName, o.Kind == "APIService", o.Kind == "IPAddress",
		o.Kind == "CertificateSigningRequest":
		format = "segment"
	case group == "" && o.Kind == "Service" && kubernetes < 36:
		format = "service"
	case group == "" && (o.Kind == "Service" || o.Kind == "Namespace"), group == "apps" && o.Kind == "StatefulSet":
		format = "label"
	case group == agones.Group, group == "batch" && o.Kind == "Job":
		longest = 63 // the name becomes a label
	case group == "batch":
		longest = 52 // a CronJob adds the time to name its Jobs
	}
	return format, longest
}

// ownersAndFinalizers tests the metadata of the object, and of the pods that are made from it.
func ownersAndFinalizers(c *check.Run) {
	if meta, ok := c.Self.Value.(metav1.Object); ok {
		owners(c, meta.GetOwnerReferences(), nil)
		finalizers(c, meta.GetFinalizers(), c.Self.GroupKind().Group, nil)
	}
	p := c.Self.Pod
	if p == nil || p.Local {
		return
	}
	finalizers(c, p.Meta.Finalizers, corev1.GroupName, p.At.Parent)
	// Other controllers leave out the owners of the template.
	if p.Server != nil {
		owners(c, p.Meta.OwnerReferences, p.At.Parent)
		if metav1.GetControllerOfNoCopy(p.Meta) != nil {
			c.At(p.MetaAt().To("ownerReferences")).Fix("remove them").
				Say("the pod's controller is its GameServer, and there can be only one")
		}
	}
}

func owners(c *check.Run, refs []metav1.OwnerReference, parent *check.Field) {
	// The API server drops exact repeats first.
	var distinct []metav1.OwnerReference
	for _, ref := range refs {
		same := func(earlier metav1.OwnerReference) bool { return reflect.DeepEqual(earlier, ref) }
		if !slices.ContainsFunc(distinct, same) {
			distinct = append(distinct, ref)
		}
	}
	for _, e := range apivalidation.ValidateOwnerReferences(distinct, nil) {
		c.At(parent.To("metadata.ownerReferences")).Say("%s", cmp.Or(e.Detail, e.Error()))
	}
}

func finalizers(c *check.Run, names []string, group string, parent *check.Field) {
	// These groups refuse a finalizer without a domain. The others only warn.
	strict := []string{"", "apps", "autoscaling", "batch", "discovery.k8s.io", "networking.k8s.io",
		"rbac.authorization.k8s.io", "scheduling.k8s.io", "storage.k8s.io"}
	at := parent.To("metadata.finalizers")
	for i := 0; i < len(names) && slices.Contains(strict, group); i++ {
		c.RequireFormat("finalizer", names[i], at.Item(i))
	}
	if slices.Contains(names, metav1.FinalizerOrphanDependents) &&
		slices.Contains(names, metav1.FinalizerDeleteDependents) {
		c.At(at).Fix("keep one of them").Say("orphan and foregroundDeletion cannot both be set")
	}
}
