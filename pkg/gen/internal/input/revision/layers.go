package revision

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/tree"
)

// collections are the fields of a layer whose entries are in a revision.
var collections = []string{"configs", "fleets", "services"}

// environmentSettings are the settings of an environment that end in templates.
var environmentSettings = []string{"mirrors", "nodeSelector", "spotPool"}

// ordered lists the fields whose entries become a list, so that their order is part of a template.
var ordered = []string{"env", "ports", "containerPorts", "sidecars", "initContainers", "secretMounts", "configMounts"}

// IsFrozen reports whether a revision holds a field of a fleet, a service or a config. The other fields are live.
func IsFrozen(collection, field string) bool {
	switch field {
	case "name":
		return true
	case "files", "data":
		return collection == "configs"
	case "kind", "selector", "spec", "strategy":
		return collection == "services"
	case "extends", "spot", "nativeSidecars", "serverLabels", "serverAnnotations", "serverMetadata", "serverScheduling",
		"container", "containerPorts", "health", "sdkServer", "counters", "lists", "players", "eviction",
		"containerName", "podLabels", "podAnnotations", "podMetadata", "sidecars", "initContainers", "pod",
		"secretMounts", "configMounts", "order":
		return true
	}
	return tree.HasField(reflect.TypeFor[corev1.Container](), field)
}

// Freeze copies the frozen fields of the input's shared and environment layers. The result has no builds yet.
// read returns the content of each file that a pattern matches.
func Freeze(input *tree.Node, read func(pattern string) map[string]string) *Revision {
	layers := freezeScope(input, nil)
	environments := layers.Add(&tree.Node{Kind: tree.Map, Key: "environments"})
	for _, environment := range input.Get("environments").Children() {
		environments.Add(freezeScope(environment, input))
	}
	normalize(layers)
	r := &Revision{Layers: layers, Files: map[string]map[string]string{}, contents: map[string]string{}}
	keep := func(content string) string {
		digest := digestOf([]byte(content))
		r.contents[digest] = content
		return digest
	}
	eachConfig(layers, func(config *tree.Node) {
		for _, value := range config.Get("data").Children() {
			if value.Kind == tree.String {
				value.Text = keep(value.Text)
			}
		}
		for _, pattern := range config.Get("files").Children() {
			for name, content := range read(pattern.Text) {
				if r.Files[pattern.Text] == nil {
					r.Files[pattern.Text] = map[string]string{}
				}
				r.Files[pattern.Text][name] = keep(content)
			}
		}
	})
	return r.With(nil)
}

// freezeScope copies the shared layer or, if shared is given, an environment. It leaves out an entry that only
// adjusts live fields, so that changing a size never changes a revision.
func freezeScope(scope, shared *tree.Node) *tree.Node {
	frozen := emptyLike(scope)
	for _, field := range scope.Kids {
		switch {
		case field.Key == "allFleets":
			if entry := freezeEntry("fleets", field); len(entry.Kids) > 0 {
				frozen.Add(entry)
			}
		case slices.Contains(environmentSettings, field.Key):
			frozen.Add(field.Clone())
		case slices.Contains(collections, field.Key):
			entries := emptyLike(field)
			for _, n := range field.Kids {
				entry := freezeEntry(field.Key, n)
				if len(entry.Kids) > 0 || entry.Kind == tree.Null || !shared.Has(field.Key, n.Key) {
					entries.Add(entry)
				}
			}
			if len(entries.Kids) > 0 || entries.Kind == tree.Null {
				frozen.Add(entries)
			}
		}
	}
	return frozen
}

func freezeEntry(collection string, entry *tree.Node) *tree.Node {
	frozen := emptyLike(entry)
	for _, field := range entry.Kids {
		if IsFrozen(collection, field.Key) {
			frozen.Add(field.Clone())
		}
	}
	return frozen
}

func emptyLike(n *tree.Node) *tree.Node { return &tree.Node{Kind: n.Kind, Key: n.Key, Pos: n.Pos} }

// normalize makes equal layers look alike, however they were written, and spells numbers as reading YAML does.
func normalize(root *tree.Node) {
	root.Walk(func(n *tree.Node) bool {
		if n.Kind == tree.Map && !slices.Contains(ordered, n.Key) {
			slices.SortFunc(n.Kids, func(a, b *tree.Node) int { return cmp.Compare(a.Key, b.Key) })
		}
		if n.Kind == tree.Float {
			number, _ := strconv.ParseFloat(n.Text, 64)
			n.Text = strconv.FormatFloat(number, 'g', -1, 64)
			if number == math.Trunc(number) && math.Abs(number) < 1e18 {
				n.Kind, n.Text = tree.Int, strconv.FormatInt(int64(number), 10)
			}
		}
		return true
	})
}

func eachConfig(layers *tree.Node, visit func(config *tree.Node)) {
	for _, scope := range append([]*tree.Node{layers}, layers.Get("environments").Children()...) {
		for _, config := range scope.Get("configs").Children() {
			visit(config)
		}
	}
}

// Over returns the input as a region on this revision sees it: the frozen fields are the revision's, and all else is
// the input's. A frozen value that the input still has keeps the user's position. Any other has its position in the
// revision's file. An environment that is newer than the revision is taken from the input.
func (r *Revision) Over(input *tree.Node) *tree.Node {
	layers := r.Layers.Clone()
	eachConfig(layers, func(config *tree.Node) {
		for _, value := range config.Get("data").Children() {
			value.Text = r.contents[value.Text]
		}
	})
	takePositions(layers, input)
	environments := layers.Get("environments")
	for _, live := range input.Get("environments").Children() {
		if frozen := environments.Get(live.Key); frozen != nil {
			addLive(frozen, live)
		} else {
			environments.Kids = append(environments.Kids, live)
		}
	}
	addLive(layers, input)
	return layers
}

func takePositions(frozen, live *tree.Node) {
	if live == nil || live.Kind != frozen.Kind || live.Text != frozen.Text {
		return
	}
	frozen.Pos = live.Pos
	for _, kid := range frozen.Kids {
		takePositions(kid, live.Get(kid.Key))
	}
}

// addLive adds the live fields of one scope of the input to that scope's frozen copy. The added nodes keep their
// parents.
func addLive(frozen, live *tree.Node) {
	counterpart := func(parent, n *tree.Node) *tree.Node {
		if kid := parent.Get(n.Key); kid != nil {
			return kid
		}
		return parent.Add(emptyLike(n))
	}
	addFields := func(collection string, to, from *tree.Node) {
		for _, field := range from.Kids {
			if to.Kind == tree.Map && !IsFrozen(collection, field.Key) {
				to.Kids = append(to.Kids, field)
			}
		}
	}
	for _, field := range live.Kids {
		switch {
		case field.Key == "environments", slices.Contains(environmentSettings, field.Key):
		case field.Key == "allFleets":
			addFields("fleets", counterpart(frozen, field), field)
		case slices.Contains(collections, field.Key):
			entries := counterpart(frozen, field)
			for _, entry := range field.Kids {
				// The revision may define the workload in another layer, so an entry that this layer lacks counts too.
				if entries.Kind == tree.Map && entry.Has() {
					addFields(field.Key, counterpart(entries, entry), entry)
				}
			}
		default:
			frozen.Kids = append(frozen.Kids, field)
		}
	}
}

// Edit is one difference between the layers of two revisions.
type Edit struct {
	// Path is a field of the input, or the name of a config's file.
	Path string
	// Pos is where the newer revision has the field, or what is around the field if that was removed.
	Pos diag.Pos
}

// EditsSince lists what r changes in the shared layer and in the given environments of an older revision.
func (r *Revision) EditsSince(old *Revision, environments ...string) []Edit {
	d := differ{newer: r, older: old}
	for _, field := range append([]string{"allFleets"}, collections...) {
		d.compare(r.Layers, old.Layers.Get(field), r.Layers.Get(field))
	}
	for _, name := range environments {
		if before, after := old.Layers.Get("environments", name), r.Layers.Get("environments", name); before != nil {
			d.compare(r.Layers, before, after)
		}
	}
	return d.edits
}

type differ struct {
	newer, older *Revision
	edits        []Edit
}

func (d *differ) compare(parent, before, after *tree.Node) {
	n := cmp.Or(after, before)
	if n == nil {
		return
	}
	path := n.Path()
	if path[0] == "environments" {
		path = path[2:]
	}
	add := func() { d.edits = append(d.edits, Edit{n.Path().String(), cmp.Or(after, parent).Pos}) }
	// A group such as fleets or allFleets is left out when it is empty, so its entries are compared even then.
	group := len(path) < 2 && n.Kind == tree.Map && (before == nil || after == nil) && len(n.Kids) > 0
	removed := after == nil && n.Path()[0] != "environments" || after != nil && after.Kind == tree.Null
	switch {
	case removed && len(path) == 2 && (path[0] == "fleets" || path[0] == "services"):
		// A fleet or service that has left the input has left every revision.
	case group, before != nil && after != nil && before.Kind == tree.Map && after.Kind == tree.Map:
		count := len(d.edits)
		keys := slices.Concat(before.Keys(), after.Keys())
		for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
			d.compare(cmp.Or(after, parent), before.Get(key), after.Get(key))
		}
		if len(d.edits) == count && slices.Contains(ordered, n.Key) && !slices.Equal(before.Keys(), after.Keys()) {
			add()
		}
	case !tree.Equal(before, after):
		add()
	case len(path) == 3 && path[0] == "configs" && path[2] == "files":
		d.compareFiles(after)
	}
}

func (d *differ) compareFiles(patterns *tree.Node) {
	for _, pattern := range patterns.Kids {
		before, after := d.older.Files[pattern.Text], d.newer.Files[pattern.Text]
		names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
		for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
			if after[name] == "" {
				d.edits = append(d.edits, Edit{name, pattern.Pos})
			} else if before[name] != after[name] {
				d.edits = append(d.edits, Edit{name, diag.Pos{File: name}})
			}
		}
	}
}

// WithWorkload returns a revision in which a workload's own entries, and the named configs, are those of another.
func (r *Revision) WithWorkload(other *Revision, workload string, configs []string) *Revision {
	next := *r
	next.Layers, next.Files, next.contents = r.Layers.Clone(), map[string]map[string]string{}, maps.Clone(r.contents)
	maps.Copy(next.contents, other.contents)
	take := func(scope, from *tree.Node, collection, key string) {
		entries, entry := scope.Get(collection), from.Get(collection, key)
		if entries == nil {
			entries = scope.Add(&tree.Node{Kind: tree.Map, Key: collection})
		}
		entries.Kids = slices.DeleteFunc(entries.Kids, func(n *tree.Node) bool { return n.Key == key })
		if entry != nil && entries.Kind == tree.Map {
			entries.Add(entry.Clone())
		}
		scope.Kids = slices.DeleteFunc(scope.Kids, func(n *tree.Node) bool {
			return n == entries && n.Kind == tree.Map && len(n.Kids) == 0
		})
	}
	for _, scope := range append([]*tree.Node{next.Layers}, next.Layers.Get("environments").Children()...) {
		if from := other.Layers.Get(scope.Path()...); from != nil {
			take(scope, from, "fleets", workload)
			take(scope, from, "services", workload)
			for _, config := range configs {
				take(scope, from, "configs", config)
			}
		}
	}
	normalize(next.Layers)
	eachConfig(next.Layers, func(config *tree.Node) {
		for _, pattern := range config.Get("files").Children() {
			if files := other.Files[pattern.Text]; files != nil && slices.Contains(configs, config.Key) {
				next.Files[pattern.Text] = files
			} else if next.Files[pattern.Text] == nil {
				next.Files[pattern.Text] = r.Files[pattern.Text]
			}
		}
	})
	return next.With(r.Builds)
}
