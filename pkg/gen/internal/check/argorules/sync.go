package argorules

import (
	"cmp"
	"slices"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

func syncRules() []check.Rule {
	return []check.Rule{
		check.Refusal("destructive-sync",
			"Argo CD does not replace, force or treat as a hook a Fleet, or anything that its servers depend on.",
			"remove it; for an object that is too large to apply, use "+argocd.ServerSideApply,
			onEachNamespace(destructiveAnnotations)),
		check.Refusal("sync-order",
			"No pod or hook syncs before a secret, ConfigMap or account that it needs. The first sync would wait forever.",
			"move it to a later wave, or what it needs to an earlier one", onEachNamespace(syncOrder)),
		check.Refusal("kustomize-annotation",
			"Kustomize can build every annotation of a generated object, and keeps the object.",
			"remove the annotation", kustomizeAnnotations),
	}
}

// onEachNamespace runs f once for each namespace of the Set, with its objects and the cluster-scoped ones.
// The objects include skipped kinds, so f must read each as a tree. Before f reports on an object, f calls use with it.
func onEachNamespace(f func(c *check.Run, objects []*manifest.Object, use func(*manifest.Object))) func(*check.Run) {
	return func(c *check.Run) {
		if c.Self != c.FirstWellFormed() {
			return
		}
		self := c.Self
		defer func() { c.Self = self }()
		byNamespace, checked := map[string][]*manifest.Object{}, map[*manifest.Object]*check.Object{}
		for o := range c.Objects() {
			byNamespace[o.CreatedIn], checked[o.Object] = append(byNamespace[o.CreatedIn], o.Object), o
		}
		for _, namespace := range check.SortedKeys(byNamespace) {
			if namespace != "" {
				f(c, slices.Concat(byNamespace[namespace], byNamespace[""]), func(o *manifest.Object) { c.Self = checked[o] })
			}
		}
	}
}

func annotation(key string) *check.Field { return check.Root("metadata.annotations").Key(key) }

func destructiveAnnotations(c *check.Run, objects []*manifest.Object, use func(*manifest.Object)) {
	// A lone GameServer that is a hook is a test server, unless a project lists it under objects.
	holdsMatches := func(o *manifest.Object) bool {
		return o.RunsServers() && (o.Kind != "GameServer" || !isHook(o) || c.Set.Generated && o.Typed == nil)
	}
	if !slices.ContainsFunc(objects, holdsMatches) {
		return
	}
	dependencies := manifest.Dependencies(objects, holdsMatches)
	for _, o := range objects {
		harm := "running servers depend on it"
		switch {
		case holdsMatches(o), o.Kind == "Namespace":
			harm = "that removes servers, and can end their matches"
		case !dependencies[o] && o.Kind != "FleetAutoscaler" && o.Name != agones.EvictionBudget:
			continue
		}
		use(o)
		for _, option := range argocd.Options(o.Annotation(argocd.SyncOptionsAnnotation)) {
			if option == argocd.Replace || option == "Force=true" {
				c.At(annotation(argocd.SyncOptionsAnnotation)).ErrorIf(c.Set.Generated).
					Say("with %s a sync overwrites or recreates the %s: %s", option, o.Kind, harm)
				break
			}
		}
		if key := hookAnnotation(o); key != "" {
			c.At(annotation(key)).ErrorIf(c.Set.Generated).Fix("remove the annotation; to order a sync, use waves").
				Say("Argo CD deletes a hook before each sync, or skips it, and this %s is one: %s", o.Kind, harm)
		}
	}
}

// hookAnnotation returns the key of the annotation that makes an object a hook, or "".
func hookAnnotation(o *manifest.Object) string {
	switch {
	case o.Annotation(argocd.HookAnnotation) != "":
		return argocd.HookAnnotation
	case cmp.Or(o.Annotation(helmHookAnnotation), "crd-install") != "crd-install":
		return helmHookAnnotation
	}
	return ""
}

func isHook(o *manifest.Object) bool { return hookAnnotation(o) != "" }

func kustomizeAnnotations(c *check.Run) {
	if !c.Set.Generated {
		return
	}
	for _, n := range c.Self.Node.Get("metadata", "annotations").Children() {
		switch key := n.Key; {
		case key == "config.kubernetes.io/local-config" && n.Text != "false":
			c.At(annotation(key)).Say("Kustomize leaves an object with this annotation out, so Argo CD would never get it")
		case strings.HasPrefix(key, "internal.config.kubernetes.io/"):
			c.At(annotation(key)).Say("Kustomize keeps its own state in annotations with this prefix")
		case (&yaml.Node{Kind: yaml.ScalarNode, Value: key}).ShortTag() != "!!str":
			c.At(annotation(key)).Fix("give the key a prefix, such as example.com/").
				Say("Kustomize does not read the key %q as text, and fails", key)
		case strings.HasPrefix(n.Text, "\t") && strings.Contains(n.Text, "\n"):
			c.At(annotation(key)).Fix("remove the tab").
				Say("Kustomize fails on an annotation of several lines that starts with a tab")
		}
	}
}
