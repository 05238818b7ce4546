package overlay

import (
	"path"
	"slices"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// patches holds the merge patches of a build.
type patches struct {
	// targets has the files that are listed as patches. The target is nil where the patch names its own object.
	targets map[string]*tree.Node
	// byName files each patch under the name that it is for. A patch with a target is under "".
	byName map[string][]patch
}

type patch struct{ doc, target *tree.Node }

// addListed notes the patches that a kustomization holds or names.
func (p *patches) addListed(dir string, kustomization *tree.Node) {
	add := func(file, inline, target *tree.Node) {
		if file != nil {
			p.targets[relative(path.Join(dir, file.Text))] = target
		}
		if inline == nil {
			return
		}
		docs, _ := tree.ParseYAML("", []byte(inline.Text)) // screening has refused what does not parse
		for _, doc := range docs {
			doc.Walk(func(n *tree.Node) bool {
				n.Pos = inline.Pos
				return true
			})
			p.add(patch{doc, target})
		}
	}
	for _, entry := range kustomization.Get("patches").Children() {
		add(entry.Get("path"), entry.Get("patch"), entry.Get("target"))
	}
	for _, entry := range kustomization.Get("patchesStrategicMerge").Children() {
		add(entry, entry, nil)
	}
}

func (p *patches) addFile(name string, doc *tree.Node) {
	if target, listed := p.targets[name]; listed {
		p.add(patch{doc, target})
	}
}

func (p *patches) add(one patch) {
	name := ""
	if one.target == nil {
		name = one.doc.Str("metadata", "name")
	}
	if one.doc.Kind == tree.Map {
		p.byName[name] = append(p.byName[name], one)
	}
}

// replacedLists returns the lists of a custom resource that a reader would expect a patch to merge by name.
func replacedLists(kind string) []tree.Path {
	var lists []tree.Path
	var pod tree.Path
	switch kind {
	case "Fleet", "GameServerSet":
		server := tree.Path{"spec", "template", "spec"}
		pod, lists = server.To("template", "spec"), []tree.Path{server.To("ports")}
	case "GameServer":
		pod, lists = tree.ParsePath("spec.template.spec"), []tree.Path{{"spec", "ports"}}
	case "Rollout":
		pod = tree.ParsePath("spec.template.spec")
	default:
		return nil
	}
	return append(lists, pod.To("containers"), pod.To("initContainers"), pod.To("volumes"))
}

// losses compares a built object with its source, and returns what merge patches have dropped.
func (p *patches) losses(source *tree.Node, built *manifest.Object) []manifest.PatchLoss {
	var losses []manifest.PatchLoss
	for _, at := range replacedLists(built.Kind) {
		before, after := source.Get(at...), built.Node.Get(at...)
		if len(p.byName) == 0 || len(missing(before, after, "")) == 0 {
			continue
		}
		candidates := slices.Concat(p.byName[source.Str("metadata", "name")], p.byName[built.Name], p.byName[""])
		for _, one := range slices.Backward(candidates) {
			list := one.doc.Get(at...)
			if !one.isFor(built) || !explains(list, after) {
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
	if p.target != nil {
		return p.target.Str("kind") == "" || p.target.Str("kind") == o.Kind
	}
	return p.doc.Str("kind") == o.Kind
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
