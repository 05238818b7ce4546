package agonesrules

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

// growthRules are about Fleets that a cluster accepts, and that never get the servers that they need.
func growthRules() []check.Rule {
	return []check.Rule{
		check.Refusal("autoscaler-stuck", "A Counter or List policy can add a server: a new one has free room, and fits "+
			"under maxCapacity. It is a warning where the Fleet keeps one server.",
			"correct the value", check.On(autoscalerCanGrow)),
		check.Warning("no-replicas", "Each Fleet, and each workload of a project, has replicas or an autoscaler.",
			"set replicas, or add an autoscaler", noReplicas),
		check.Warning("webhook-service", "An autoscaler's webhook or Wasm address leads to its Service, in the right "+
			"namespace and on the right port.", "set the Service's namespace", onPolicy(webhookService)),
	}
}

func autoscalerCanGrow(c *check.Run, a *agones.FleetAutoscaler) {
	o, _ := c.Find(agones.Group, "Fleet", a.Spec.FleetName)
	fleet, ok := check.ValueOf[agones.Fleet](o)
	if !ok {
		return
	}
	policyOf(a).each(func(p scalingPolicy) {
		if p.ByCapacity() == nil {
			return
		}
		switch s, noun := fleet.Sizings(p.Policy)[0], strings.ToLower(p.Type); {
		case !s.Known(): // the rule autoscaler-key reports these
		case s.Room() <= 0:
			c.At(p.block().To("key")).Fix("count what is in use, from 0, and not what is free").
				Say("a new server's %s %q is full from the start, so Agones never adds one for the buffer", noun, s.Key)
		case s.Capacity > s.Max:
			// Agones starts one server to reach a minimum, and never scales down to none.
			keepsOne := s.Min > 0 || fleet.Spec.Replicas != nil && *fleet.Spec.Replicas > 0
			c.At(p.block().To("maxCapacity")).ErrorIf(!keepsOne).
				Fix("raise maxCapacity, which is for the whole Fleet; or set the "+noun+"'s capacity, which defaults to 1000").
				Say("maxCapacity %d is below the %d of one server, so the Fleet never grows", s.Max, s.Capacity)
		}
	})
}

func noReplicas(c *check.Run) {
	o := c.Self
	if o.Kind != "Fleet" && (!o.Scalable() || o.Typed == nil) || c.AutoscalerOf(o.Identity()) != nil {
		return
	}
	// An autoscaler that still has the Fleet's name from before Kustomize renamed it is reported itself.
	former := o.Identity()
	former.Name = o.FormerName
	if former.Name != "" && c.AutoscalerOf(former) != nil {
		return
	}
	// In a project, replicas: 0 is how a fleet is drained.
	replicas := o.Node.Str("spec", "replicas")
	if replicas != "" && (replicas != "0" || c.Set.Generated) || c.Set.Elsewhere.Scales(o.Identity()) {
		return
	}
	switch at := c.At(check.Root("spec.replicas")); {
	case replicas == "0":
		at.Say("replicas is 0 and there is no autoscaler, so the Fleet has no servers")
	case o.Kind == "Fleet":
		at.Say("there is neither replicas nor an autoscaler, so the Fleet has no servers")
	default:
		at.Say("there is neither replicas nor an autoscaler, so the %s has one pod", o.Kind)
	}
}

// webhookPort is the port that Agones calls where a policy names none.
const webhookPort = 8000

// endpoint returns the address of a Webhook or Wasm policy and its field, or nil.
func (p scalingPolicy) endpoint() (*agones.Endpoint, *check.Field) {
	switch {
	case p.Type == "Webhook":
		return p.Webhook, p.block()
	case p.Type == "Wasm" && p.Wasm != nil:
		return p.Wasm.From.URL, p.block().To("from.url")
	}
	return nil, nil
}

func webhookService(c *check.Run, p scalingPolicy) {
	e, at := p.endpoint()
	switch {
	case e == nil:
	case e.Service != nil:
		serviceByName(c, e, at.To("service"))
	case e.URL != nil:
		serviceByURL(c, *e.URL, at.To("url"))
	}
}

func serviceByName(c *check.Run, e *agones.Endpoint, at *check.Field) {
	name, namespace := e.Service.Name, cmp.Or(e.Service.Namespace, "default")
	id := manifest.ID{Kind: "Service", Namespace: namespace, Name: name}
	o, found := c.Lookup(id)
	if found {
		requireServicePort(c, o, *cmp.Or(e.Service.Port, new(int32(webhookPort))), at.To("port"))
		return
	}
	if c.ReportRenamed(id, at.To("name")) || c.Set.Elsewhere.Defines(id) {
		return
	}
	if other := namespaceOfService(c, name); other != "" {
		c.At(at.To("namespace")).Fix("set namespace: "+other).
			Say("Agones calls %s.%s, but the Service is in the namespace %s", name, namespace, other)
	} else if e.Service.Namespace == "" && c.Self.CreatedIn != "default" {
		c.At(at.To("namespace")).
			Say("with no namespace, Agones calls %s.default, and not a Service beside the autoscaler", name)
	}
}

func serviceByURL(c *check.Run, address string, at *check.Field) {
	u, err := url.Parse(address)
	if err != nil || check.Placeholder(address) || strings.Contains(u.Hostname(), ":") {
		return
	}
	parts := strings.Split(u.Hostname(), ".")
	if len(parts) == 1 {
		c.At(at).Fix("write the host as NAME.NAMESPACE.svc").
			Say("Agones looks for the host %q from its own namespace, and not from the autoscaler's", parts[0])
		return
	}
	// Two parts may as well be a public name, unless the second is a namespace that is known here.
	inCluster := len(parts) > 2 && parts[2] == "svc" ||
		len(parts) == 2 && (parts[1] == c.Self.CreatedIn || parts[1] == "default")
	id := manifest.ID{Kind: "Service", Namespace: parts[1], Name: parts[0]}
	if o, found := c.Lookup(id); found && inCluster {
		port, _ := strconv.ParseInt(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]), 10, 32)
		requireServicePort(c, o, int32(port), at)
		return
	}
	if !inCluster || c.Set.Elsewhere.Defines(id) {
		return
	}
	if other := namespaceOfService(c, id.Name); other != "" {
		c.At(at).Fix("write the host as "+id.Name+"."+other+".svc").
			Say("Agones calls %s.%s, but the Service is in the namespace %s", id.Name, id.Namespace, other)
	}
}

// requireServicePort passes over a headless Service, whose name leads straight to the ports of its pods.
func requireServicePort(c *check.Run, o *check.Object, port int32, at *check.Field) {
	service, ok := check.ValueOf[corev1.Service](o)
	listens := func(p corev1.ServicePort) bool { return p.Port == port }
	if ok && service.Spec.ClusterIP != corev1.ClusterIPNone && len(service.Spec.Ports) > 0 &&
		!slices.ContainsFunc(service.Spec.Ports, listens) {
		c.At(at).Fix("set port to one of the Service's ports").
			Say("Agones calls port %d, which the Service %q does not have", port, service.Name)
	}
}

// namespaceOfService returns where the Set has a Service of a name, or "" if it has none or does not say where.
func namespaceOfService(c *check.Run, name string) string {
	for o := range c.Objects() {
		if o.Kind == "Service" && o.Name == name && (o.Namespace != "" || c.Set.Application != nil) {
			return o.CreatedIn
		}
	}
	return ""
}
