package agonesrules

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

const karpenterOptOut = "karpenter.sh/do-not-disrupt"

// matchRules are about objects that every cluster accepts, and that later end a match or strand its players.
func matchRules() []check.Rule {
	return []check.Rule{
		check.Policy("preemption",
			"Nothing outranks a game server on nodes that they may share. On a full node the scheduler would end a match "+
				"to make room, whatever the disruption budget says. It is a warning for plain files.",
			"set preemptionPolicy: Never on the PriorityClass, give the game servers a class that is at least as high, "+
				"or keep the two on different nodes", check.OnPod(preemptsServers)),
		check.Policy("karpenter-eviction",
			"A server with eviction.safe: OnUpgrade on Karpenter's nodes has Karpenter's own annotation. "+
				"It is a warning for plain files.",
			`give the pod the annotation "`+karpenterOptOut+`": "true", or use eviction.safe: Never`,
			check.OnServer(karpenterEviction)),
		check.Warning("dead-game",
			"No ordinary second container keeps a pod running after its game has died, which leaves the server Allocated.",
			"make it an init container with restartPolicy: Always; in a project, list it in sidecars and leave "+
				"nativeSidecars on", check.OnServer(deadGame)),
		check.Warning("allocation-selects-nothing", "An allocation's selectors can match a server of some Fleet.",
			"select the labels of a Fleet's template, or "+agones.FleetLabel, check.On(allocationSelectors)),
	}
}

// allServers are the objects of a Set that make game servers with pods.
type allServers []*check.Object

func servers(c *check.Run) allServers {
	return check.Kept(c, func() (found allServers) {
		for o := range c.Objects() {
			if o.Pod != nil && o.Pod.Server != nil && !o.Pod.Local {
				found = append(found, o)
			}
		}
		return found
	})
}

func preemptsServers(c *check.Run, p *check.Pod) {
	// A pod that names no class can outrank a server only if some class is the default, or is negative.
	if p.Spec.PriorityClassName == "" && len(c.OfKind("PriorityClass", "")) == 0 {
		return
	}
	own, known := c.PriorityClass(p.Spec.PriorityClassName)
	if !known || own.PreemptionPolicy != nil && *own.PreemptionPolicy == corev1.PreemptNever {
		return
	}
	for _, victim := range servers(c) {
		class, known := c.PriorityClass(victim.Pod.Spec.PriorityClassName)
		evictable := victim.Pod.Server.Eviction != nil && victim.Pod.Server.Eviction.Safe == "Always"
		if known && class.Value < own.Value && !evictable && mayShareNodes(p.Spec, victim.Pod.Spec) {
			c.At(p.At.To("priorityClassName")).ErrorIf(c.Set.Generated).
				Say("priority %d outranks the %d of %s, so on a full node the scheduler ends a match to make room",
					own.Value, class.Value, victim)
			return
		}
	}
}

// mayShareNodes is false if two pods ask for labels that no node can both have, or if a taint keeps them apart.
func mayShareNodes(a, b *corev1.PodSpec) bool {
	aTolerates, bTolerates := toleratesMore(a, b), toleratesMore(b, a)
	for _, x := range nodeTerms(a) {
		for _, y := range nodeTerms(b) {
			tainted := aTolerates && x.picksOwnPool(y) || bTolerates && y.picksOwnPool(x)
			if !tainted && !x.excludes(y) && !y.excludes(x) {
				return true
			}
		}
	}
	return false
}

// nodeTerm is a list of requirements that one node must meet together.
type nodeTerm []corev1.NodeSelectorRequirement

// nodeTerms returns the ways in which a node can suit a pod. There is always at least one.
func nodeTerms(spec *corev1.PodSpec) (terms []nodeTerm) {
	var always nodeTerm
	for key, value := range spec.NodeSelector {
		always = append(always,
			corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}})
	}
	if a := spec.Affinity; a != nil && a.NodeAffinity != nil {
		if required := a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution; required != nil {
			for _, term := range required.NodeSelectorTerms {
				terms = append(terms, slices.Concat(always, term.MatchExpressions))
			}
		}
	}
	if terms == nil {
		return []nodeTerm{always}
	}
	return terms
}

// picksOwnPool reports whether the term needs a label that the other term does not need. A pod that picks a pool
// and tolerates a taint is taken to run only on tainted nodes. A system, an architecture or a zone is no pool.
func (t nodeTerm) picksOwnPool(other nodeTerm) bool {
	general := []string{corev1.LabelOSStable, corev1.LabelArchStable, corev1.LabelTopologyZone, corev1.LabelTopologyRegion}
	return slices.ContainsFunc(t, func(need corev1.NodeSelectorRequirement) bool {
		return needsLabel(need) && !slices.Contains(general, need.Key) &&
			!slices.ContainsFunc(other, func(test corev1.NodeSelectorRequirement) bool {
				return test.Key == need.Key && needsLabel(test)
			})
	})
}

func needsLabel(test corev1.NodeSelectorRequirement) bool {
	return test.Operator == corev1.NodeSelectorOpIn || test.Operator == corev1.NodeSelectorOpExists
}

// excludes reports whether the term needs a label that the other term forbids.
func (t nodeTerm) excludes(other nodeTerm) bool {
	for _, need := range t {
		if !needsLabel(need) {
			continue
		}
		for _, test := range other {
			allows := func(value string) bool {
				return slices.Contains(test.Values, value) == (test.Operator == corev1.NodeSelectorOpIn)
			}
			onValues := len(need.Values) > 0 &&
				(test.Operator == corev1.NodeSelectorOpIn || test.Operator == corev1.NodeSelectorOpNotIn)
			if test.Key == need.Key && (test.Operator == corev1.NodeSelectorOpDoesNotExist ||
				onValues && !slices.ContainsFunc(need.Values, allows)) {
				return true
			}
		}
	}
	return false
}

// toleratesMore reports whether pod a tolerates a pool's taint that keeps pod b away.
// The taints that Kubernetes puts on an unhealthy node mark no pool.
func toleratesMore(a, b *corev1.PodSpec) bool {
	return slices.ContainsFunc(a.Tolerations, func(t corev1.Toleration) bool {
		alike := func(other corev1.Toleration) bool {
			return other.Key == "" || other.Key == t.Key && (other.Value == t.Value ||
				other.Operator == corev1.TolerationOpExists || t.Operator == corev1.TolerationOpExists)
		}
		return t.Key != "" && t.Effect != corev1.TaintEffectPreferNoSchedule &&
			!strings.HasPrefix(t.Key, "node.kubernetes.io/") && !slices.ContainsFunc(b.Tolerations, alike)
	})
}

func karpenterEviction(c *check.Run, s *check.Server) {
	if s.Eviction == nil || s.Eviction.Safe != "OnUpgrade" || s.Pod.Meta.Annotations[karpenterOptOut] == "true" {
		return
	}
	// Karpenter's own labels start with karpenter.sh/, and those of its providers with karpenter.k8s.aws/ and the like.
	ofKarpenter := func(test corev1.NodeSelectorRequirement) bool {
		return strings.HasPrefix(test.Key, "karpenter.") && test.Operator != corev1.NodeSelectorOpDoesNotExist
	}
	if slices.ContainsFunc(slices.Concat(nodeTerms(s.Pod.Spec)...), ofKarpenter) || len(c.OfKind("NodePool", "")) > 0 {
		c.At(s.At.To("eviction.safe")).ErrorIf(c.Set.Generated).
			Say("Karpenter does not read the annotation that OnUpgrade relies on, so it ends matches to pack nodes")
	}
}

func deadGame(c *check.Run, s *check.Server) {
	if _, found := s.Pod.Container(s.Container); !found || !c.Cluster.Enabled(agones.SidecarContainers) {
		return
	}
	for _, one := range s.Pod.Containers {
		if !one.Init && one.Name != s.Container {
			c.At(one.At.To("name")).
				Say("the container %q keeps the pod running after the game dies, and the server then stays Allocated", one.Name)
			return
		}
	}
}

func allocationSelectors(c *check.Run, a *agones.GameServerAllocation) {
	fleets := c.OfKind("Fleet", c.Self.CreatedIn)
	if len(fleets) == 0 || a.Spec.MultiClusterSetting.Enabled || len(c.OfKind("GameServer", c.Self.CreatedIn)) > 0 {
		return
	}
	for i, selector := range a.Spec.Selectors {
		// An Allocated server also has the labels that earlier allocations gave it.
		if selector.GameServerState == "Allocated" {
			continue
		}
		for _, key := range check.SortedKeys(selector.MatchLabels) {
			value := selector.MatchLabels[key]
			gives := func(fleet *check.Object) bool {
				_, reused := a.Spec.Metadata.Labels[key]
				return reused || key == agones.FleetLabel && value == fleet.Name ||
					fleet.Node.Str("spec", "template", "metadata", "labels", key) == value
			}
			// The game sets the labels that start with agones.dev/sdk-.
			if strings.HasPrefix(key, "agones.dev/sdk-") || slices.ContainsFunc(fleets, gives) ||
				c.Set.Elsewhere.Defines(manifest.ID{Kind: "Fleet", Namespace: c.Self.CreatedIn, Name: value}) {
				continue
			}
			c.At(check.Root("spec.selectors").Item(i).To("matchLabels").Key(key)).
				Fix(diag.DidYouMean(key, []string{agones.FleetLabel})).
				Say("no Fleet here gives its servers the label %s=%s, so this selector matches none of them", key, value)
		}
	}
}
