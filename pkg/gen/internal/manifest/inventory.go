package manifest

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/tree"
)

// Inventory is what has to be remembered of one cluster to tell whether a later edit would disrupt it.
type Inventory struct {
	Region, Cluster   string
	Server, Namespace string
	Application       string
	Workloads         []Workload
	// Provided are the secrets, ConfigMaps, accounts and other resources that the cluster's objects define.
	// A Secret that an operator fills is also listed under the kind of the operator's object, such as SealedSecret.
	Provided []Resource
	// Read are the keys that servers ask for by name, of the Secrets and ConfigMaps that the cluster's objects define.
	Read []Key

	// Uses has the first use of each resource that servers need. The index keeps none of the fields from here on.
	Uses []Use
	// Sources are the cluster's Secrets and ConfigMaps, other than configs, whose content never changes.
	Sources []Source
	// Unprotected are the needed resources that Argo CD would prune, as it would in the first release's output.
	Unprotected []Resource
}

// Key is one key of a Secret or a ConfigMap.
type Key struct {
	Resource
	Key string
}

// Source is a Secret or a ConfigMap, with its keys and the object that defines it.
type Source struct {
	Resource
	Keys   Keys
	Object Resource
	Place
}

// SecretOperators lists the kinds of object that own the Secret which they fill.
func SecretOperators() []string { return []string{"SealedSecret", "ExternalSecret"} }

// Place is a field of the input.
type Place struct {
	Pos   diag.Pos
	Field string
}

// Finding reports a rule at the place.
func (p Place) Finding(rule diag.Rule, message string) diag.Finding {
	return rule.At(p.Pos, p.Field, message)
}

func placeOf(o *Object, path tree.Path) Place {
	pos, field := o.Locate(path)
	return Place{pos, field}
}

// Use is a resource that servers need, and the place in the input that says so.
type Use struct {
	Resource
	Place
}

// Workload is a Fleet, Deployment or Rollout in an Inventory.
type Workload struct {
	Region, Cluster, Server, Namespace string
	Kind, Name                         string
	// Replicas is spec.replicas, or NoReplicas.
	Replicas   int
	Autoscaled bool
	// CountIgnored is true for an autoscaled workload whose live count a sync leaves alone, because of an ignore rule.
	CountIgnored bool
	// Schedules is the AutoscalerDigest of a Fleet's autoscaler.
	Schedules string
}

// WorkloadID is what makes two workloads the same, whatever their region and cluster are called.
type WorkloadID struct{ Server, Namespace, Kind, Name string }

// ID returns the workload's identity.
func (w Workload) ID() WorkloadID {
	return WorkloadID{CanonicalServer(w.Server), w.Namespace, w.Kind, w.Name}
}

// NoReplicas stands for a spec.replicas that is not written.
const NoReplicas = -1

// Draining reports whether the workload is held at no servers.
func (w Workload) Draining() bool { return w.Replicas == 0 && !w.Autoscaled }

// WorkloadsOf lists the workloads of several clusters.
func WorkloadsOf(inventories []Inventory) []Workload {
	lists := make([][]Workload, len(inventories))
	for i, inventory := range inventories {
		lists[i] = inventory.Workloads
	}
	return slices.Concat(lists...)
}

// Inventory describes the target.
func (t Target) Inventory() Inventory {
	in := Inventory{
		Region: t.Region, Cluster: t.Cluster, Server: t.Server, Namespace: t.Namespace,
		Application: t.Application, Workloads: t.Workloads(),
	}
	in.addSources(t.Objects)
	needed := map[Resource]bool{}
	for _, o := range t.Objects {
		if !o.RunsServers() || o.IsTrial() {
			continue
		}
		draining := slices.ContainsFunc(in.Workloads, func(w Workload) bool { return w.Name == o.Name && w.Draining() })
		for _, need := range Needs(o) {
			if !need.Optional && !needed[need.Resource] {
				needed[need.Resource], in.Uses = true, append(in.Uses, Use{need.Resource, placeOf(o, need.Path)})
			}
			if !draining {
				in.addRead(need)
			}
		}
	}
	for _, o := range t.Objects {
		if o.IsTrial() {
			continue
		}
		protected := argocd.HasOption(o.Annotation(argocd.SyncOptionsAnnotation), argocd.NoPrune)
		for _, resource := range Provides(o) {
			if protected || needed[resource] {
				in.Provided = append(in.Provided, resource)
			}
			if needed[resource] && !protected {
				in.Unprotected = append(in.Unprotected, resource)
			}
		}
	}
	return in
}

func (in *Inventory) addSources(objects []*Object) {
	for _, o := range objects {
		resource, keys, found := KeysOf(o)
		switch {
		case o.ConfigOf() != "":
			// Once a config is gone, a pod that named the config is left with the config's key or plain name.
			plain := o.Name[:max(0, strings.LastIndexByte(o.Name, '-'))]
			for _, name := range slices.Compact([]string{o.ConfigOf(), plain}) {
				in.Provided = append(in.Provided, Resource{"ConfigMap", name})
			}
		case found:
			in.Sources = append(in.Sources, Source{resource, keys, Resource{o.Kind, o.Name}, placeOf(o, nil)})
			if slices.Contains(SecretOperators(), o.Kind) && o.Node.Str("spec", "target", "creationPolicy") != "Merge" {
				in.Provided = append(in.Provided, Resource{o.Kind, resource.Name})
			}
		}
	}
}

func (in *Inventory) addRead(need Need) {
	for _, name := range need.Keys {
		key := Key{need.Resource, name}
		defined := slices.ContainsFunc(in.Sources, func(s Source) bool { return s.Resource == need.Resource })
		if defined && !need.Optional && !slices.Contains(in.Read, key) {
			in.Read = append(in.Read, key)
		}
	}
}

// Workloads lists the target's Fleets, Deployments and Rollouts.
func (t Target) Workloads() []Workload {
	autoscalers := map[string]*Object{}
	for _, o := range t.Objects {
		switch o.Kind {
		case "FleetAutoscaler":
			autoscalers["Fleet/"+o.Node.Str("spec", "fleetName")] = o
		case "HorizontalPodAutoscaler":
			target := o.Node.Get("spec", "scaleTargetRef")
			autoscalers[target.Str("kind")+"/"+target.Str("name")] = o
		}
	}
	var workloads []Workload
	for _, o := range t.Objects {
		if o.Kind != "Deployment" && o.Kind != "Rollout" && (o.Kind != "Fleet" || !o.RunsServers()) || o.IsTrial() {
			continue
		}
		replicas, err := strconv.Atoi(o.Node.Str("spec", "replicas"))
		if err != nil {
			replicas = NoReplicas
		}
		w := Workload{
			Region: t.Region, Cluster: t.Cluster, Server: t.Server, Namespace: t.Namespace,
			Kind: o.Kind, Name: o.Name, Replicas: replicas,
		}
		if autoscaler := autoscalers[o.String()]; autoscaler != nil {
			w.Autoscaled, w.CountIgnored, w.Schedules = true, t.ignoresCount(o), AutoscalerDigest(autoscaler)
		}
		workloads = append(workloads, w)
	}
	return workloads
}

func (t Target) ignoresCount(o *Object) bool {
	return t.Sync != nil && t.Sync.HasSyncOption(argocd.RespectIgnoreDifferences) &&
		slices.ContainsFunc(t.Sync.IgnoreDifferences, func(rule argocd.ResourceIgnoreDifferences) bool {
			return IgnoresReplicas(rule, o)
		})
}

// AutoscalerDigest identifies the whole of a FleetAutoscaler that may have schedules. It is empty for any other.
func AutoscalerDigest(o *Object) string {
	if policy := o.Node.Str("spec", "policy", "type"); policy != "Chain" && policy != "Schedule" {
		return ""
	}
	// Going through a map sorts the keys, which Kustomize does too.
	var object any
	_ = json.Unmarshal(o.Node.JSON(), &object) // a tree is always valid JSON
	data, _ := json.Marshal(object)
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
