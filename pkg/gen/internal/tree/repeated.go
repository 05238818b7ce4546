package tree

// RepeatedKeys returns each field at or below n whose name an earlier sibling already has.
func (n *Node) RepeatedKeys() []*Node {
	var repeated []*Node
	seen := map[string]*Node{} // by key, the Map in which it was last seen
	n.Walk(func(parent *Node) bool {
		if parent.Kind == Map && len(parent.Kids) > 1 {
			for _, kid := range parent.Kids {
				if seen[kid.Key] == parent {
					repeated = append(repeated, kid)
				}
				seen[kid.Key] = parent
			}
		}
		return true
	})
	return repeated
}
