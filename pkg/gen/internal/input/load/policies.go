package load

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/token"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/parallel"
	"fleetgen/pkg/gen/internal/tree"
)

// policies are the studio's own constraints, from #Policies. They apply once the layers are merged.
type policies struct {
	all []*policy
	// open ignores the closedness of definitions, so that a policy names only the fields that it cares about.
	open *cue.Context
}

type policy struct {
	name           string
	rule           diag.Rule
	environment    cue.Value
	fleet, service *constraint
}

// constraint is what one policy asks of one kind of workload.
type constraint struct {
	cue.Value
	// workload is the type of the model, which knows every field.
	workload reflect.Type
	// mentions holds every name in the constraint's source. A workload's other fields cannot change the verdict.
	mentions map[string]bool
	// verdicts remembers the breaches for each distinct input, since regions mostly repeat each other.
	verdicts sync.Map
}

// breach is a field of a workload that a policy refuses. One with a position is a mistake in the policy itself.
type breach struct {
	path            tree.Path
	message, remedy string
	pos             diag.Pos
}

// readPolicies returns nil if the package has no #Policies.
func readPolicies(pkg cue.Value, input *tree.Node) (model.Policies, diag.Findings) {
	value := pkg.LookupPath(cue.MakePath(cue.Def("Policies")))
	if !value.Exists() {
		return nil, nil
	}
	var findings diag.Findings
	report := func(v cue.Value, message, remedy string) {
		findings = append(findings, rulePolicy.At(position(v.Pos()), v.Path().String(), message).WithRemedy(remedy))
	}
	ps := &policies{open: cuecontext.New(cuecontext.CUE_DEBUG("opendef"))}
	entries, err := value.Fields(cue.Optional(true))
	if err != nil {
		report(value, "#Policies is not a struct of policies by name", "")
	}
	for err == nil && entries.Next() {
		p := &policy{name: entries.Selector().Unquoted()}
		p.rule = diag.Rule{
			ID: rulePolicy.ID + "/" + p.name, Severity: diag.Error, Policy: true,
			Remedy: "change the value, or waive the rule with a reason",
		}
		parts, err := entries.Value().Fields(cue.Optional(true))
		for err == nil && parts.Next() {
			switch part, v := parts.Selector().Unquoted(), parts.Value(); part {
			case "environment":
				p.environment = v
				findings = append(findings, checkEnvironment(v, input)...)
			case "fleet":
				p.fleet = newConstraint(v, reflect.TypeFor[model.Fleet]())
			case "service":
				p.service = newConstraint(v, reflect.TypeFor[model.Service]())
			default:
				report(v, fmt.Sprintf("unknown field %q", part), diag.Suggest(part, []string{"environment", "fleet", "service"}))
			}
		}
		if p.fleet == nil && p.service == nil && !findings.HasErrors() {
			report(entries.Value(), "the policy constrains neither fleet nor service", "")
		}
		before := len(findings)
		for _, k := range []*constraint{p.fleet, p.service} {
			if k == nil {
				continue
			}
			for _, b := range k.misspelt(k.Value) {
				path := k.Path().String() + "." + b.path.String()
				findings = append(findings, rulePolicy.At(b.pos, path, b.message).WithRemedy(b.remedy))
			}
		}
		if len(findings) > before {
			p.fleet, p.service = nil, nil
		}
		ps.all = append(ps.all, p)
	}
	return ps, findings
}

// checkEnvironment reports an environment that the project lacks. A policy from a shared package may name one on
// purpose, so it is an error only if it looks like a misspelling.
func checkEnvironment(v cue.Value, input *tree.Node) diag.Findings {
	known := input.Get("environments").Keys()
	for _, region := range input.Get("regions").Children() {
		known = append(known, region.Str("environment"))
	}
	if slices.ContainsFunc(known, func(name string) bool { return name != "" && accepts(v, name) }) {
		return nil
	}
	f := rulePolicy.At(position(v.Pos()), v.Path().String(),
		fmt.Sprintf("no environment is %v, so the policy holds nowhere", v))
	name, _ := v.String()
	if f.Remedy = diag.DidYouMean(name, known); f.Remedy == "" {
		f.Severity, f.Remedy = diag.Warning, "name one of the project's environments"
	}
	return diag.Findings{f}
}

func accepts(v cue.Value, text string) bool { return v.FillPath(cue.Path{}, text).Validate() == nil }

func newConstraint(v cue.Value, workload reflect.Type) *constraint {
	k := &constraint{Value: v, workload: workload, mentions: map[string]bool{}}
	ast.Walk(v.Syntax(cue.InlineImports(true)), nil, func(node ast.Node) {
		if label, isLabel := node.(ast.Label); isLabel {
			k.mentions[labelOf(label)] = true
		}
	})
	return k
}

// misspelt lists the fields of a constraint that no workload has.
func (k *constraint) misspelt(v cue.Value) (found []breach) {
	for _, p := range tree.Decode(outline(v, 0), reflect.New(k.workload).Interface()) {
		if p.Unknown && p.Node.Key != anyKey {
			found = append(found, breach{p.Node.Path(), p.Message, p.Remedy, p.Node.Pos})
		}
	}
	return found
}

// anyKey stands for a pattern in an outline.
const anyKey = "[string]"

// outline returns the fields that a constraint names, with null for every value.
func outline(v cue.Value, depth int) *tree.Node {
	n := &tree.Node{Pos: position(v.Pos())}
	add := func(kind tree.Kind, key string, below cue.Value) {
		// No field of a workload is this deep, but a definition may refer to itself.
		if below.Exists() && depth < 12 {
			kid := outline(below, depth+1)
			n.Kind, kid.Key = kind, key
			n.Add(kid)
		}
	}
	if v.IncompleteKind() == cue.ListKind {
		add(tree.List, "", v.LookupPath(cue.MakePath(cue.AnyIndex)))
		return n
	}
	fields, err := v.Fields(cue.Optional(true))
	for err == nil && fields.Next() {
		if fields.Selector().LabelType() == cue.StringLabel {
			add(tree.Map, fields.Selector().Unquoted(), fields.Value())
		}
	}
	if entry := v.LookupPath(cue.MakePath(cue.AnyString)); entry.IncompleteKind() == cue.StructKind {
		add(tree.Map, anyKey, entry)
	}
	return n
}

func (ps *policies) Rules() (rules []diag.Rule) {
	for _, p := range ps.all {
		rules = append(rules, p.rule)
	}
	return rules
}

// Check holds each merged fleet and service to the policies. A draining fleet starts no server, and is exempt.
func (ps *policies) Check(m *model.Project) diag.Findings {
	byRegion := make([]diag.Findings, len(m.Regions))
	parallel.Each(len(m.Regions), func(i int) {
		region, findings := m.Regions[i], diag.Findings{}
		for _, p := range ps.all {
			if p.environment.Exists() && (region.Environment == "" || !accepts(p.environment, region.Environment)) {
				continue
			}
			for _, c := range region.Clusters {
				for _, f := range c.Fleets {
					if f.State != model.Draining {
						findings = append(findings, ps.hold(p, p.fleet, &f.Workload, "Fleet", f.CanaryOf != "")...)
					}
				}
				for _, s := range c.Services {
					findings = append(findings, ps.hold(p, p.service, &s.Workload, s.Kind, false)...)
				}
			}
		}
		byRegion[i] = findings.InRegion(region.Name)
	})
	return slices.Concat(byRegion...)
}

// hold reports each breach at the line that set the value. A canary has no size of its own, and takes the rest from
// its fleet, so what a canary lacks is not reported.
func (ps *policies) hold(
	p *policy, k *constraint, w *model.Workload, kind string, canary bool,
) (findings diag.Findings) {
	if k == nil || !w.Source.Valid() {
		return nil
	}
	data := &tree.Node{Kind: tree.Map}
	for _, field := range w.Source.Kids {
		if k.mentions[field.Key] && field.Kind != tree.Null {
			data.Kids = append(data.Kids, withoutNulls(field))
		}
	}
	if k.mentions["name"] {
		data.Default(w.Name, "name")
	}
	text := data.JSON()
	for _, b := range cached(&k.verdicts, string(text),
		func() []breach { return k.judge(ps.open.CompileBytes(text), data) }) {
		n, rest := w.Source.Nearest(b.path)
		f := p.rule.At(n.Pos, n.Path().To(rest...).String(), "the policy "+p.name+" "+b.message)
		if b.pos.Line > 0 {
			f = rulePolicy.At(b.pos, b.path.String(), b.message)
		}
		if f.Object = kind + "/" + w.Name; !canary || data.Has(b.path...) {
			findings = append(findings, f.WithRemedy(b.remedy))
		}
	}
	return findings
}

// withoutNulls copies merged input without the fields that a layer has removed.
func withoutNulls(n *tree.Node) *tree.Node {
	kept := &tree.Node{Kind: n.Kind, Key: n.Key, Text: n.Text}
	for _, kid := range n.Kids {
		if kid.Kind != tree.Null || n.Kind == tree.List {
			kept.Kids = append(kept.Kids, withoutNulls(kid))
		}
	}
	return kept
}

// judge unifies a workload with the constraint.
func (k *constraint) judge(workload cue.Value, data *tree.Node) []breach {
	merged := workload.Unify(k.Value)
	// The fields under a condition show only now.
	if mistakes := k.misspelt(merged); len(mistakes) > 0 {
		return mistakes
	}
	breaches := unset(merged, data, nil)
	for _, f := range groupFailures(merged.Validate(cue.Concrete(true), cue.Final())) {
		if slices.ContainsFunc(breaches, func(b breach) bool { _, below := f.path.CutPrefix(b.path); return below }) {
			continue
		}
		reason := describe(f.errs[0])
		if f.isChoice() {
			reason = "it is none of the policy's choices"
		}
		what := cmp.Or(f.path.String(), "this workload")
		if n := data.Get(f.path...); n != nil && len(n.Kids) == 0 && !strings.Contains(reason, n.Text) {
			what += ": " + string(n.JSON())
		}
		f.positions = slices.DeleteFunc(f.positions, func(p token.Pos) bool { return p.Filename() == "" })
		breaches = append(breaches, breach{path: f.path,
			message: "refuses " + what + ": " + reason + f.otherLines(diag.Pos{})})
	}
	return breaches
}

// unset lists the fields that the constraint asks for and the workload does not set. CUE would take a concrete
// value from the constraint and find nothing wrong, but the cluster would never get that value.
func unset(merged cue.Value, data *tree.Node, path tree.Path) (found []breach) {
	if items, err := merged.List(); err == nil {
		for i := 0; items.Next() && i < len(data.Children()); i++ {
			found = append(found, unset(items.Value(), data.Kids[i], path.At(i))...)
		}
		return found
	}
	fields, err := merged.Fields(cue.Optional(true))
	for err == nil && fields.Next() {
		if fields.Selector().LabelType() != cue.StringLabel || fields.IsOptional() {
			continue
		}
		name, v := fields.Selector().Unquoted(), fields.Value()
		_, hasDefault := v.Default()
		required := fields.Selector().ConstraintType() == cue.RequiredConstraint
		if kid := data.Get(name); kid != nil || !required && v.IncompleteKind() == cue.StructKind {
			found = append(found, unset(v, kid, path.To(name))...)
		} else if required || !hasDefault {
			found = append(found, breach{
				path: path.To(name), message: fmt.Sprintf("needs %s, which no layer sets", path.To(name)),
				remedy: "set it; a policy marks a field that may be left out with ?, at each level",
			})
		}
	}
	return found
}
