package gen

import (
	"errors"
	"slices"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/configs"
	"fleetgen/pkg/gen/internal/input/load"
	"fleetgen/pkg/gen/internal/input/policy"
	"fleetgen/pkg/gen/internal/input/resolve"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/model"
)

// Load evaluates the input and merges its layers. It renders and validates
// nothing; Build does. The model is nil, or lacks what was at fault, if the findings have errors.
func (p *Project) Load() (*model.Project, diag.Findings, error) {
	m, findings, err := p.load()
	return m, Verdict(m, findings, nil), err
}

// load leaves the findings neither waived nor folded.
func (p *Project) load() (*model.Project, diag.Findings, error) {
	sources, err := p.Sources()
	if limit, ok := errors.AsType[*diag.LimitError](err); ok {
		return nil, diag.Findings{limit.Finding()}, nil
	} else if err != nil {
		return nil, nil, err
	}
	var input load.Package
	var findings diag.Findings
	if limit := p.Limits.watch(func() {
		input, findings = load.Evaluate(load.Input{Root: p.Root, Files: sources, MaxDepth: p.Limits.Depth})
	}); limit != nil {
		return nil, diag.Findings{limit.Finding()}, nil
	}
	if input.Tree == nil {
		return nil, findings, nil
	}
	store, damage, err := revision.Open(p.Root, p.edits, input.Tree)
	if store == nil {
		return nil, append(findings, damage...), err
	}
	m, resolving, err := p.Resolve(&model.Project{Input: input.Tree, Policies: input.Policies}, store, nil)
	return m, append(findings, resolving...), err
}

// checkPolicies holds the merged workloads to the studio's own policies.
func (p *Project) checkPolicies(m *model.Project) diag.Findings {
	if m.Policies == nil {
		return nil
	}
	var findings diag.Findings
	if limit := p.Limits.watch(func() { findings = m.Policies.Check(m) }); limit != nil {
		return diag.Findings{limit.Finding()}
	}
	return findings
}

// Resolve merges a model's input again, with each region on the revision that the store gives it. Unless only
// is nil, the model has only the regions that it names. The findings are neither waived nor folded.
func (p *Project) Resolve(
	from *model.Project, store *revision.Store, only []string,
) (*model.Project, diag.Findings, error) {
	m, merging := resolve.OnRevisions(from.Input, store, only)
	m.Policies = from.Policies
	reading, err := configs.Load(p.Root, m)
	if err != nil {
		return nil, nil, err
	}
	return m, slices.Concat(merging, reading, policy.Check(m)), nil
}

// LoadValid is Load for commands that need a sound project. It returns the model and no findings if the input has
// no errors, since generate is what reports warnings. Otherwise it returns only the findings.
func (p *Project) LoadValid() (*model.Project, diag.Findings, error) {
	m, findings, err := p.Load()
	if err != nil || findings.HasErrors() {
		return nil, findings, err
	}
	return m, nil, nil
}
