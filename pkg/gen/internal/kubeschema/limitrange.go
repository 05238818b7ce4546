package kubeschema

import (
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/tree"
)

func limitRangeRows(t tables) {
	row[corev1.LimitRangeSpec](t, tags{"limits": "unique=type"})
	row[corev1.LimitRangeItem](t, tags{"type": "required,format=limittype"}, limitType, limitNames, limitOrder,
		limitRatios)
}

func limitType(n *tree.Node) (string, string) {
	switch corev1.LimitType(n.Str("type")) {
	case corev1.LimitTypePod:
		for _, name := range []string{"default", "defaultRequest"} {
			if len(n.Get(name).Children()) > 0 {
				return name, "a limit of type Pod cannot have " + name
			}
		}
	case corev1.LimitTypePersistentVolumeClaim:
		if n.Get("min", "storage") == nil && n.Get("max", "storage") == nil {
			return "max", "a limit on claims needs a min or a max for storage"
		}
	}
	return "", ""
}

func limitNames(n *tree.Node) (string, string) {
	forPods := n.Str("type") == "Pod" || n.Str("type") == "Container"
	for _, field := range n.Kids {
		for _, name := range field.Keys() {
			anyResource := isQualified(name) && (strings.Contains(name, "/") || quotaResource(name) || name == "storage")
			if !anyResource || forPods && !containerResource(name) {
				return field.Key, quoted(name) + " is not a resource of a " + n.Str("type")
			}
		}
	}
	return "", ""
}

func limitOrder(n *tree.Node) (string, string) {
	rising := []string{"min", "defaultRequest", "default", "max"}
	for i, low := range rising {
		for _, name := range n.Get(low).Keys() {
			least, _ := n.Get(low, name).Quantity()
			for _, high := range rising[i+1:] {
				if most, ok := n.Get(high, name).Quantity(); ok && least.Cmp(most) > 0 {
					return low, "the " + low + " of " + name + " is above its " + high
				}
			}
		}
	}
	for _, request := range n.Get("defaultRequest").Children() {
		limit := n.Get("default", request.Key)
		if limit == nil && n.Str("type") == "Container" {
			limit = n.Get("max", request.Key)
		}
		least, _ := request.Quantity()
		if most, ok := limit.Quantity(); ok && !Overcommittable(request.Key) && least.Cmp(most) != 0 {
			return "defaultRequest",
				request.Key + " cannot be overcommitted, so its default request must equal its default limit"
		}
	}
	return "", ""
}

func limitRatios(n *tree.Node) (string, string) {
	const at = "maxLimitRequestRatio"
	for _, entry := range n.Get(at).Children() {
		ratio, _ := entry.Quantity()
		least, hasMin := n.Get("min", entry.Key).Quantity()
		most, hasMax := n.Get("max", entry.Key).Quantity()
		switch {
		case ratio.CmpInt64(1) < 0:
			return at, "the ratio of " + entry.Key + " is below 1"
		case hasMin && hasMax && float64(ratio.MilliValue())/1000 > float64(most.MilliValue())/float64(least.MilliValue()):
			return at, "the ratio of " + entry.Key + " is above its max divided by its min"
		}
	}
	return "", ""
}
