package kubeschema

import (
	"maps"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/tree"
)

func recursiveMount(n *tree.Node) (string, string) {
	if has(n, "recursiveReadOnly") && n.Str("recursiveReadOnly") != "Disabled" && n.Str("readOnly") != "true" {
		return "recursiveReadOnly", "recursiveReadOnly needs readOnly: true"
	}
	return "", ""
}

func nodeFields(n *tree.Node) (string, string) {
	for _, match := range n.Get("matchFields").Children() {
		if match.Str("key") != "metadata.name" || len(match.Get("values").Children()) != 1 {
			return "matchFields", "matchFields can only compare metadata.name with one value"
		}
	}
	return "", ""
}

func toleration(n *tree.Node) (string, string) {
	switch operator := n.Str("operator"); {
	case operator == "Exists" && has(n, "value"):
		return "value", "a toleration with operator Exists takes no value"
	case operator != "Exists" && !has(n, "key"):
		return "operator", "a toleration without a key needs operator Exists"
	case has(n, "tolerationSeconds") && n.Str("effect") != "NoExecute":
		return "effect", "tolerationSeconds needs effect NoExecute"
	}
	return "", ""
}

func profile(n *tree.Node) (string, string) {
	if has(n, "type") && (n.Str("type") == "Localhost") != has(n, "localhostProfile") {
		return "type", "localhostProfile goes with type Localhost, and only with it"
	}
	return "", ""
}

func privileges(n *tree.Node) (string, string) {
	admin := slices.ContainsFunc(n.Get("capabilities", "add").Children(),
		func(item *tree.Node) bool { return item.Text == "CAP_SYS_ADMIN" })
	if n.Str("allowPrivilegeEscalation") == "false" && (admin || n.Str("privileged") == "true") {
		return "allowPrivilegeEscalation",
			"allowPrivilegeEscalation cannot be false in a container that is privileged or has CAP_SYS_ADMIN"
	}
	return "", ""
}

func volumeSource(n *tree.Node) (string, string) {
	source := ""
	for _, kid := range n.Kids {
		if kid.Kind != tree.Map {
			continue
		}
		if source != "" {
			return kid.Key, "a volume cannot be both " + source + " and " + kid.Key
		}
		source = kid.Key
	}
	return "", ""
}

// podField tests a fieldRef against the pod fields that can be read in that place.
func podField(readable ...string) CrossFieldRule {
	readable = append(readable, "metadata.name", "metadata.namespace", "metadata.uid")
	return func(n *tree.Node) (string, string) {
		path := n.Str("fieldRef", "fieldPath")
		whole, key, _ := strings.Cut(path, "['")
		keyed := (whole == "metadata.labels" || whole == "metadata.annotations") && strings.HasSuffix(key, "']")
		if path == "" || keyed || slices.Contains(readable, path) {
			return "", ""
		}
		return "fieldRef", quoted(path) + " cannot be read here; these can: " + strings.Join(readable, ", ") +
			", metadata.labels['KEY'], metadata.annotations['KEY']"
	}
}

func resourceField(n *tree.Node) (string, string) {
	side, name, _ := strings.Cut(n.Str("resource"), ".")
	if has(n, "resource") && (side != "limits" && side != "requests" || !StandardResource(name)) {
		return "resource", "resource must be limits or requests, a dot, and cpu, memory or ephemeral-storage"
	}
	return "", ""
}

func divisor(n *tree.Node) (string, string) {
	allowed := []string{"1", "1k", "1M", "1G", "1T", "1P", "1E", "1Ki", "1Mi", "1Gi", "1Ti", "1Pi", "1Ei"}
	if strings.HasSuffix(n.Str("resource"), ".cpu") {
		allowed = []string{"1m", "1"}
	}
	if q, ok := n.Get("divisor").Quantity(); ok && !q.IsZero() && !slices.Contains(allowed, q.String()) {
		return "divisor", "the divisor of " + n.Str("resource") + " is one of " + strings.Join(allowed, ", ")
	}
	return "", ""
}

func projectedPaths(n *tree.Node) (string, string) {
	taken := map[string]bool{}
	for _, source := range n.Get("sources").Children() {
		for _, kind := range source.Kids {
			paths := map[string]bool{} // a path twice in one source is reported there
			for _, item := range kind.Get("items").Children() {
				if taken[item.Str("path")] && has(item, "path") {
					return "sources", "two sources write the file " + quoted(item.Str("path"))
				}
				paths[item.Str("path")] = true
			}
			maps.Copy(taken, paths)
		}
	}
	return "", ""
}

// StandardResource reports whether a container can ask for a resource by this name, which has no domain.
func StandardResource(name string) bool {
	return name == "cpu" || name == "memory" || name == "ephemeral-storage" || strings.HasPrefix(name, "hugepages-")
}
