package check

import (
	"cmp"
	"slices"
	"strings"

	yaml "go.yaml.in/yaml/v3"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
)

func syncRules() []rule {
	return []rule{
		refusal("destructive-sync",
			"Argo CD does not replace, force or treat as a hook a Fleet, or anything that its servers depend on.",
			"remove it; for an object that is too large to apply, use "+argocd.ServerSideApply,
			onEachNamespace(destructiveAnnotations)),
		refusal(diag.SyncOrder,
			"No pod or hook syncs before a secret, ConfigMap or account that it needs. The first sync would wait forever.",
			"move it to a later wave, or what it needs to an earlier one", onEachNamespace(syncOrder)),
		refusal("kustomize-annotation", "Kustomize can build every annotation of a generated object, and keeps the object.",
			"remove the annotation", kustomizeAnnotations),
	}
}

// onEachNamespace runs f once for each namespace of the Set, with its objects and the cluster-scoped ones.
// They include skipped kinds, so f must read them as trees. To report on one, f passes it to use.
func onEachNamespace(f func(c *check, objects []*manifest.Object, use func(*manifest.Object))) func(*check) {
	return func(c *check) {
		all := c.index.objects
		if first := slices.IndexFunc(all, func(o object) bool { return o.wellFormed }); c.self != &all[first] {
			return
		}
		self := c.self
		defer func() { c.self = self }()
		byNamespace, checked := map[string][]*manifest.Object{}, map[*manifest.Object]*object{}
		for i := range all {
			byNamespace[all[i].namespace] = append(byNamespace[all[i].namespace], all[i].Object)
			checked[all[i].Object] = &all[i]
		}
		for _, namespace := range sortedKeys(byNamespace) {
			if namespace != "" {
				f(c, slices.Concat(byNamespace[namespace], byNamespace[""]), func(o *manifest.Object) { c.self = checked[o] })
			}
		}
	}
}

func annotation(key string) *field { return root("metadata.annotations").key(key) }

// syncsWith reports whether the present object, or the Application that syncs it, has a sync option.
func (c *check) syncsWith(option string) bool {
	return argocd.HasOption(c.self.Annotation(argocd.SyncOptionsAnnotation), option) ||
		c.set.Application != nil && c.set.Application.Spec.HasSyncOption(option)
}

// destructiveOption returns the option with which a sync overwrites or recreates an object, or "".
func destructiveOption(options []string) string {
	for _, option := range options {
		if option == argocd.Replace || option == "Force=true" {
			return option
		}
	}
	return ""
}

func destructiveAnnotations(c *check, objects []*manifest.Object, use func(*manifest.Object)) {
	// A lone GameServer that is a hook is a test server, unless a project lists it under objects.
	holdsMatches := func(o *manifest.Object) bool {
		return o.RunsServers() && (o.Kind != "GameServer" || !isHook(o) || c.set.Generated && o.Typed == nil)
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
		if option := destructiveOption(argocd.Options(o.Annotation(argocd.SyncOptionsAnnotation))); option != "" {
			c.at(annotation(argocd.SyncOptionsAnnotation)).errorIf(c.set.Generated).
				say("with %s a sync overwrites or recreates the %s: %s", option, o.Kind, harm)
		}
		if key := hookAnnotation(o); key != "" {
			c.at(annotation(key)).errorIf(c.set.Generated).fix("remove the annotation; to order a sync, use waves").
				say("Argo CD deletes a hook before each sync, or skips it, and this %s is one: %s", o.Kind, harm)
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

func kustomizeAnnotations(c *check) {
	if !c.set.Generated {
		return
	}
	for _, n := range c.self.Node.Get("metadata", "annotations").Children() {
		switch key := n.Key; {
		case key == "config.kubernetes.io/local-config" && n.Text != "false":
			c.at(annotation(key)).say("Kustomize leaves an object with this annotation out, so Argo CD would never get it")
		case strings.HasPrefix(key, "internal.config.kubernetes.io/"):
			c.at(annotation(key)).say("Kustomize keeps its own state in annotations with this prefix")
		case (&yaml.Node{Kind: yaml.ScalarNode, Value: key}).ShortTag() != "!!str":
			c.at(annotation(key)).fix("give the key a prefix, such as example.com/").
				say("Kustomize does not read the key %q as text, and fails", key)
		case strings.HasPrefix(n.Text, "\t") && strings.Contains(n.Text, "\n"):
			c.at(annotation(key)).fix("remove the tab").
				say("Kustomize fails on an annotation of several lines that starts with a tab")
		}
	}
}
