package check

import (
	"cmp"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	nodev1 "k8s.io/api/node/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/manifest"
)

// The rules in this file follow the admission plugins that every API server runs on a pod.

func podPriority(c *check, p *pod) {
	if p.spec.Priority == nil && p.spec.PreemptionPolicy == nil {
		return
	}
	class, known := c.priorityClass(p.spec.PriorityClassName)
	if !known {
		return
	}
	const remedy = "remove it, and name a PriorityClass that has this value in priorityClassName"
	if given := p.spec.Priority; given != nil && *given != class.Value {
		c.at(p.at.to("priority")).fix(remedy).
			say("priority is %d, but the pod's PriorityClass, or its lack of one, gives %d", *given, class.Value)
	}
	policy := *cmp.Or(class.PreemptionPolicy, new(corev1.PreemptLowerPriority))
	if given := p.spec.PreemptionPolicy; given != nil && *given != policy {
		c.at(p.at.to("preemptionPolicy")).fix(remedy).
			say("preemptionPolicy is %s, but the pod's PriorityClass, or its lack of one, gives %s", *given, policy)
	}
}

// priorityClass returns the class that a pod gets for a name, which may be empty, and whether that is known.
func (c *check) priorityClass(name string) (*schedulingv1.PriorityClass, bool) {
	if value, builtin := kubeschema.SystemPriority(name); builtin {
		return &schedulingv1.PriorityClass{Value: value}, true
	}
	if name != "" {
		o, _ := c.lookup(manifest.ID{Group: schedulingv1.GroupName, Kind: "PriorityClass", Name: name})
		return valueOf[schedulingv1.PriorityClass](o)
	}
	if o := c.defaultPriorityClass(); o != nil {
		return valueOf[schedulingv1.PriorityClass](o)
	}
	return &schedulingv1.PriorityClass{}, true
}

func (c *check) defaultPriorityClass() *object {
	for _, o := range c.ofKind("PriorityClass", "") {
		if o.Node.Str("globalDefault") == "true" {
			return o
		}
	}
	return nil
}

func secondDefaultPriority(c *check, class *schedulingv1.PriorityClass) {
	if !class.GlobalDefault {
		return
	}
	if first := c.defaultPriorityClass(); first != nil && first.Name != class.Name {
		c.at(root("globalDefault")).fix("keep one default").say("%s is the cluster's default already", first)
	}
}

func podRuntime(c *check, p *pod) {
	class := &nodev1.RuntimeClass{}
	if name := p.spec.RuntimeClassName; name != nil {
		o, found := c.lookup(manifest.ID{Group: nodev1.GroupName, Kind: "RuntimeClass", Name: *name})
		// A project rarely defines the cluster's runtime classes.
		if !found && !c.set.Generated {
			c.missing(c.ruleNamed(undefined), manifest.ID{Kind: "RuntimeClass", Name: *name}, p.at.to("runtimeClassName"))
		}
		var known bool
		if class, known = valueOf[nodev1.RuntimeClass](o); !known {
			return
		}
	}
	// An empty map is lost when a template is stored.
	stated := len(p.spec.Overhead) > 0 || p.spec.Overhead != nil && c.self.Kind == "Pod" && class.Overhead == nil
	if stated &&
		(class.Overhead == nil || !equality.Semantic.DeepEqual(class.Overhead.PodFixed, p.spec.Overhead)) {
		c.at(p.at.to("overhead")).say("a pod's overhead must be the one that its RuntimeClass gives")
	}
	if class.Scheduling == nil {
		return
	}
	for key, want := range class.Scheduling.NodeSelector {
		if value, ok := p.spec.NodeSelector[key]; ok && value != want {
			c.at(p.at.to("nodeSelector").key(key)).
				say("the RuntimeClass %q selects the nodes where this label is %q", class.Name, want)
		}
	}
}

// mountableSecrets applies where a ServiceAccount limits its pods to the Secrets that it lists.
func mountableSecrets(c *check, p *pod) {
	o, _ := c.find("", "ServiceAccount", p.account())
	account, ok := valueOf[corev1.ServiceAccount](o)
	if !ok {
		return
	}
	if enforced, _ := strconv.ParseBool(account.Annotations["kubernetes.io/enforce-mountable-secrets"]); !enforced {
		return
	}
	refuse := func(name string, at *field) {
		c.at(at).fix("list the Secret in the ServiceAccount").
			say("the ServiceAccount %q allows only the Secrets that it lists, and not %q", account.Name, name)
	}
	p.uses(func(u use) {
		listed := slices.ContainsFunc(account.Secrets, func(ref corev1.ObjectReference) bool { return ref.Name == u.name })
		// The plugin does not look into projected volumes.
		if u.kind == "Secret" && u.nameAt != nil && !listed && !slices.Contains(u.nameAt.path(), "projected") {
			refuse(u.name, u.nameAt)
		}
	})
	for i, ref := range p.spec.ImagePullSecrets {
		if !slices.Contains(account.ImagePullSecrets, ref) {
			refuse(ref.Name, p.at.to("imagePullSecrets").item(i).to("name"))
		}
	}
}
