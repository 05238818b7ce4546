package check

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
)

// webhookPort is the port that Agones calls where a policy names none.
const webhookPort = 8000

// endpoint returns the address of a Webhook or Wasm policy and its field, or nil.
func (p scalingPolicy) endpoint() (*agones.Endpoint, *field) {
	switch {
	case p.Type == "Webhook":
		return p.Webhook, p.block()
	case p.Type == "Wasm" && p.Wasm != nil:
		return p.Wasm.From.URL, p.block().to("from.url")
	}
	return nil, nil
}

func webhookService(c *check, p scalingPolicy) {
	e, at := p.endpoint()
	switch {
	case e == nil:
	case e.Service != nil:
		c.serviceByName(e, at.to("service"))
	case e.URL != nil:
		c.serviceByURL(*e.URL, at.to("url"))
	}
}

func (c *check) serviceByName(e *agones.Endpoint, at *field) {
	name, namespace := e.Service.Name, cmp.Or(e.Service.Namespace, "default")
	id := manifest.ID{Kind: "Service", Namespace: namespace, Name: name}
	o, found := c.lookup(id)
	if found {
		c.requireServicePort(o, *cmp.Or(e.Service.Port, new(int32(webhookPort))), at.to("port"))
		return
	}
	if c.reportRenamed(id, at.to("name")) || c.set.Elsewhere.defines(id) {
		return
	}
	if other := c.namespaceOfService(name); other != "" {
		c.at(at.to("namespace")).fix("set namespace: "+other).
			say("Agones calls %s.%s, but the Service is in the namespace %s", name, namespace, other)
	} else if e.Service.Namespace == "" && c.self.namespace != "default" {
		c.at(at.to("namespace")).
			say("with no namespace, Agones calls %s.default, and not a Service beside the autoscaler", name)
	}
}

func (c *check) serviceByURL(address string, at *field) {
	u, err := url.Parse(address)
	if err != nil || placeholder(address) || strings.Contains(u.Hostname(), ":") {
		return
	}
	parts := strings.Split(u.Hostname(), ".")
	if len(parts) == 1 {
		c.at(at).fix("write the host as NAME.NAMESPACE.svc").
			say("Agones looks for the host %q from its own namespace, and not from the autoscaler's", parts[0])
		return
	}
	// Two parts may as well be a public name, unless the second is a namespace that is known here.
	inCluster := len(parts) > 2 && parts[2] == "svc" ||
		len(parts) == 2 && (parts[1] == c.self.namespace || parts[1] == "default")
	id := manifest.ID{Kind: "Service", Namespace: parts[1], Name: parts[0]}
	if o, found := c.lookup(id); found && inCluster {
		port, _ := strconv.ParseInt(cmp.Or(u.Port(), map[string]string{"http": "80", "https": "443"}[u.Scheme]), 10, 32)
		c.requireServicePort(o, int32(port), at)
		return
	}
	if !inCluster || c.set.Elsewhere.defines(id) {
		return
	}
	if other := c.namespaceOfService(id.Name); other != "" {
		c.at(at).fix("write the host as "+id.Name+"."+other+".svc").
			say("Agones calls %s.%s, but the Service is in the namespace %s", id.Name, id.Namespace, other)
	}
}

// requireServicePort passes over a headless Service, whose name leads straight to the ports of its pods.
func (c *check) requireServicePort(o *object, port int32, at *field) {
	service, ok := valueOf[corev1.Service](o)
	listens := func(p corev1.ServicePort) bool { return p.Port == port }
	if ok && service.Spec.ClusterIP != corev1.ClusterIPNone && len(service.Spec.Ports) > 0 &&
		!slices.ContainsFunc(service.Spec.Ports, listens) {
		c.at(at).fix("set port to one of the Service's ports").
			say("Agones calls port %d, which the Service %q does not have", port, service.Name)
	}
}

// namespaceOfService returns where the Set has a Service of a name, or "" if it has none or does not say where.
func (c *check) namespaceOfService(name string) string {
	if c.index.serviceNamespaces == nil {
		c.index.serviceNamespaces = map[string]string{}
		for i := range slices.Backward(c.index.objects) {
			if o := &c.index.objects[i]; o.Kind == "Service" && (o.Namespace != "" || c.set.Application != nil) {
				c.index.serviceNamespaces[o.Name] = o.namespace
			}
		}
	}
	return c.index.serviceNamespaces[name]
}
