package kubeschema

import (
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func ingressRows(t tables) {
	const segment = "required,format=segment"
	row[networkingv1.Ingress](t, tags{"spec": required}, ingressClassAnnotation)
	row[networkingv1.IngressSpec](t, tags{"ingressClassName": "notempty,format=subdomain"},
		someOf("rules", "defaultBackend"))
	row[networkingv1.IngressTLS](t, tags{"hosts": "format=host", "secretName": "format=subdomain"})
	row[networkingv1.IngressRule](t, tags{"host": "format=host"}, hostIsName)
	row[networkingv1.HTTPIngressRuleValue](t, tags{"paths": "required,min=1"})
	row[networkingv1.HTTPIngressPath](t, tags{"path": "format=absolute", "pathType": required, "backend": required},
		ingressPath)
	row[networkingv1.IngressBackend](t, tags{"*": "choice"}, resourceBackend)
	row[networkingv1.IngressServiceBackend](t, tags{"name": "required,format=service", "port": required})
	row[networkingv1.ServiceBackendPort](t, tags{"name": "format=portname", "number": "min=0,max=65535"}, backendPort)
	row[networkingv1.IngressClass](t, tags{"spec": required})
	row[networkingv1.IngressClassSpec](t, tags{"controller": "required,max=250,format=domainpath"})
	row[networkingv1.IngressClassParametersReference](t, tags{
		"apiGroup": "notempty,format=subdomain", "kind": segment, "name": segment, "scope": "notempty,enum=Cluster|Namespace",
		"namespace": "notempty,format=label",
	}, parametersScope)
	enum[networkingv1.PathType](t, "Exact|Prefix|ImplementationSpecific")
}

func ingressClassAnnotation(n *tree.Node) (string, string) {
	const key = "kubernetes.io/ingress.class"
	annotation := n.Get("metadata", "annotations", key)
	if annotation != nil && n.Has("spec", "ingressClassName") && annotation.Text != n.Str("spec", "ingressClassName") {
		return "spec.ingressClassName", "the annotation " + key + " names another class, " + annotation.Describe()
	}
	return "", ""
}

func hostIsName(n *tree.Node) (string, string) {
	if has(n, "host") && isIP(n.Str("host")) {
		return "host", "a rule's host is a DNS name, not an IP address"
	}
	return "", ""
}

func ingressPath(n *tree.Node) (string, string) {
	kind, path := n.Str("pathType"), n.Str("path")
	if kind != "Exact" && kind != "Prefix" {
		return "", ""
	}
	if path == "" {
		return "path", "pathType " + kind + " needs a path"
	}
	steps := strings.Split(path, "/")
	if strings.Contains(path, "//") || strings.Contains(strings.ToLower(path), "%2f") || slices.Contains(steps, ".") ||
		slices.Contains(steps, "..") {
		return "path", "a path of type " + kind + " cannot hold //, %2F, or the steps . and .."
	}
	return "", ""
}

func resourceBackend(n *tree.Node) (string, string) {
	ref := n.Get("resource")
	switch {
	case ref.Has("apiGroup") && !isSubdomain(ref.Str("apiGroup")):
		return "resource.apiGroup", quoted(ref.Str("apiGroup")) + " is not an API group"
	case !isSegment(ref.Str("kind")) || !isSegment(ref.Str("name")):
		return "resource", "the kind and the name cannot hold / or %"
	}
	return "", ""
}

func backendPort(n *tree.Node) (string, string) {
	if has(n, "name") == (number(n, "number") != 0) {
		return "number", "a port needs either a name or a number"
	}
	return "", ""
}

func parametersScope(n *tree.Node) (string, string) {
	if (n.Str("scope") == "Namespace") != n.Has("namespace") {
		return "namespace", "namespace goes with scope Namespace, and only with it"
	}
	return "", ""
}
