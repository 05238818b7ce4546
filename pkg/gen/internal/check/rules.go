package check

import (
	"slices"

	"fleetgen/pkg/gen/diag"
)

// Rule is one row of the table. Its function is called for every object that is well formed.
type Rule struct {
	diag.Rule
	check func(*Run)
}

// OwnRules lists what the engine itself reports, about an object's shape and about the cluster.
func OwnRules() []diag.Rule {
	return []diag.Rule{
		unknownKind, unknownField, duplicateKey, wrongType, missingField, invalidValue, kubernetesTooOld, invalidCRD,
		unsupportedVersion, invalidPlatform,
	}
}

// RuleNamed returns a rule of any book, for a finding that belongs under that rule.
func (c *Run) RuleNamed(id string) diag.Rule {
	return c.rules[slices.IndexFunc(c.rules, func(r Rule) bool { return r.ID == id })].Rule
}

// Refusal is a rule about what a cluster refuses or cannot run. Its findings are errors.
func Refusal(id, purpose, remedy string, checks ...func(*Run)) Rule {
	return row(diag.Rule{ID: id, Severity: diag.Error, Purpose: purpose, Remedy: remedy}, checks)
}

// Policy is a rule whose findings are errors that a project may waive.
func Policy(id, purpose, remedy string, checks ...func(*Run)) Rule {
	return row(diag.Rule{ID: id, Severity: diag.Error, Policy: true, Purpose: purpose, Remedy: remedy}, checks)
}

// Warning is a rule about what is probably a mistake.
func Warning(id, purpose, remedy string, checks ...func(*Run)) Rule {
	return row(diag.Rule{ID: id, Severity: diag.Warning, Purpose: purpose, Remedy: remedy}, checks)
}

func row(about diag.Rule, checks []func(*Run)) Rule {
	if len(checks) == 1 {
		return Rule{about, checks[0]}
	}
	return Rule{about, func(c *Run) {
		for _, f := range checks {
			f(c)
		}
	}}
}

// On runs f for objects of one Go type.
func On[T any](f func(*Run, *T)) func(*Run) {
	return func(c *Run) {
		if value, ok := c.Self.Value.(*T); ok {
			f(c, value)
		}
	}
}

// OnPod runs f for objects that make pods.
func OnPod(f func(*Run, *Pod)) func(*Run) {
	return func(c *Run) {
		if c.Self.Pod != nil && !c.Self.Pod.Local {
			f(c, c.Self.Pod)
		}
	}
}

// OnContainer runs f for each container and init container.
func OnContainer(f func(*Run, *Pod, Container)) func(*Run) {
	return OnPod(func(c *Run, p *Pod) {
		for _, one := range p.Containers {
			f(c, p, one)
		}
	})
}

// OnServer runs f for objects that make game servers.
func OnServer(f func(*Run, *Server)) func(*Run) {
	return OnPod(func(c *Run, p *Pod) {
		if p.Server != nil {
			f(c, p.Server)
		}
	})
}
