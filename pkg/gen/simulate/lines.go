package simulate

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"

	"fleetgen/pkg/gen"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// field is one of a policy's three numbers. A fixed size has only the ceiling.
type field int

const (
	bufferField field = iota
	floorField
	ceilingField
)

// setting is one number of one policy on one cluster, and the place in the input that it comes from.
type setting struct {
	site   *site
	pool   *poolSpec
	policy *policy
	field  field
	// buffer and floor are the settings of the same policy.
	buffer, floor *setting
	// node is the value in the input. For a floor that the input leaves out, it is the buffer's value.
	node *tree.Node
	line *line
	knob knobKey
	// lowers is false where a lower value could reach a fleet whose demand is not fully known.
	lowers bool
	// inPlace is true where the line itself is edited, and false where a new line overrides it.
	inPlace bool
	// pinned is true where an unchanged value has to be written out, because another edit would move that value.
	pinned bool
}

// line is a field as it is written in the input, or a floor that could be written beside a buffer.
type line struct {
	pos   diag.Pos
	name  string
	users []*setting
	// written is nil for a value that is not one line of CUE in regions/.
	written *writtenField
	missing bool
}

// knobKey is equal for settings that take one value together. If site is nil, all users of the line share the value.
type knobKey struct {
	line *line
	site *site
	// buffer and bufferSite are the key of a floor's buffer, since a floor is searched with its buffer.
	buffer     *line
	bufferSite *site
}

// tunable reports whether the replay says anything about the setting.
func (s *setting) tunable() bool {
	used := s.policy.demand > 0 || s.field == ceilingField
	return s.site.outcome != nil && s.site.stuck == "" && !s.site.isCanary() && used
}

func (s *setting) in(sizing agones.Sizing) agones.Amount {
	return [...]agones.Amount{sizing.Buffer, {Number: sizing.Min}, {Number: sizing.Max}}[s.field]
}

func (s *setting) value() agones.Amount { return s.in(s.policy.Sizing) }
func (s *setting) givenNumber() int64   { return s.in(s.policy.given).Number }
func (s *setting) changed() bool        { return s.value() != s.in(s.policy.given) }

// units returns the smallest buffer, in the policy's own unit, that keeps that many servers Ready.
func (s *setting) units(servers int64) int64 { return (servers-1)*s.policy.Room() + 1 }

// source is the project's CUE files.
type source struct {
	files map[string][]byte
	// fields holds the fields that are on one line, by where they start.
	fields map[diag.Pos]*writtenField
}

// writtenField gives the columns at which a field's value starts and ends.
type writtenField struct {
	from, to int
	// literal is false for a reference or a formula, which may give each of its users another value.
	literal bool
	// braced is false in the short form a: b: 1, which has no room for a second field.
	braced bool
}

func readSource(p *gen.Project) (*source, error) {
	files, err := p.Sources()
	src := &source{files: map[string][]byte{}, fields: map[diag.Pos]*writtenField{}}
	for _, file := range files {
		if strings.HasSuffix(file.Path, ".cue") {
			src.add(file.Path, tree.Text(file.Data))
		}
	}
	return src, err
}

func (src *source) add(path string, text []byte) {
	src.files[path] = text
	file, err := parser.ParseFile(path, text)
	if err != nil {
		return // The project has been loaded, so the project does not use this file.
	}
	ast.Walk(file, nil, func(n ast.Node) {
		block, ok := n.(*ast.StructLit)
		if !ok {
			return
		}
		for _, element := range block.Elts {
			if f, ok := element.(*ast.Field); ok && f.Pos().Line() == f.Value.End().Line() {
				_, literal := f.Value.(*ast.BasicLit)
				src.fields[diag.Pos{File: path, Line: f.Pos().Line(), Column: f.Pos().Column()}] = &writtenField{
					f.Value.Pos().Column(), f.Value.End().Column(), literal, block.Lbrace.IsValid(),
				}
			}
		}
	})
}

// settingsOf lists the settings of every fleet, and decides which of them take one value together.
//
// A line gets one value for all its users if the demand of each is known. Otherwise the line stays as it is, and each
// fleet that is tuned gets a line of its own in its region.
func (src *source) settingsOf(all *studio) []*setting {
	settings := src.locate(all)
	// A region's clusters share its demand, so each follows the knob of the first, whatever its own line is.
	type role struct {
		site     *site
		id, kind string
		field    field
	}
	roleOf := func(s *setting) role { return role{s.site, s.policy.ID, s.policy.Type, s.field} }
	leads := map[role]*line{}
	for _, s := range settings {
		leads[roleOf(s)] = cmp.Or(leads[roleOf(s)], s.line)
	}
	known := func(s *setting) bool {
		onlyRises := s.field == ceilingField && s.policy.Type != agones.FixedSize
		return s.tunable() && (onlyRises || s.site.demandIsKnown())
	}
	for _, field := range []field{bufferField, floorField, ceilingField} {
		shared, allKnown := map[*line]bool{}, map[*line]bool{}
		for _, s := range settings {
			if s.field != field {
				continue
			}
			l := leads[roleOf(s)]
			if _, decided := shared[l]; !decided {
				apart := func(user *setting) bool {
					return leads[roleOf(user)] != l || field == floorField && user.buffer.knob != s.buffer.knob
				}
				allKnown[l] = !slices.ContainsFunc(l.users, func(user *setting) bool { return !known(user) })
				shared[l] = l.written != nil && l.written.literal && allKnown[l] && !slices.ContainsFunc(l.users, apart) ||
					slices.ContainsFunc(l.users, func(user *setting) bool { return user.override() == nil })
			}
			s.knob, s.lowers = knobKey{line: l}, allKnown[l]
			if !shared[l] {
				s.knob.site, s.lowers = s.site, known(s)
			}
			if field == floorField {
				s.knob.buffer, s.knob.bufferSite = s.buffer.knob.line, s.buffer.knob.site
			}
		}
	}
	editable := map[*line]bool{}
	for _, s := range settings {
		if s == s.line.users[0] {
			editable[s.line] = s.line.editable()
		}
		s.inPlace = editable[s.line]
	}
	return settings
}

// locate lists every setting with its line.
func (src *source) locate(all *studio) []*setting {
	type key struct {
		pos  diag.Pos
		name string
	}
	var settings []*setting
	lines := map[key]*line{}
	for _, site := range all.sites {
		for _, pool := range site.pools {
			for _, p := range pool.policies {
				minimum, maximum := p.Fields()
				names, block := []string{"bufferSize", minimum, maximum}, tree.Path{"spec", "policy"}.To(p.Path...)
				if p.Type == agones.FixedSize {
					names, block = []string{ceilingField: "replicas"}, tree.Path{"spec"}
				}
				var made [3]setting
				for i, name := range names {
					if name == "" || !p.Known() {
						continue
					}
					s := &made[i]
					*s = setting{site: site, pool: pool, policy: p, field: field(i), buffer: &made[0], floor: &made[1]}
					var rest tree.Path
					s.node, rest = pool.SizedBy.Origin(block.To(name))
					missing := len(rest) > 0 && s.field == floorField
					if missing {
						s.node = s.buffer.node
					}
					at := key{s.node.Pos, name}
					if lines[at] == nil {
						lines[at] = &line{pos: at.pos, name: name, missing: missing, written: src.fields[at.pos]}
					}
					s.line = lines[at]
					s.line.users, settings = append(s.line.users, s), append(settings, s)
				}
			}
		}
	}
	return settings
}

// override returns the path at which a new line would win over the setting's present one, or nil if there is none.
func (s *setting) override() tree.Path {
	path, layer := s.node.Path(), model.LayerOf(s.node)
	start := len(path) - 1
	if s.policy.Type != agones.FixedSize {
		start = slices.Index(path, "autoscaler")
	}
	if model.FleetOf(s.node) == s.site.fleet && !s.line.missing {
		layer++ // A second value for the same fleet in the same layer would conflict with the first.
	}
	isFleetField := s.pool.Input.Key != "" && start >= 0 && path[0] != "scale"
	if !isFleetField || layer > model.ClusterLayer || slices.Contains(path[start:], "chain") {
		return nil
	}
	scope := tree.Path{"regions", s.site.region.Name}
	if layer == model.ClusterLayer {
		scope = scope.To("clusters", s.pool.Cluster.Name)
	}
	return scope.To("fleets", s.site.fleet).To(path[start : len(path)-1]...).To(s.line.name)
}

// editable reports whether a line can be changed in place, because one value suits every fleet that uses the line.
func (l *line) editable() bool {
	first := l.users[0]
	if l.written == nil || l.missing && len(l.users) != len(first.buffer.line.users) {
		return false
	}
	return !slices.ContainsFunc(l.users, func(s *setting) bool { return s.knob != first.knob }) ||
		slices.ContainsFunc(l.users, func(s *setting) bool { return s.override() == nil })
}

// rewrite fills in the edits, and returns the project with them. That is nil if the project is refused.
func (src *source) rewrite(p *gen.Project, settings []*setting, tuning *Tuning) (*studio, error) {
	agree(settings)
	for {
		tuning.Edits = src.edits(settings)
		out, err := p.With(src.apply(tuning.Edits)...).BuildObjects(manifest.SizesFleet)
		if err != nil {
			return nil, err
		}
		// An edit also reaches the fleets that inherit from it, and the formulas that use it. Those are held in place.
		var tuned *studio
		if out.Model != nil {
			tuned = newStudio(out)
			if pinMoved(settings, tuned) {
				continue
			}
		}
		if !out.Findings.HasErrors() {
			return tuned, nil
		}
		tuning.Refusals = errorsAmong(out.Findings)
		return nil, nil //nolint:nilnil // The refusals say why.
	}
}

func errorsAmong(findings diag.Findings) diag.Findings {
	return slices.DeleteFunc(findings, func(f diag.Finding) bool { return f.Severity != diag.Error })
}

// agree gives the largest value to all the settings that are written in one place.
func agree(settings []*setting) {
	together := map[any]knob{}
	for _, s := range settings {
		var place any = s.line
		if !s.inPlace {
			place = s.override().String()
		}
		if s.inPlace || s.override() != nil {
			together[place] = append(together[place], s)
		}
	}
	for _, users := range together {
		changed := slices.DeleteFunc(slices.Clone(users), func(s *setting) bool { return !s.changed() })
		if len(changed) > 0 {
			value := slices.MaxFunc(changed, func(a, b *setting) int {
				return cmp.Compare(a.value().Number, b.value().Number)
			}).value()
			for _, s := range users {
				s.set(value)
			}
		}
	}
}

func (s *setting) set(value agones.Amount) {
	switch s.field {
	case bufferField:
		s.policy.Buffer = value
	case floorField:
		s.policy.Min = value.Number
	default:
		s.policy.Max = value.Number
	}
}

// pinMoved pins each setting that has the wrong value in the edited project, and reports whether it found one.
func pinMoved(settings []*setting, tuned *studio) (found bool) {
	for _, s := range settings {
		site := tuned.named[[2]string{s.site.region.Name, s.site.fleet}]
		if site == nil || s.pinned || len(site.policies()) != len(s.site.policies()) {
			continue
		}
		if s.in(site.policies()[slices.Index(s.site.policies(), s.policy)].Sizing) != s.value() {
			s.pinned, found = true, true
		}
	}
	return found
}

// edits returns each line that changes, and then the lines that are new.
func (src *source) edits(settings []*setting) []Edit {
	// A draft is one line of output, with the text of each of its fields.
	type draft struct {
		Edit
		replaced map[*line]string
		added    [3]string
	}
	drafts := map[string]*draft{}
	for _, s := range settings {
		if !s.changed() && !s.pinned || !s.inPlace && s.override() == nil {
			continue
		}
		text := s.value().String()
		if s.value().Percent {
			text = strconv.Quote(text)
		}
		edit := Edit{File: s.line.pos.File, Line: s.line.pos.Line}
		if path := s.override(); !s.inPlace {
			edit = Edit{File: s.pool.Cluster.Source.Pos.File, CUE: cuePath(path[:len(path)-1])}
			if src.files[edit.File] == nil {
				edit.File = gen.InputDir + "/sizes.cue"
			}
		}
		key := fmt.Sprintf("%t %s %9d %s", edit.Line == 0, edit.File, edit.Line, edit.CUE)
		d := cmp.Or(drafts[key], &draft{Edit: edit, replaced: map[*line]string{}})
		drafts[key] = d
		if s.inPlace {
			d.replaced[s.line] = text
		} else {
			d.added[s.field] = s.line.name + ": " + text
		}
		d.Fleets = slices.Compact(append(d.Fleets, s.site.region.Name+" "+s.site.fleet))
	}
	edits := []Edit{}
	for _, key := range slices.Sorted(maps.Keys(drafts)) {
		d := drafts[key]
		if d.Line == 0 {
			d.CUE += "{" + strings.Join(slices.DeleteFunc(d.added[:], func(f string) bool { return f == "" }), ", ") + "}"
		} else {
			d.CUE = replaceValues(string(bytes.Split(src.files[d.File], []byte("\n"))[d.Line-1]), d.replaced)
		}
		edits = append(edits, d.Edit)
	}
	return edits
}

// replaceValues changes the values in one line of a file. It works from right to left, so that columns stay valid.
func replaceValues(text string, values map[*line]string) string {
	for _, l := range slices.SortedFunc(maps.Keys(values), func(a, b *line) int {
		return cmp.Or(b.pos.Column-a.pos.Column, strings.Compare(b.name, a.name))
	}) {
		start, from, to := l.pos.Column-1, l.written.from-1, l.written.to-1
		switch {
		case values[l] == "": // The value has been written together with its floor.
		case !l.missing:
			text = text[:from] + values[l] + text[to:]
		case l.written.braced:
			text = text[:to] + ", " + l.name + ": " + values[l] + text[to:]
		default:
			buffer := l.users[0].buffer.line
			text = fmt.Sprintf("%s{bufferSize: %s, %s: %s}%s",
				text[:start], cmp.Or(values[buffer], text[from:to]), l.name, values[l], text[to:])
			delete(values, buffer)
		}
	}
	return text
}

// cuePath writes a path in CUE's short form, as in regions: "eu-west": fleets: game:.
func cuePath(path tree.Path) (text string) {
	for _, label := range path {
		if ast.StringLabelNeedsQuoting(label) {
			label = strconv.Quote(label)
		}
		text += label + ": "
	}
	return text
}

// apply returns the files that the edits change.
func (src *source) apply(edits []Edit) []manifest.File {
	lines := map[string][]string{}
	for _, e := range edits {
		if lines[e.File] == nil {
			lines[e.File] = strings.Split(cmp.Or(string(src.files[e.File]), "package regions"), "\n")
		}
		if e.Line == 0 {
			lines[e.File] = append(lines[e.File], e.CUE)
		} else {
			lines[e.File][e.Line-1] = e.CUE
		}
	}
	var files []manifest.File
	for path, text := range lines {
		files = append(files, manifest.File{Path: path, Data: []byte(strings.Join(text, "\n") + "\n")})
	}
	return files
}
