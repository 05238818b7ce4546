package kuberules

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

// The rules in this file follow the admission plugins that every API server runs on a pod.

func podPriority(c *check.Run, p *check.Pod) {
	if p.Spec.Priority == nil && p.Spec.PreemptionPolicy == nil {
		return
	}
	class, known := c.PriorityClass(p.Spec.PriorityClassName)
	if !known {
		return
	}
	const remedy = "remove it, and name a PriorityClass that has this value in priorityClassName"
	if given := p.Spec.Priority; given != nil && *given != class.Value {
		c.At(p.At.To("priority")).Fix(remedy).
			Say("priority is %d, but the pod's PriorityClass, or its lack of one, gives %d", *given, class.Value)
	}
	policy := *cmp.Or(class.PreemptionPolicy, new(corev1.PreemptLowerPriority))
	if given := p.Spec.PreemptionPolicy; given != nil && *given != policy {
		c.At(p.At.To("preemptionPolicy")).Fix(remedy).
			Say("preemptionPolicy is %s, but the pod's PriorityClass, or its lack of one, gives %s", *given, policy)
	}
}

func secondDefaultPriority(c *check.Run, class *schedulingv1.PriorityClass) {
	if !class.GlobalDefault {
		return
	}
	if first := c.DefaultPriorityClass(); first != nil && first.Name != class.Name {
		c.At(check.Root("globalDefault")).Fix("keep one default").Say("%s is the cluster's default already", first)
	}
}

func podRuntime(c *check.Run, p *check.Pod) {
	class := &nodev1.RuntimeClass{}
	if name := p.Spec.RuntimeClassName; name != nil {
		o, found := c.Lookup(manifest.ID{Group: nodev1.GroupName, Kind: "RuntimeClass", Name: *name})
		// A project rarely defines the cluster's runtime classes.
		if !found && !c.Set.Generated {
			c.Missing(c.RuleNamed(check.UndefinedReference), manifest.ID{Kind: "RuntimeClass", Name: *name},
				p.At.To("runtimeClassName"))
		}
		var known bool
		if class, known = check.ValueOf[nodev1.RuntimeClass](o); !known {
			return
		}
	}
	// An empty map is lost when a template is stored.
	stated := len(p.Spec.Overhead) > 0 || p.Spec.Overhead != nil && c.Self.Kind == "Pod" && class.Overhead == nil
	if stated &&
		(class.Overhead == nil || !equality.Semantic.DeepEqual(class.Overhead.PodFixed, p.Spec.Overhead)) {
		c.At(p.At.To("overhead")).Say("a pod's overhead must be the one that its RuntimeClass gives")
	}
	if class.Scheduling == nil {
		return
	}
	for key, want := range class.Scheduling.NodeSelector {
		if value, ok := p.Spec.NodeSelector[key]; ok && value != want {
			c.At(p.At.To("nodeSelector").Key(key)).
				Say("the RuntimeClass %q selects the nodes where this label is %q", class.Name, want)
		}
	}
}

// mountableSecrets applies where a ServiceAccount limits its pods to the Secrets that it lists.
func mountableSecrets(c *check.Run, p *check.Pod) {
	o, _ := c.Find("", "ServiceAccount", p.Account())
	account, ok := check.ValueOf[corev1.ServiceAccount](o)
	if !ok {
		return
	}
	if enforced, _ := strconv.ParseBool(account.Annotations["kubernetes.io/enforce-mountable-secrets"]); !enforced {
		return
	}
	refuse := func(name string, at *check.Field) {
		c.At(at).Fix("list the Secret in the ServiceAccount").
			Say("the ServiceAccount %q allows only the Secrets that it lists, and not %q", account.Name, name)
	}
	p.Uses(func(u check.Use) {
		listed := slices.ContainsFunc(account.Secrets, func(ref corev1.ObjectReference) bool { return ref.Name == u.Name })
		// The plugin does not look into projected volumes.
		if u.Kind == "Secret" && u.NameAt != nil && !listed && !slices.Contains(u.NameAt.Path(), "projected") {
			refuse(u.Name, u.NameAt)
		}
	})
	for i, ref := range p.Spec.ImagePullSecrets {
		if !slices.Contains(account.ImagePullSecrets, ref) {
			refuse(ref.Name, p.At.To("imagePullSecrets").Item(i).To("name"))
		}
	}
}
