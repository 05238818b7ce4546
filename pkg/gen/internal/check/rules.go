package check

import (
	"slices"

	"fleetgen/pkg/gen/diag"
)

// rule is one row of the table. Its function is called for every object that is well formed.
type rule struct {
	diag.Rule
	check func(*check)
}

// table lists the topics in the order that they run. Each topic keeps its rules in a file of its own.
// An error hides later findings about the same field.
func table() []rule {
	return slices.Concat(
		objectRules(),
		secretRules(),
		serverRules(),
		portRules(),
		fleetRules(),
		autoscalerRules(),
		podRules(),
		imageRules(),
		workloadRules(),
		rolloutRules(),
		serviceRules(),
		referenceRules(),
		accountRules(),
		podSecurityRules(),
		quotaRules(),
		networkPolicyRules(),
		scalingRules(),
		growthRules(),
		nodeRules(),
		jobRules(),
		extensionRules(),
		applicationSetRules(),
		applicationRules(),
		projectRules(),
		ignoreRules(),
		syncRules(),
		syncedRules(),
	)
}

// Rules lists every rule, for the reference and for waivers.
func Rules() []diag.Rule {
	rules := []diag.Rule{
		unknownKind, unknownField, duplicateKey, wrongType, missingField, invalidValue, kubernetesTooOld, invalidCRD,
		unsupportedVersion, invalidPlatform,
	}
	for _, row := range table() {
		rules = append(rules, row.Rule)
	}
	return rules
}

func (c *check) ruleNamed(id string) diag.Rule {
	return c.rules[slices.IndexFunc(c.rules, func(r rule) bool { return r.ID == id })].Rule
}

// refusal is a rule about what a cluster refuses or cannot run. Its findings are errors.
func refusal(id, purpose, remedy string, checks ...func(*check)) rule {
	return row(diag.Rule{ID: id, Severity: diag.Error, Purpose: purpose, Remedy: remedy}, checks)
}

// policy is a rule whose findings are errors that a project may waive.
func policy(id, purpose, remedy string, checks ...func(*check)) rule {
	return row(diag.Rule{ID: id, Severity: diag.Error, Policy: true, Purpose: purpose, Remedy: remedy}, checks)
}

// warning is a rule about what is probably a mistake.
func warning(id, purpose, remedy string, checks ...func(*check)) rule {
	return row(diag.Rule{ID: id, Severity: diag.Warning, Purpose: purpose, Remedy: remedy}, checks)
}

func row(about diag.Rule, checks []func(*check)) rule {
	if len(checks) == 1 {
		return rule{about, checks[0]}
	}
	return rule{about, func(c *check) {
		for _, f := range checks {
			f(c)
		}
	}}
}

// on runs f for objects of one Go type.
func on[T any](f func(*check, *T)) func(*check) {
	return func(c *check) {
		if value, ok := c.self.value.(*T); ok {
			f(c, value)
		}
	}
}

// onPod runs f for objects that make pods.
func onPod(f func(*check, *pod)) func(*check) {
	return func(c *check) {
		if c.self.pod != nil && !c.self.pod.local {
			f(c, c.self.pod)
		}
	}
}

// onContainer runs f for each container and init container.
func onContainer(f func(*check, *pod, container)) func(*check) {
	return onPod(func(c *check, p *pod) {
		for _, one := range p.containers {
			f(c, p, one)
		}
	})
}

// onServer runs f for objects that make game servers.
func onServer(f func(*check, *server)) func(*check) {
	return onPod(func(c *check, p *pod) {
		if p.server != nil {
			f(c, p.server)
		}
	})
}
