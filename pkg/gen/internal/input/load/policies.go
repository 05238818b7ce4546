package load

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/token"
	"k8s.io/apimachinery/pkg/api/resource"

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
	// mentions holds every name in the constraint's source. A workload's other fields cannot change the verdict,
	// unless the constraint picks fields with a pattern, such as [=~"Labels$"].
	mentions   map[string]bool
	hasPattern bool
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
		for _, name := range []string{"policies", "Policy"} {
			if near := pkg.LookupPath(cue.MakePath(cue.Def(name))); near.Exists() {
				f := policyMistake(near, "fleetgen reads only #Policies, so nothing is held to #"+name, "")
				f.Severity = diag.Warning
				return nil, diag.Findings{f}
			}
		}
		return nil, nil
	}
	entries, err := value.Fields(cue.Optional(true))
	if err != nil {
		return nil, diag.Findings{policyMistake(value, "#Policies is not a struct of policies by name", "")}
	}
	ps := &policies{open: cuecontext.New(cuecontext.CUE_DEBUG("opendef"))}
	var findings diag.Findings
	for entries.Next() {
		p, mistakes := readPolicy(entries.Selector().Unquoted(), entries.Value(), input)
		if mistakes.HasErrors() {
			p.fleet, p.service = nil, nil // its breaches would only repeat the mistake
		}
		ps.all, findings = append(ps.all, p), append(findings, mistakes...)
	}
	return ps, findings
}

func readPolicy(name string, value cue.Value, input *tree.Node) (*policy, diag.Findings) {
	p := &policy{name: name, rule: diag.Rule{
		ID: rulePolicy.ID + "/" + name, Severity: diag.Error, Policy: true,
		Remedy: "change the value, or waive the rule with a reason",
	}}
	var findings diag.Findings
	parts, err := value.Fields(cue.Optional(true))
	for err == nil && parts.Next() {
		var mistakes diag.Findings
		switch part, v := parts.Selector().Unquoted(), parts.Value(); part {
		case "environment":
			p.environment, mistakes = v, checkEnvironment(v, input)
		case "fleet":
			p.fleet, mistakes = readConstraint(v, reflect.TypeFor[model.Fleet]())
		case "service":
			p.service, mistakes = readConstraint(v, reflect.TypeFor[model.Service]())
		default:
			remedy := diag.Suggest(part, []string{"environment", "fleet", "service"})
			mistakes = diag.Findings{policyMistake(v, fmt.Sprintf("unknown field %q", part), remedy)}
		}
		findings = append(findings, mistakes...)
	}
	if p.fleet == nil && p.service == nil && !findings.HasErrors() {
		findings = append(findings, policyMistake(value, "the policy constrains neither fleet nor service", ""))
	}
	return p, findings
}

func policyMistake(v cue.Value, message, remedy string) diag.Finding {
	return rulePolicy.At(position(v.Pos()), v.Path().String(), message).WithRemedy(remedy)
}

// checkEnvironment reports an environment that the project lacks. A policy from a shared package may name one on
// purpose, so it is an error only if it looks like a misspelling.
func checkEnvironment(v cue.Value, input *tree.Node) diag.Findings {
	if v.IncompleteKind()&cue.StringKind == 0 {
		return diag.Findings{policyMistake(v, "this is not an environment's name", `for several, write "live" | "beta"`)}
	}
	known := input.Get("environments").Keys()
	for _, region := range input.Get("regions").Children() {
		known = append(known, region.Str("environment"))
	}
	if slices.ContainsFunc(known, func(name string) bool { return name != "" && accepts(v, name) }) {
		return nil
	}
	f := policyMistake(v, fmt.Sprintf("no environment is %v, so the policy holds nowhere", v), "")
	name, _ := v.String()
	if f.Remedy = diag.DidYouMean(name, known); f.Remedy == "" {
		f.Severity, f.Remedy = diag.Warning, "name one of the project's environments"
	}
	return diag.Findings{f}
}

func accepts(v cue.Value, text string) bool { return v.FillPath(cue.Path{}, text).Validate() == nil }

func readConstraint(v cue.Value, workload reflect.Type) (*constraint, diag.Findings) {
	k := &constraint{Value: v, workload: workload, mentions: map[string]bool{}}
	var mistakes diag.Findings
	ast.Walk(v.Syntax(cue.InlineImports(true)), nil, func(node ast.Node) {
		switch n := node.(type) {
		case *ast.Ident, *ast.BasicLit:
			k.mentions[labelOf(n.(ast.Label))] = true
		case *ast.UnaryExpr:
			if amount := boundOnText(n); amount != "" {
				mistakes = append(mistakes, policyMistake(v,
					fmt.Sprintf(`%s%q compares text letter by letter, so "16Gi" counts as less than "2Gi"`, n.Op, amount),
					`list the values that are allowed, as in "512Mi" | "1Gi" | "2Gi", or match them with =~`))
			}
		}
	})
	fields, err := v.Fields(cue.Patterns(true))
	for err == nil && fields.Next() {
		k.hasPattern = k.hasPattern || fields.Selector().ConstraintType() == cue.PatternConstraint
	}
	for _, b := range k.misspelt(v) {
		path := v.Path().String() + "." + b.path.String()
		mistakes = append(mistakes, rulePolicy.At(b.pos, path, b.message).WithRemedy(b.remedy))
	}
	return k, mistakes
}

// boundOnText returns the quantity or duration of a bound such as <="2Gi". For any other expression it returns "".
func boundOnText(bound *ast.UnaryExpr) string {
	operand, isLiteral := bound.X.(*ast.BasicLit)
	if !isLiteral || !slices.Contains([]token.Token{token.LSS, token.LEQ, token.GTR, token.GEQ}, bound.Op) {
		return ""
	}
	text, _ := strconv.Unquote(operand.Value)
	_, notQuantity := resource.ParseQuantity(text)
	if _, notDuration := time.ParseDuration(text); notQuantity != nil && notDuration != nil {
		return ""
	}
	return text
}

// misspelt lists the fields of a constraint that no workload has.
func (k *constraint) misspelt(v cue.Value) (found []breach) {
	for _, p := range tree.Decode(outline(v, 0), reflect.New(k.workload).Interface()) {
		if p.Unknown && p.Node.Key != anyKey {
			remedy := cmp.Or(p.Remedy, "spell it as a workload does in the input, where a field of the pod goes in pod")
			found = append(found, breach{p.Node.Path(), p.Message, remedy, p.Node.Pos})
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
					if f.State == model.Draining {
						continue
					}
					findings = append(findings, ps.hold(p, p.fleet, &f.Workload, "Fleet", f.CanaryOf != "")...)
					if scaled := scaledForNow(f); scaled != nil {
						findings = append(findings, ps.hold(p, p.fleet, scaled, "Fleet", false)...)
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

// scaledForNow returns a fleet with the sizes that `scale --for` has given it, or nil if it has no such sizes.
func scaledForNow(f *model.Fleet) *model.Workload {
	if f.Autoscaler == nil {
		return nil
	}
	for _, schedule := range f.Autoscaler.Schedules {
		if schedule.Key == model.ScalePrefix+model.FallbackID {
			scaled := f.Workload
			scaled.Source = new(*f.Source)
			scaled.Source.Kids = slices.Clone(f.Source.Kids)
			scaled.Source.Kids[slices.Index(f.Source.Keys(), "autoscaler")] = schedule.Source
			return &scaled
		}
	}
	return nil
}

// hold reports each breach at the line that set the value. A field that a canary lacks is not reported: either it is
// a size, which a canary does not inherit, or the stable fleet lacks it too.
func (ps *policies) hold(
	p *policy, k *constraint, w *model.Workload, kind string, canary bool,
) (findings diag.Findings) {
	if k == nil || !w.Source.Valid() {
		return nil
	}
	data := &tree.Node{Kind: tree.Map}
	for _, field := range w.Source.Kids {
		if (k.hasPattern || k.mentions[field.Key]) && field.Kind != tree.Null {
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
		} else if strings.HasPrefix(reason, "incomplete value {") {
			reason = "CUE cannot choose between the policy's structs; in place of A | B, write matchN(>0, [A, B])"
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
		fallback, hasDefault := v.Default()
		if items, err := fallback.List(); err == nil && items.Next() {
			hasDefault = false // CUE takes ["--safe"] for the default of ["--safe", ...]
		}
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
