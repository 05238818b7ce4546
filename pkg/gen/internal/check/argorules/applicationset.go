package argorules

import (
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/appset"
	"fleetgen/pkg/gen/internal/check"
)

func applicationSetRules() []check.Rule {
	return []check.Rule{
		check.Refusal("application-set",
			"An ApplicationSet's generators run, and its template renders to Applications with valid and distinct names. "+
				"A parameter that is missing from a label, an annotation or Helm values is a warning.",
			"correct the template", check.On(applicationSetRenders), check.On(applicationSetNames)),
		check.Warning("rolling-sync", "Every RollingSync step selects an Application, and every Application is in a step.",
			"match the labels in the template's metadata", check.On(rollingSyncSteps)),
	}
}

func applicationSetRenders(c *check.Run, set *argocd.ApplicationSet) {
	expansion := c.Expand(c.Self, set)
	problems := expansion.Problems
	if expansion.Err != nil {
		problems = []appset.Problem{*expansion.Err}
	}
	for _, problem := range problems {
		c.Report(*c.Rule, problem.Path).ErrorIf(!problem.Harmless).Fix(problem.Remedy).Say("%s", problem.Message)
	}
}

func applicationSetNames(c *check.Run, set *argocd.ApplicationSet) {
	apps, at := c.Expand(c.Self, set).Applications, check.Root("spec.template.metadata")
	for i := range check.Repeats(apps, func(app argocd.Application) string { return app.Name }) {
		c.At(at.To("name")).Say("two elements make an Application named %q", apps[i].Name)
	}
	for i := range apps {
		if !c.HasFormat("subdomain", apps[i].Name) {
			c.At(at.To("name")).Say("%s is not a valid name for an Application", check.Quoted(apps[i].Name))
		}
		for key, value := range apps[i].Labels {
			if !c.HasFormat("qualified", key) || !c.HasFormat("labelvalue", value) {
				c.At(at.To("labels").Key(key)).Say("%s: %s is not a valid label", key, check.Quoted(value))
			}
		}
	}
}

func rollingSyncSteps(c *check.Run, set *argocd.ApplicationSet) {
	strategy, at := set.Spec.Strategy, check.Root("spec.strategy")
	if strategy == nil || strategy.Type != "RollingSync" && strategy.RollingSync == nil {
		return
	}
	if strategy.Type != "RollingSync" || strategy.RollingSync == nil || len(strategy.RollingSync.Steps) == 0 {
		c.At(at).Fix("set type: RollingSync, and list the steps under rollingSync").
			Say("Argo CD syncs in steps only with both the type RollingSync and some steps")
		return
	}
	expansion := c.Expand(c.Self, set)
	var labels []map[string]string
	for _, app := range expansion.Applications {
		labels = append(labels, app.Labels)
	}
	if expansion.Partial {
		if set.Spec.TemplatePatch != nil || check.OverridesTemplate(c.Self.Node) {
			return // these may add any label
		}
		labels = append(labels, expansion.ExampleLabels...)
	}
	steps, stepsAt, before := strategy.RollingSync.Steps, at.To("rollingSync.steps"), len(c.Findings)
	for i, step := range steps {
		for j, test := range step.MatchExpressions {
			if operators := []string{"In", "NotIn"}; !slices.Contains(operators, test.Operator) {
				c.At(stepsAt.Item(i).To("matchExpressions").Item(j).To("operator")).Fix(diag.Suggest(test.Operator, operators)).
					Say("a step knows only the operators In and NotIn")
				return
			}
		}
		if len(labels) > 0 && !slices.ContainsFunc(labels, func(l map[string]string) bool { return maySelect(step, l) }) {
			c.At(stepsAt.Item(i)).Say("this step selects no Application, and one that is in no step never syncs by itself")
		}
	}
	for _, app := range expansion.Applications {
		inStep := func(step argocd.ApplicationSetRolloutStep) bool { return maySelect(step, app.Labels) }
		if len(c.Findings) == before && !slices.ContainsFunc(steps, inStep) {
			c.At(stepsAt).Fix("add a step for it").Say("no step selects %q, so it never syncs by itself", app.Name)
		}
	}
}

// maySelect applies a step to an Application's labels. A key or a value that is still a template may be anything.
func maySelect(step argocd.ApplicationSetRolloutStep, labels map[string]string) bool {
	return !slices.ContainsFunc(step.MatchExpressions, func(test argocd.ApplicationMatchExpression) bool {
		value, labelled := labels[test.Key]
		if check.Placeholder(value) || !labelled && slices.ContainsFunc(check.SortedKeys(labels), check.Placeholder) {
			return false
		}
		return (labelled && slices.Contains(test.Values, value)) != (test.Operator == "In")
	})
}
