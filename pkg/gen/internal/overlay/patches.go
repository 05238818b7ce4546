package overlay

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// patches holds the patches of a build.
type patches struct {
	// targets has the files that are listed as patches. The target is nil where the patch names its own object.
	targets map[string]*tree.Node
	// byName files each patch under the name that it is for. A patch with a target is under "".
	byName map[string][]patch
}

// patch is a merge patch if doc is a map, and a JSON patch if doc is a list.
type patch struct {
	doc, target *tree.Node
	// name and labels are the target's, ready for matching. Each is nil if it does not parse.
	name   *regexp.Regexp
	labels labels.Selector
}

// addListed notes the patches that a kustomization holds or names. data is the kustomization's text.
func (p *patches) addListed(dir string, kustomization *tree.Node, data []byte) {
	lines := strings.Split(string(data), "\n")
	add := func(file, inline, target *tree.Node) {
		if file != nil {
			p.targets[relative(path.Join(dir, file.Text))] = target
		}
		docs, _ := tree.ParseYAML("", []byte(inline.Str())) // screening has refused what does not parse
		for _, doc := range docs {
			placeInline(doc, inline.Pos, lines)
			p.add(doc, target)
		}
	}
	for _, field := range []string{"patches", "patchesJson6902"} {
		for _, entry := range kustomization.Get(field).Children() {
			add(entry.Get("path"), entry.Get("patch"), entry.Get("target"))
		}
	}
	for _, entry := range kustomization.Get("patchesStrategicMerge").Children() {
		add(entry, entry, nil)
	}
}

// placeInline gives positions in the kustomization to a patch that it holds as a string.
// Only a literal block keeps its lines, so any other string is one position.
func placeInline(doc *tree.Node, at diag.Pos, lines []string) {
	literal := at.Line > 0 && at.Line < len(lines) && strings.HasSuffix(strings.TrimRight(lines[at.Line-1], "+- \r"), "|")
	doc.Walk(func(n *tree.Node) bool {
		within := n.Pos
		if n.Pos = at; literal {
			first := lines[at.Line]
			n.Pos.Line, n.Pos.Column = at.Line+within.Line, len(first)-len(strings.TrimLeft(first, " "))+within.Column
		}
		return true
	})
}

func (p *patches) addFile(name string, doc *tree.Node) {
	if target, listed := p.targets[name]; listed {
		p.add(doc, target)
	}
}

func (p *patches) add(doc, target *tree.Node) {
	one, name := patch{doc: doc, target: target}, ""
	if target == nil {
		name = doc.Str("metadata", "name")
	} else {
		one.name, _ = regexp.Compile("^(?:" + cmp.Or(target.Str("name"), ".*") + ")$")
		one.labels, _ = labels.Parse(target.Str("labelSelector"))
	}
	p.byName[name] = append(p.byName[name], one)
}

// on returns the patches that seem to have been applied to a built object.
func (p *patches) on(o *manifest.Object) []patch {
	candidates := slices.Concat(p.byName[o.Name], p.byName[""])
	if o.FormerName != "" {
		candidates = slices.Concat(p.byName[o.FormerName], candidates)
	}
	return slices.DeleteFunc(candidates, func(one patch) bool { return !one.isFor(o) })
}

// replacedLists returns the lists of a custom resource that a reader would expect a patch to merge by name.
func replacedLists(o *manifest.Object) []tree.Path {
	var lists []tree.Path
	pod := manifest.PodSpecPath(o)
	if o.RunsServers() {
		server := pod[:len(pod)-2] // the pod's spec is at template.spec of the server's
		lists = append(lists, server.To("ports"))
	} else if o.Kind != "Rollout" {
		return nil
	}
	return append(lists, pod.To("containers"), pod.To("initContainers"), pod.To("volumes"))
}

// losses compares a built object with its source, and returns what merge patches have dropped.
func (p *patches) losses(source *tree.Node, built *manifest.Object) []manifest.PatchLoss {
	var losses []manifest.PatchLoss
	for _, at := range replacedLists(built) {
		before, after := source.Get(at...), built.Node.Get(at...)
		if len(p.byName) == 0 || len(missing(before, after, "")) == 0 {
			continue
		}
		for _, one := range slices.Backward(p.on(built)) {
			list := one.doc.Get(at...)
			if !explains(list, after) {
				continue
			}
			// What the patch has and the result lacks was removed on purpose, by null or by a later JSON patch.
			omitted := missing(before, list, "")
			lost := slices.DeleteFunc(missing(before, after, ""), func(name string) bool {
				return !slices.Contains(omitted, name)
			})
			if len(lost) > 0 {
				losses = append(losses, manifest.PatchLoss{Patch: list.Pos, Path: at, Lost: lost})
			}
			break
		}
	}
	return losses
}

func (p patch) isFor(o *manifest.Object) bool {
	if p.target == nil {
		return p.doc.Str("kind") == o.Kind
	}
	own := labels.Set{}
	for _, label := range o.Node.Get("metadata", "labels").Children() {
		own[label.Key] = label.Text
	}
	return cmp.Or(p.target.Str("kind"), o.Kind) == o.Kind && p.labels != nil && p.labels.Matches(own) &&
		p.name != nil && (p.name.MatchString(o.Name) || p.name.MatchString(cmp.Or(o.FormerName, o.Name)))
}

// explains reports whether a built list holds the items of a patch's list. A $patch directive, which says
// that the author knows how the list is treated, is no item of the result.
func explains(patched, built *tree.Node) bool {
	return len(patched.Children()) > 0 && !slices.ContainsFunc(patched.Kids, func(item *tree.Node) bool {
		return item.Has("$patch") || counterpart(item, built) == nil
	})
}

// missing names the fields, and the named list items, that before has and after lacks.
func missing(before, after *tree.Node, prefix string) []string {
	var names []string
	for _, kid := range before.Children() {
		name := kid.Key
		if before.Kind == tree.List {
			name = kid.Str("name")
		}
		if name == "" || kid.Kind == tree.Null {
			continue
		}
		if match := counterpart(kid, after); match == nil {
			names = append(names, prefix+name)
		} else {
			names = append(names, missing(kid, match, prefix+name+".")...)
		}
	}
	return names
}
