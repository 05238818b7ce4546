package render

import "fleetgen/pkg/gen/internal/tree"

// spellOutChain adds the empty values that Agones's webhook would add to a chain. A list is applied as a whole, so
// without them every sync sends the chain again, and Agones refuses that once a schedule in it has ended.
func spellOutChain(chain *tree.Node) {
	floors := map[string]string{"buffer": "minReplicas", "counter": "minCapacity", "list": "minCapacity"}
	for _, entry := range chain.Children() {
		entry.Default("", "id")
		entry.Walk(func(n *tree.Node) bool {
			if n.Kind != tree.Map {
				return true
			}
			if floor := floors[n.Key]; floor != "" && n.Get(floor) == nil {
				zero := tree.Encode(0)
				zero.Key = floor
				n.Add(zero)
			}
			if n.Key == "schedule" {
				for _, key := range []string{"timezone", "startCron", "duration"} {
					n.Default("", "activePeriod", key)
				}
			}
			return true
		})
	}
}
