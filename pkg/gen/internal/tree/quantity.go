package tree

import (
	"regexp"

	"k8s.io/apimachinery/pkg/api/resource"
)

// vastExponent matches numbers that the library would spend minutes writing out in full.
var vastExponent = regexp.MustCompile(`[eE][-+]?0*[1-9][0-9]{3}`)

// Quantity reads n, which may be nil, as a Kubernetes quantity.
func (n *Node) Quantity() (q resource.Quantity, ok bool) {
	if vastExponent.MatchString(n.Str()) {
		return q, false
	}
	q, err := resource.ParseQuantity(n.Str())
	return q, err == nil
}
