package check

import (
	"cmp"
	"reflect"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// ownersAndFinalizers tests the metadata of the object, and of the pods that are made from it.
func ownersAndFinalizers(c *check) {
	if meta, ok := c.self.value.(metav1.Object); ok {
		owners(c, meta.GetOwnerReferences(), nil)
		finalizers(c, meta.GetFinalizers(), c.self.GroupKind().Group, nil)
	}
	p := c.self.pod
	if p == nil || p.local || len(p.meta.Finalizers)+len(p.meta.OwnerReferences) == 0 {
		return
	}
	finalizers(c, p.meta.Finalizers, corev1.GroupName, p.at.parent)
	// Other controllers leave out the owners of the template.
	if p.server != nil {
		owners(c, p.meta.OwnerReferences, p.at.parent)
		if metav1.GetControllerOfNoCopy(p.meta) != nil {
			c.at(p.metaAt().to("ownerReferences")).fix("remove them").
				say("the pod's controller is its GameServer, and there can be only one")
		}
	}
}

func owners(c *check, refs []metav1.OwnerReference, parent *field) {
	// The API server drops exact repeats first.
	var distinct []metav1.OwnerReference
	for _, ref := range refs {
		same := func(earlier metav1.OwnerReference) bool { return reflect.DeepEqual(earlier, ref) }
		if !slices.ContainsFunc(distinct, same) {
			distinct = append(distinct, ref)
		}
	}
	for _, e := range apivalidation.ValidateOwnerReferences(distinct, nil) {
		c.at(parent.to("metadata.ownerReferences")).say("%s", cmp.Or(e.Detail, e.Error()))
	}
}

func finalizers(c *check, names []string, group string, parent *field) {
	if len(names) == 0 {
		return
	}
	// These groups refuse a finalizer without a domain. The others only warn.
	strict := []string{"", "apps", "autoscaling", "batch", "discovery.k8s.io", "networking.k8s.io",
		"rbac.authorization.k8s.io", "scheduling.k8s.io", "storage.k8s.io"}
	at := parent.to("metadata.finalizers")
	for i := 0; i < len(names) && slices.Contains(strict, group); i++ {
		c.requireFormat("finalizer", names[i], at.item(i))
	}
	if slices.Contains(names, metav1.FinalizerOrphanDependents) &&
		slices.Contains(names, metav1.FinalizerDeleteDependents) {
		c.at(at).fix("keep one of them").say("orphan and foregroundDeletion cannot both be set")
	}
}
