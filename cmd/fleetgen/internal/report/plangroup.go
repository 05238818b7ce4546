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
	// objects each read "Kind name". There are several only where they just come or go together.
	objects []string
	places  []string
	lines   []planLine
}

// planLine is one thing said of a group.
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

// classify sorts items into classes by their text, in order of appearance. Items that
// no other region shares get a second chance, with their region's name taken out.
func classify[T any](items []T, of func(T) (text, region string)) (texts []string, classes map[string][]T) {
	exact, general := map[string]int{}, map[string]int{}
	for _, item := range items {
		text, region := of(item)
		exact[text]++
		general[generalise(text, region)]++
	}
	classes = map[string][]T{}
	for _, item := range items {
		text, region := of(item)
		if g := generalise(text, region); general[g] > exact[text] {
			text = g
		}
		if classes[text] == nil {
			texts = append(texts, text)
		}
		classes[text] = append(classes[text], item)
	}
	return texts, classes
}

// generalise replaces a region's name wherever it stands as a word.
func generalise(text, region string) string {
	if region == "" {
		return text
	}
	inWord := func(i int) bool {
		return i >= 0 && i < len(text) && ('a' <= text[i]|0x20 && text[i]|0x20 <= 'z' || '0' <= text[i] && text[i] <= '9')
	}
	var b strings.Builder
	for i := 0; i < len(text); {
		if strings.HasPrefix(text[i:], region) && !inWord(i-1) && !inWord(i+len(region)) {
			b.WriteString(anyRegion)
			i += len(region)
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
		// Upper case keeps a region called none or fleet out of it.
		return strings.ToUpper(string(c.Impact)+" "+c.Kind) + " " + c.Name, c.Region
	})
	groups := make([]group, len(keys))
	for i, key := range keys {
		first := members[key][0]
		g := group{impact: first.Impact, objects: []string{first.Kind + " " + strings.SplitN(key, " ", 3)[2]}}
		for _, c := range members[key] {
			g.places = append(g.places, placeOf(c))
		}
		g.add(detailLine, members[key], func(c diff.Change) []string { return c.Details })
		g.add(calloutLine, members[key], func(c diff.Change) []string { return c.Callouts })
		g.add(commandLine, members[key], func(c diff.Change) []string { return slices.DeleteFunc([]string{c.Command}, isBlank) })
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
			return s.text, "" // it is there to be pasted
		}
		return s.text, s.region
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
	others := slices.DeleteFunc(slices.Clone(all), func(place string) bool { return slices.Contains(places, place) })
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

// merged joins the mild groups that say the same one thing of the same places,
// such as the accounts and Services of a new region.
func merged(groups []group) []group {
	var result []group
	for _, g := range groups {
		i := slices.IndexFunc(result, func(r group) bool {
			return r.impact == g.impact && g.impact.Rank() <= diff.Capacity.Rank() && slices.Equal(r.places, g.places) &&
				len(r.lines) == 1 && len(g.lines) == 1 && r.lines[0].text == g.lines[0].text && !strings.Contains(g.lines[0].text, ":")
		})
		if i < 0 {
			result = append(result, g)
		} else {
			result[i].objects = append(result[i].objects, g.objects...)
		}
	}
	return result
}
