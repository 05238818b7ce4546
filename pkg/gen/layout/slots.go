package layout

import (
	"fmt"
	"strings"
)

// Git reports a conflict when two branches change lines that touch, so in a sorted list two new entries often
// conflict. Lists that grow with the project therefore have fixed, numbered comment lines, and each entry stands
// after the one that its name selects. The count is a prime, so that similar names get different slots.
const slotCount = 31

// Entry is one or more whole lines of a list, and the name of the region or workload that they are about.
type Entry struct{ Name, Lines string }

// Slot returns the slot that a name selects, counting from 0.
func Slot(name string) (slot int) {
	for _, letter := range name {
		slot = (slot*11 + int(letter)) % slotCount
	}
	return slot
}

// Slotted writes entries in slots, with each line indented. Entries that share a slot keep their order.
func Slotted(indent string, entries []Entry) string {
	var slots [slotCount][]Entry
	for _, entry := range entries {
		slot := Slot(entry.Name)
		slots[slot] = append(slots[slot], entry)
	}
	var b strings.Builder
	b.WriteString(indent + "# The numbers keep entries apart, so that git can merge branches that change " +
		"different ones.\n")
	for i, slot := range slots {
		fmt.Fprintf(&b, "%s# %d\n", indent, i+1)
		for _, entry := range slot {
			for line := range strings.Lines(entry.Lines) {
				if line != "\n" {
					b.WriteString(indent)
				}
				b.WriteString(line)
			}
		}
	}
	return b.String()
}
