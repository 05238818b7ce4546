package manifest

import (
	"cmp"
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/tree"
)

// Resource is something that a pod asks for by name, such as a Secret, whichever object defines it.
type Resource struct{ Kind, Name string }

// SDKBinding is the kind of Resource that lets an account run the Agones SDK. Its name is the account's.
const SDKBinding = "SDKBinding"

func (r Resource) String() string {
	if r.Kind == SDKBinding {
		return "the SDK binding of ServiceAccount " + r.Name
	}
	return r.Kind + " " + r.Name
}

// Need is one object's use of a Resource.
type Need struct {
	Resource
	// Path is the field that names the resource.
	Path tree.Path
	// Optional is true if the pod starts without the resource.
	Optional bool
	// Keys are the keys of a Secret or ConfigMap that the pod asks for by name.
	Keys []string
}

// Provides lists the resources that an object defines.
func Provides(o *Object) []Resource {
	switch o.Kind {
	case "Secret", "ConfigMap", "ServiceAccount", "PersistentVolumeClaim", "PriorityClass", "RuntimeClass", "SecretStore":
		return []Resource{{o.Kind, o.Name}}
	case "SealedSecret":
		return []Resource{{"Secret", o.Name}}
	case "ExternalSecret":
		target := o.Node.Get("spec", "target")
		return []Resource{{cmp.Or(target.Str("manifest", "kind"), "Secret"), cmp.Or(target.Str("name"), o.Name)}}
	case "Certificate":
		if name := o.Node.Str("spec", "secretName"); name != "" {
			return []Resource{{"Secret", name}}
		}
	case "RoleBinding", "ClusterRoleBinding":
		var bound []Resource
		for _, subject := range o.Node.Get("subjects").Children() {
			if subject.Str("kind") == "ServiceAccount" && o.Node.Str("roleRef", "name") == agones.SDKAccount {
				bound = append(bound, Resource{SDKBinding, subject.Str("name")})
			}
		}
		return bound
	}
	return nil
}

// Needs lists the resources that an object's pods use, or that a secret or its store uses.
func Needs(o *Object) []Need {
	switch o.Kind {
	case "SecretStore", "ClusterSecretStore":
		return references(o.Node.Get("spec"), tree.Path{"spec"}, nil)
	case "ExternalSecret":
		at := tree.Path{"spec", "secretStoreRef"}
		if store := o.Node.Get(at...); store.Has("name") && store.Str("kind") != "ClusterSecretStore" {
			return []Need{{Resource: Resource{"SecretStore", store.Str("name")}, Path: at.To("name")}}
		}
	}
	at := PodSpecPath(o)
	if at == nil || !o.Node.Has(at...) {
		return nil
	}
	pod := o.Node.Get(at...)
	needs := references(pod, slices.Grow(at, 8), nil) // with room for the fields on the way down
	add := func(kind, name string, field ...string) {
		if name != "" {
			needs = append(needs, Need{Resource: Resource{kind, name}, Path: at.To(field...)})
		}
	}
	account := cmp.Or(pod.Str("serviceAccountName"), pod.Str("serviceAccount"))
	if o.RunsServers() {
		account = cmp.Or(account, agones.SDKAccount)
	}
	add("ServiceAccount", account, "serviceAccountName")
	if o.RunsServers() {
		add(SDKBinding, account, "serviceAccountName")
	}
	add("PriorityClass", pod.Str("priorityClassName"), "priorityClassName")
	add("RuntimeClass", pod.Str("runtimeClassName"), "runtimeClassName")
	for _, secret := range pod.Get("imagePullSecrets").Children() {
		add("Secret", secret.Str("name"), "imagePullSecrets", secret.Key, "name")
	}
	return needs
}

// references appends to found each struct below n that names a resource, such as a secretKeyRef.
func references(n *tree.Node, at tree.Path, found []Need) []Need {
	for _, kid := range n.Children() {
		if len(kid.Kids) == 0 {
			continue
		}
		var name *tree.Node
		kind := referencedKind(kid.Key)
		if kind != "" {
			name = cmp.Or(kid.Get("name"), kid.Get("secretName"), kid.Get("claimName"))
		}
		if name != nil {
			need := Need{Resource: Resource{kind, name.Text}, Path: at.To(kid.Key, name.Key)}
			need.Optional = kid.Str("optional") == "true"
			for _, item := range append([]*tree.Node{kid}, kid.Get("items").Children()...) {
				if item.Has("key") {
					need.Keys = append(need.Keys, item.Str("key"))
				}
			}
			found = append(found, need)
		} else {
			found = references(kid, append(at, kid.Key), found) // A path that is kept is copied above.
		}
	}
	return found
}

func referencedKind(field string) string {
	switch field {
	case "secret", "secretRef", "secretKeyRef":
		return "Secret"
	case "configMap", "configMapRef", "configMapKeyRef":
		return "ConfigMap"
	case "serviceAccountRef":
		return "ServiceAccount"
	case "persistentVolumeClaim":
		return "PersistentVolumeClaim"
	}
	if strings.HasSuffix(field, "SecretRef") {
		return "Secret"
	}
	return ""
}

// PodSpecPath leads to the object's pod spec. It is nil for a kind that makes no pods.
func PodSpecPath(o *Object) tree.Path {
	switch {
	case o.RunsServers() && o.Kind != "GameServer":
		return tree.Path{"spec", "template", "spec", "template", "spec"}
	case o.Kind == "CronJob":
		return tree.Path{"spec", "jobTemplate", "spec", "template", "spec"}
	case o.Kind == "Pod":
		return tree.Path{"spec"}
	}
	switch o.Kind {
	case "GameServer", "Deployment", "Rollout", "StatefulSet", "DaemonSet", "ReplicaSet", "Job":
		return tree.Path{"spec", "template", "spec"}
	}
	return nil
}

// RunsServers reports whether the object is one of Agones's Fleets, GameServerSets or GameServers.
func (o *Object) RunsServers() bool {
	return (o.Kind == "Fleet" || o.Kind == "GameServerSet" || o.Kind == "GameServer") &&
		o.GroupKind().Group == agones.Group
}

// Dependencies returns the objects that the chosen ones cannot work without: those that provide what they need,
// the bindings of their accounts, and the roles that those bindings grant. All objects are of one namespace.
func Dependencies(objects []*Object, chosen func(*Object) bool) map[*Object]bool {
	needed := map[Resource]bool{}
	for _, o := range objects {
		if chosen(o) {
			for _, need := range Needs(o) {
				needed[need.Resource] = true
			}
		}
	}
	found := map[*Object]bool{}
	for _, o := range objects {
		if o.Kind != "RoleBinding" && o.Kind != "ClusterRoleBinding" {
			continue
		}
		for _, subject := range o.Node.Get("subjects").Children() {
			if subject.Str("kind") == "ServiceAccount" && needed[Resource{"ServiceAccount", subject.Str("name")}] {
				found[o] = true
				needed[Resource{o.Node.Str("roleRef", "kind"), o.Node.Str("roleRef", "name")}] = true
			}
		}
	}
	for _, o := range objects {
		for _, resource := range append(Provides(o), Resource{o.Kind, o.Name}) {
			if needed[resource] {
				found[o] = true
			}
		}
	}
	return found
}
