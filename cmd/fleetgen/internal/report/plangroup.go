package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diff"
)

// anyRegion stands for each region's own name, in what is otherwise the same in several.
const anyRegion = "<region>"

// group is the changes of one impact to an object, across regions.
type group struct {
	impact diff.Impact
	// objects each read "Kind name". There are several where the same is said of each.
	objects []string
	places  []string
	lines   []planLine
}

// planLine is one line under a group's heading.
type planLine struct {
	text string
	role lineRole
	// places is nil where it holds for the whole group.
	places []string
}

type lineRole int

const (
	detailLine lineRole = iota
	calloutLine
	commandLine
)

func placeOf(c diff.Change) string {
	if len(c.Clusters) == 0 {
		return c.Region
	}
	return c.Region + "/" + strings.Join(c.Clusters, "+")
}

// classify sorts items into classes by their text, in order of appearance. Each item has an exact text and a general
// one, such as with anyRegion for its region. The general text counts if it puts the item in a larger class.
func classify[T any](items []T, textsOf func(T) (exact, general string)) (texts []string, classes map[string][]T) {
	exactCount, generalCount := map[string]int{}, map[string]int{}
	for _, item := range items {
		exact, general := textsOf(item)
		exactCount[exact]++
		generalCount[general]++
	}
	classes = map[string][]T{}
	for _, item := range items {
		text, general := textsOf(item)
		if generalCount[general] > exactCount[text] {
			text = general
		}
		if classes[text] == nil {
			texts = append(texts, text)
		}
		classes[text] = append(classes[text], item)
	}
	return texts, classes
}

// replaceWord replaces a name wherever it stands as a word.
func replaceWord(text, name, with string) string {
	if name == "" {
		return text
	}
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && ('a' <= text[i]|0x20 && text[i]|0x20 <= 'z' || '0' <= text[i] && text[i] <= '9')
	}
	var b strings.Builder
	for i := 0; i < len(text); {
		if strings.HasPrefix(text[i:], name) && !inWord(i-1) && !inWord(i+len(name)) {
			b.WriteString(with)
			i += len(name)
		} else {
			b.WriteByte(text[i])
			i++
		}
	}
	return b.String()
}

// groupChanges says each thing once, with where it holds. It keeps the order of changes.
func groupChanges(changes []diff.Change) []group {
	keys, members := classify(changes, func(c diff.Change) (string, string) {
		prefix := string(c.Impact) + " " + c.Kind + " "
		return prefix + c.Name, prefix + replaceWord(c.Name, c.Region, anyRegion)
	})
	groups := make([]group, len(keys))
	for i, key := range keys {
		_, object, _ := strings.Cut(key, " ")
		g := group{impact: members[key][0].Impact, objects: []string{object}}
		for _, c := range members[key] {
			g.places = append(g.places, placeOf(c))
		}
		g.add(detailLine, members[key], func(c diff.Change) []string { return c.Details })
		g.add(calloutLine, members[key], func(c diff.Change) []string { return c.Callouts })
		g.add(commandLine, members[key], func(c diff.Change) []string {
			return slices.DeleteFunc([]string{c.Command}, isBlank)
		})
		groups[i] = g
	}
	return merged(groups)
}

func isBlank(text string) bool { return text == "" }

// add appends the lines of one role: the commonest first, so that outliers come last.
func (g *group) add(role lineRole, changes []diff.Change, texts func(diff.Change) []string) {
	type said struct{ text, region, place string }
	var all []said
	for _, c := range changes {
		for _, text := range texts(c) {
			all = append(all, said{text, c.Region, placeOf(c)})
		}
	}
	keys, classes := classify(all, func(s said) (string, string) {
		if role == commandLine {
			return s.text, s.text // a command is there to be pasted
		}
		return s.text, replaceWord(s.text, s.region, anyRegion)
	})
	slices.SortStableFunc(keys, func(a, b string) int { return cmp.Compare(len(classes[b]), len(classes[a])) })
	for _, key := range keys {
		line := planLine{text: key, role: role}
		if len(classes[key]) < len(changes) {
			for _, s := range classes[key] {
				line.places = append(line.places, s.place)
			}
		}
		g.lines = append(g.lines, line)
	}
}

// where names places briefly, as some of all.
func where(places, all []string) string {
	named := map[string]bool{}
	for _, place := range places {
		named[place] = true
	}
	others := slices.DeleteFunc(slices.Clone(all), func(place string) bool { return named[place] })
	within := len(places)+len(others) == len(all)
	switch {
	case len(places) == 1:
		return cmp.Or(places[0], "Argo CD")
	case within && len(others) == 0:
		return fmt.Sprintf("all %d regions", len(places))
	case within && len(others) <= 3 && len(places) > 4:
		return fmt.Sprintf("%d regions, not %s", len(places), strings.Join(others, ", "))
	}
	return abridge(places, 6)
}

// shown returns a group's lines, less the details and commands beyond a screenful unless all are wanted.
func (g group) shown(all bool) []planLine {
	var shown []planLine
	for role, most := range [...]int{detailLine: 8, calloutLine: len(g.lines), commandLine: 3} {
		lines := slices.DeleteFunc(slices.Clone(g.lines), func(l planLine) bool { return l.role != lineRole(role) })
		if !all && len(lines) > most+1 {
			lines = append(lines[:most], planLine{text: fmt.Sprintf("… and %d more; --all lists them", len(lines)-most)})
		}
		shown = append(shown, lines...)
	}
	return shown
}

// anyName stands for each object's own name, in what is otherwise the same for several objects.
const anyName = "<name>"

// merged joins the groups that have the same lines and places, such as one new build in many fleets.
func merged(groups []group) (result []group) {
	keys, classes := classify(groups, func(g group) (string, string) { return g.key(g.lines), g.key(g.withoutName()) })
	for _, key := range keys {
		joined := classes[key][0]
		if key != joined.key(joined.lines) {
			joined.lines = joined.withoutName()
		}
		for _, other := range classes[key][1:] {
			joined.objects = append(joined.objects, other.objects...)
		}
		result = append(result, joined)
	}
	return result
}

// key is equal for groups that can be joined. Objects of different kinds are joined only if they just come or go.
func (g group) key(lines []planLine) string {
	kind, _, _ := strings.Cut(g.objects[0], " ")
	if len(lines) == 1 && !strings.Contains(lines[0].text, ":") && g.impact.Rank() <= diff.Capacity.Rank() {
		kind = ""
	}
	return fmt.Sprint(g.impact, kind, g.places, lines)
}

func (g group) withoutName() []planLine {
	_, name, _ := strings.Cut(g.objects[0], " ")
	lines := slices.Clone(g.lines)
	for i, line := range lines {
		// The field's own name is left alone: fleet game may have a port called game.
		if field, value, isField := strings.Cut(line.text, ": "); isField && line.role == detailLine {
			lines[i].text = field + ": " + replaceWord(value, name, anyName)
		}
	}
	return lines
}
