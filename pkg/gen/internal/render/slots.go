package render

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
	"fleetgen/pkg/gen/layout"
)

// slottedFile is manifest.NewFile for objects with a list that has an item for each region or workload. It writes
// those items in slots, so that branches merge. nameOf returns the region or workload that an item is about.
func slottedFile(name string, nameOf func(item *tree.Node) string, objects ...*manifest.Object) manifest.File {
	var documents []string
	for _, o := range objects {
		// The object in memory gets the order that it has in the file.
		if list := o.Node.Get(growingList(o.Kind)...); list != nil {
			items := list.Kids
			slices.SortStableFunc(items, func(a, b *tree.Node) int { return layout.Slot(nameOf(a)) - layout.Slot(nameOf(b)) })
			list.Kids = nil
			for _, item := range items {
				list.Add(item)
			}
		}
		document := o.Node.Clone()
		list := document.Get(growingList(o.Kind)...)
		if len(list.Children()) == 0 {
			documents = append(documents, string(document.YAML()))
			continue
		}
		var entries []layout.Entry
		for _, item := range list.Kids {
			alone := &tree.Node{Kind: tree.List, Kids: []*tree.Node{item}}
			entries = append(entries, layout.Entry{Name: nameOf(item), Lines: string(alone.YAML())})
		}
		// The YAML writer knows no comments, so the slots replace the line of a placeholder.
		const placeholder = "FLEETGEN_SLOTS"
		list.Kids = []*tree.Node{{Kind: tree.String, Text: placeholder}}
		before, after, _ := strings.Cut(string(document.YAML()), "- "+placeholder+"\n")
		head := strings.TrimRight(before, " ")
		documents = append(documents, head+layout.Slotted(before[len(head):], entries)+after)
	}
	return manifest.File{Path: name, Data: []byte(manifest.Header + strings.Join(documents, "---\n"))}
}

func growingList(kind string) tree.Path {
	switch kind {
	case "ApplicationSet":
		return tree.Path{"spec", "generators", "0", "list", "elements"}
	case "AppProject":
		return tree.Path{"spec", "destinations"}
	}
	return tree.Path{"resources"}
}
