package check

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/appset"
	"fleetgen/pkg/gen/internal/tree"
)

func applicationSetRules() []rule {
	return []rule{
		refusal("application-set",
			"An ApplicationSet's generators run, and its template renders to Applications with valid and distinct names. "+
				"A parameter that is missing from a label, an annotation or Helm values is a warning.",
			"correct the template", on(applicationSetRenders), on(applicationSetNames)),
		warning("rolling-sync", "Every RollingSync step selects an Application, and every Application is in a step.",
			"match the labels in the template's metadata", on(rollingSyncSteps)),
	}
}

func (c *check) expand(o *object, set *argocd.ApplicationSet) *appset.Expansion {
	switch {
	case o.expansion != nil:
	case o.Typed != nil: // generate checks each Application that it rendered the set from
		o.expansion = &appset.Expansion{}
	case c.options.Expansions[o.Object] != nil:
		o.expansion = c.options.Expansions[o.Object]
	default:
		o.expansion = appset.Inspect(set, nil)
	}
	return o.expansion
}

// overridesTemplate reports whether any generator of an ApplicationSet has a template of its own.
func overridesTemplate(set *tree.Node) bool {
	return slices.ContainsFunc(set.Get("spec", "generators").Children(), func(generator *tree.Node) bool {
		return slices.ContainsFunc(generator.Kids, func(kind *tree.Node) bool { return kind.Has("template") })
	})
}

func applicationSetRenders(c *check, set *argocd.ApplicationSet) {
	expansion := c.expand(c.self, set)
	problems := expansion.Problems
	if expansion.Err != nil {
		problems = []appset.Problem{*expansion.Err}
	}
	for _, problem := range problems {
		c.report(*c.rule, problem.Path).errorIf(!problem.Harmless).fix(problem.Remedy).say("%s", problem.Message)
	}
}

func applicationSetNames(c *check, set *argocd.ApplicationSet) {
	apps, at := c.expand(c.self, set).Applications, root("spec.template.metadata")
	for i := range repeats(apps, func(app argocd.Application) string { return app.Name }) {
		c.at(at.to("name")).say("two elements make an Application named %q", apps[i].Name)
	}
	for i := range apps {
		if !c.hasFormat("subdomain", apps[i].Name) {
			c.at(at.to("name")).say("%s is not a valid name for an Application", quoted(apps[i].Name))
		}
		for key, value := range apps[i].Labels {
			if !c.hasFormat("qualified", key) || !c.hasFormat("labelvalue", value) {
				c.at(at.to("labels").key(key)).say("%s: %s is not a valid label", key, quoted(value))
			}
		}
	}
}

func rollingSyncSteps(c *check, set *argocd.ApplicationSet) {
	strategy, at := set.Spec.Strategy, root("spec.strategy")
	if strategy == nil || strategy.Type != "RollingSync" && strategy.RollingSync == nil {
		return
	}
	if strategy.Type != "RollingSync" || strategy.RollingSync == nil || len(strategy.RollingSync.Steps) == 0 {
		c.at(at).fix("set type: RollingSync, and list the steps under rollingSync").
			say("Argo CD syncs in steps only with both the type RollingSync and some steps")
		return
	}
	expansion := c.expand(c.self, set)
	var labels []map[string]string
	for _, app := range expansion.Applications {
		labels = append(labels, app.Labels)
	}
	if expansion.Partial {
		if set.Spec.TemplatePatch != nil || overridesTemplate(c.self.Node) {
			return // these may add any label
		}
		labels = append(labels, expansion.ExampleLabels...)
	}
	steps, stepsAt, before := strategy.RollingSync.Steps, at.to("rollingSync.steps"), len(c.findings)
	for i, step := range steps {
		for j, test := range step.MatchExpressions {
			if operators := []string{"In", "NotIn"}; !slices.Contains(operators, test.Operator) {
				c.at(stepsAt.item(i).to("matchExpressions").item(j).to("operator")).fix(diag.Suggest(test.Operator, operators)).
					say("a step knows only the operators In and NotIn")
				return
			}
		}
		if len(labels) > 0 && !slices.ContainsFunc(labels, func(l map[string]string) bool { return maySelect(step, l) }) {
			c.at(stepsAt.item(i)).say("this step selects no Application, and one that is in no step never syncs by itself")
		}
	}
	for _, app := range expansion.Applications {
		inStep := func(step argocd.ApplicationSetRolloutStep) bool { return maySelect(step, app.Labels) }
		if len(c.findings) == before && !slices.ContainsFunc(steps, inStep) {
			c.at(stepsAt).fix("add a step for it").say("no step selects %q, so it never syncs by itself", app.Name)
		}
	}
}

// maySelect applies a step to an Application's labels. A key or a value that is still a template may be anything.
func maySelect(step argocd.ApplicationSetRolloutStep, labels map[string]string) bool {
	return !slices.ContainsFunc(step.MatchExpressions, func(test argocd.ApplicationMatchExpression) bool {
		value, labelled := labels[test.Key]
		if placeholder(value) || !labelled && slices.ContainsFunc(sortedKeys(labels), placeholder) {
			return false
		}
		return (labelled && slices.Contains(test.Values, value)) != (test.Operator == "In")
	})
}
