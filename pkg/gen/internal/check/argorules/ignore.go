package argorules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/kubeschema"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

func ignoreRules() []check.Rule {
	return []check.Rule{
		check.Refusal("ignore-expression",
			"Every jq expression in an ignore rule compiles. With one that does not, Argo CD cannot compare the "+
				"Application at all.",
			`write a jq path, such as .metadata.annotations["example.com/key"]`, onIgnore(ignoreCompiles)),
		check.Warning("ignore-matches-nothing",
			"Every ignore rule names a real group, kind and field. Argo CD says nothing about one that does not.",
			"correct it, or remove the rule", onIgnore(ignoreTarget)),
		check.Warning("ignore-not-respected",
			"An Application that ignores replicas also has RespectIgnoreDifferences=true. Otherwise each sync still "+
				"resets the count.",
			"add "+argocd.RespectIgnoreDifferences+" to syncOptions, or remove replicas from git", onIgnore(ignoreRespected)),
		check.Policy("ignore-freezes-list",
			"No respected ignore rule points inside a list of a custom resource, since Argo CD then never updates that list.",
			"ignore a field outside the list, or remove the rule", onIgnore(ignoreInsideList)),
		check.Warning("replicas-beside-autoscaler",
			"No autoscaled workload has replicas, unless an ignore rule is respected for it. "+
				"Each sync would reset the count.",
			"remove replicas; if it has been applied, that first empties the workload, so ignore /spec/replicas with "+
				"RespectIgnoreDifferences=true instead",
			replicasBesideAutoscaler),
	}
}

// ignore is one entry of an Application's ignoreDifferences.
type ignore struct {
	*argocd.ResourceIgnoreDifferences
	app   check.AppSpec
	index int
}

func (i ignore) at(name string) *check.Field {
	return i.app.At.To("ignoreDifferences").Item(i.index).To(name)
}

func onIgnore(f func(*check.Run, ignore)) func(*check.Run) {
	return onApplication(func(c *check.Run, app check.AppSpec) {
		for i := range app.IgnoreDifferences {
			f(c, ignore{&app.IgnoreDifferences[i], app, i})
		}
	})
}

// shapeOf returns what is known of a kind's fields, and the groups that have a kind of that name.
func shapeOf(c *check.Run, group, kind string) (shape *kubeschema.Schema, groups []string) {
	latest := ""
	for name, t := range c.Kinds() {
		if name.Kind != kind {
			continue
		}
		its := (&manifest.Object{APIVersion: name.APIVersion}).GroupKind().Group
		groups = append(groups, its)
		if its == group && name.APIVersion > latest {
			latest, shape = name.APIVersion, c.Schemas.Of(t)
		}
	}
	slices.Sort(groups)
	return shape, groups
}

func splitPointer(pointer string) tree.Path {
	path := strings.Split(pointer, "/")[1:]
	for i, key := range path {
		path[i] = strings.ReplaceAll(strings.ReplaceAll(key, "~1", "/"), "~0", "~")
	}
	return path
}

func ignoreTarget(c *check.Run, rule ignore) {
	shape, groups := shapeOf(c, rule.Group, rule.Kind)
	near := func(group string) bool {
		return rule.Group == "" || strings.HasPrefix(rule.Group, group+"/") || diag.Closest(rule.Group, []string{group}) != ""
	}
	if shape == nil && slices.ContainsFunc(groups, near) {
		c.At(rule.at("group")).Fix("use group "+check.Quoted(groups[0])).
			Say("there is no %s in group %q, so the rule matches nothing", rule.Kind, rule.Group)
	}
	if strings.Contains(rule.Name, "*") {
		c.At(rule.at("name")).Fix("list each name, or leave the name out").
			Say("a rule's name is not a pattern, so %q matches nothing", rule.Name)
	}
	for i, pointer := range rule.JSONPointers {
		if problem, remedy := pointerProblem(shape, pointer); problem != "" && !check.Placeholder(pointer) {
			c.At(rule.at("jsonPointers").Item(i)).Fix(remedy).Say("the pointer %q matches nothing: %s", pointer, problem)
		}
	}
}

func pointerProblem(shape *kubeschema.Schema, pointer string) (problem, remedy string) {
	slashed := "write it as /" + strings.TrimLeft(strings.ReplaceAll(pointer, ".", "/"), "/")
	if !strings.HasPrefix(pointer, "/") {
		return "it does not start with /", slashed
	}
	path := splitPointer(pointer)
	if strings.Contains(path[0], ".") {
		return "its parts are separated by /, not by dots", slashed
	}
	for i, key := range path {
		_, p := shape.At(path[:i])
		switch {
		case p == nil:
			return "", ""
		case p.List && !check.Parses(strconv.Atoi)(key):
			return "a list takes an index, not " + check.Quoted(key), "use an index, or jqPathExpressions"
		case p.Fields != nil && p.Fields[key] == nil && strings.Contains(key, "."):
			return "its parts are separated by /, not by dots", slashed
		case p.Fields != nil && p.Fields[key] == nil:
			return "there is no field " + check.Quoted(key), diag.Suggest(key, check.SortedKeys(p.Fields))
		}
	}
	return "", ""
}

// ignoreCompiles wraps each expression in del(), which is how Argo CD uses it.
func ignoreCompiles(c *check.Run, rule ignore) {
	for i, expression := range rule.JQPathExpressions {
		query, err := gojq.Parse("del(" + expression + ")")
		if err == nil {
			_, err = gojq.Compile(query)
		}
		if err != nil && !check.Placeholder(expression) {
			c.At(rule.at("jqPathExpressions").Item(i)).Say("%q is not a jq expression: %v", expression, err)
		}
	}
}

func ignoresReplicas(rule *argocd.ResourceIgnoreDifferences) bool {
	return slices.Contains(rule.JSONPointers, "/spec/replicas") ||
		slices.ContainsFunc(rule.JQPathExpressions, func(expression string) bool {
			return strings.HasSuffix(strings.TrimSpace(expression), ".spec.replicas")
		})
}

func ignoreRespected(c *check.Run, rule ignore) {
	if ignoresReplicas(rule.ResourceIgnoreDifferences) && !rule.app.HasSyncOption(argocd.RespectIgnoreDifferences) {
		c.At(rule.app.At.To("ignoreDifferences").Item(rule.index)).
			Say("the rule hides replicas from the diff, but a sync still resets it")
	}
}

// replicasLeftAlone reports whether a sync keeps the present workload's live count.
func replicasLeftAlone(c *check.Run) bool {
	o := c.Self
	covers := func(rule argocd.ResourceIgnoreDifferences) bool {
		return (rule.Name == "" || rule.Name == o.Name) && (rule.Namespace == "" || rule.Namespace == o.CreatedIn) &&
			argocd.Match(rule.Kind, o.Kind) && argocd.Match(rule.Group, o.GroupKind().Group) &&
			(ignoresReplicas(&rule) || len(rule.ManagedFieldsManagers) > 0)
	}
	return slices.ContainsFunc(c.AppSpecs(), func(app check.AppSpec) bool {
		return app.HasSyncOption(argocd.RespectIgnoreDifferences) && slices.ContainsFunc(app.IgnoreDifferences, covers)
	})
}

func ignoreInsideList(c *check.Run, rule ignore) {
	// Built-in kinds are patched by list key, and are safe.
	custom := strings.Contains(rule.Group, ".") && !strings.HasSuffix(rule.Group, ".k8s.io")
	if !custom || !rule.app.HasSyncOption(argocd.RespectIgnoreDifferences) {
		return
	}
	const message = "%q points inside a list, so with RespectIgnoreDifferences no change to that list, such as a " +
		"new image, is ever applied"
	shape, _ := shapeOf(c, rule.Group, rule.Kind)
	for i, pointer := range rule.JSONPointers {
		if problem, _ := pointerProblem(shape, pointer); problem == "" && strings.HasPrefix(pointer, "/spec/") &&
			slices.ContainsFunc(splitPointer(pointer), check.Parses(strconv.Atoi)) {
			c.At(rule.at("jsonPointers").Item(i)).Say(message, pointer)
		}
	}
	for i, expression := range rule.JQPathExpressions {
		if strings.Contains(expression, ".spec.") && indexesList(expression) {
			c.At(rule.at("jqPathExpressions").Item(i)).Say(message, expression)
		}
	}
}

// indexesList reports whether a jq path has [] or [N], as opposed to ["key"].
func indexesList(expression string) bool {
	return slices.ContainsFunc(strings.Split(expression, "[")[1:], func(after string) bool {
		return !strings.HasPrefix(after, `"`)
	})
}

func replicasBesideAutoscaler(c *check.Run) {
	o := c.Self
	if o.Scalable() && check.Has(o.Node, "spec", "replicas") && c.AutoscalerOf(o.Identity()) != nil &&
		!replicasLeftAlone(c) {
		c.At(check.Root("spec.replicas")).
			Say("replicas is set beside an autoscaler, so each sync resets the count to %s", o.Node.Str("spec", "replicas"))
	}
}
