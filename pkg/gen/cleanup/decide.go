package cleanup

import (
	"cmp"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetgen/pkg/gen/internal/cluster/live"
	"fleetgen/pkg/gen/internal/manifest"
)

// facts is all that the decisions about one site rest on.
type facts struct {
	// objects is the whole namespace, and leftovers are the objects in it that Argo CD no longer wants.
	objects, leftovers []*object
	// inOut has what out/ on disk deploys to the site, and written what any commit of out/ has had for it.
	inOut, written map[key]bool
	// departed is true if the cluster has left git, and noPrune if its Application has prune: false.
	departed, noPrune bool
}

// decide says what becomes of each leftover, in the order in which to act: autoscalers, since they would undo a drain,
// then Fleets, and then the rest.
func (f facts) decide() []Item {
	var items []Item
	var autoscalers, fleets, others []*object
	owners := claimOwners(f.objects)
	for _, o := range f.leftovers {
		switch reason := f.reasonToKeep(o, owners); {
		case f.inOut[o.key]:
			items = append(items, o.blocked("out/ has it, and Argo CD does not want it; push or pull first"))
		case reason != "":
			items = append(items, o.item(Keep, reason))
		case o.is("FleetAutoscaler") && !f.departed:
			autoscalers, items = append(autoscalers, o), append(items, o.item(Delete, ""))
		case o.is("Fleet"), o.is("GameServer"):
			fleets = append(fleets, o)
		default:
			others = append(others, o)
		}
	}
	for _, o := range fleets {
		items = append(items, f.retire(o, autoscalers))
	}
	// Where a whole cluster has left git, its matches still need its services, policies and accounts.
	if f.departed && slices.ContainsFunc(items, func(i Item) bool { return i.Action != Delete && i.object.is("Fleet") }) {
		for _, o := range others {
			items = append(items, o.blocked("the Fleets go first"))
		}
		return items
	}
	return append(items, f.deleteUnused(others)...)
}

// reasonToKeep says why only a person may delete an object, or returns "".
func (f facts) reasonToKeep(o *object, claimOwners map[types.UID]string) (reason string) {
	switch {
	case !f.written[o.key]:
		reason = "no commit of out/ in this clone has had it"
	case f.noPrune:
		reason = "its Application has prune: false"
	case claimOwners[o.meta.UID] != "":
		reason = "the claim " + claimOwners[o.meta.UID] + " would go with it"
	case mayHoldData(o):
		reason = "it may hold data"
	}
	if reason != "" && (o.is("Fleet") || o.is("GameServerSet") || o.is("GameServer")) {
		reason += "; deleting it ends its matches"
	}
	return reason
}

func mayHoldData(o *object) bool {
	switch o.Kind {
	case "Fleet", "GameServer", "ConfigMap", "Secret", "ExternalSecret", "SealedSecret", "SecretStore", "Certificate",
		"ServiceAccount", "Role", "RoleBinding", "PodDisruptionBudget", "Job":
		return false // fleetgen itself guards these from Argo CD
	case "FleetAutoscaler", "GameServerAllocationPolicy", "Deployment", "Rollout", "DaemonSet", "CronJob", "Service",
		"HorizontalPodAutoscaler", "Ingress", "NetworkPolicy", "PrometheusRule", "ServiceMonitor", "PodMonitor":
		return o.guarded
	}
	return true
}

// claimOwners maps each object that owns a volume claim, directly or through other objects, to that claim's name.
func claimOwners(objects []*object) map[types.UID]string {
	ownersOf, claims := map[types.UID][]metav1.OwnerReference{}, map[types.UID]string{}
	for _, o := range objects {
		ownersOf[o.meta.UID] = o.meta.OwnerReferences
	}
	var mark func(owned types.UID, claim string)
	mark = func(owned types.UID, claim string) {
		for _, owner := range ownersOf[owned] {
			// A pod's own claim is scratch space. Counting it would keep a Fleet from ever being drained.
			if claims[owner.UID] == "" && owner.Kind != "Pod" {
				claims[owner.UID] = claim
				mark(owner.UID, claim)
			}
		}
	}
	for _, o := range objects {
		if o.Kind == "PersistentVolumeClaim" {
			mark(o.meta.UID, o.Name)
		}
	}
	return claims
}

// inUse is true also for a server that is being deleted, whose players have until its pod's grace period ends.
func (o *object) inUse() bool { return o.state == live.Allocated || o.state == live.Reserved }

// retire scales a Fleet to zero, and deletes it once no match can start on it. It also takes a lone GameServer.
//
// Having no Allocated server is not enough, because a Ready one could be allocated just before the deletion, and a
// set could still make one. So the Fleet and its sets must want none, and every server that is left must be ending.
// If anything scales the Fleet up or allocates the lone server in the meantime, its version changes and the deletion
// fails.
func (f facts) retire(fleet *object, deletedAutoscalers []*object) Item {
	if fleet.is("GameServer") && fleet.inUse() {
		return fleet.item(Wait, "it is "+fleet.state)
	} else if fleet.is("GameServer") {
		return fleet.item(Delete, "")
	}
	autoscaler := slices.IndexFunc(f.objects, func(o *object) bool {
		return o.is("FleetAutoscaler") && o.fleet == fleet.Name && !slices.Contains(deletedAutoscalers, o)
	})
	if f.departed && (!fleet.stopped || autoscaler >= 0) {
		return fleet.item(Keep, "it was not drained before its cluster left git; deleting it ends its matches")
	} else if autoscaler >= 0 {
		return fleet.blocked("the FleetAutoscaler " + f.objects[autoscaler].Name + " would scale it up again")
	}
	sets, growing := map[string]bool{}, []*object{fleet}
	for _, o := range f.objects {
		if o.is("GameServerSet") && metav1.IsControlledBy(&o.meta, &fleet.meta) {
			sets[o.Name], growing = true, append(growing, o)
		}
	}
	matches, idle := 0, 0
	for _, o := range f.objects {
		switch {
		case !o.is("GameServer") || o.fleet != fleet.Name && !sets[o.set]:
		case o.inUse():
			matches++
		case !slices.Contains([]string{live.Shutdown, live.Unhealthy, live.Error}, o.state) &&
			(o.state != live.Ready || o.meta.DeletionTimestamp == nil):
			idle++
		}
	}
	growing = slices.DeleteFunc(growing, func(o *object) bool { return o.stopped })
	if matches+idle+len(growing) == 0 {
		return fleet.item(Delete, "")
	}
	item := fleet.item(Drain, fmt.Sprintf("servers left: %d in use, %d idle", matches, idle))
	item.stop, item.soon = growing, matches == 0
	return item
}

// deleteUnused deletes the candidates that no object of the namespace uses, whoever deployed that object.
func (f facts) deleteUnused(candidates []*object) []Item {
	users := map[manifest.Resource]string{}
	stays := func(o *object) {
		for _, resource := range o.needs {
			users[resource] = cmp.Or(users[resource], o.Kind+"/"+o.Name)
		}
	}
	going := map[*object]bool{}
	for _, o := range candidates {
		going[o] = true
	}
	for _, o := range f.objects {
		if !going[o] {
			stays(o)
		}
	}
	// A candidate that stays keeps other objects in use: a secret keeps its store, and the store keeps its account.
	var waiting []Item
	for before := -1; before != len(waiting); {
		before = len(waiting)
		for _, o := range candidates {
			used := slices.IndexFunc(o.provides, func(r manifest.Resource) bool { return users[r] != "" })
			if going[o] && used >= 0 {
				going[o], waiting = false, append(waiting, o.item(Wait, users[o.provides[used]]+" uses it"))
				stays(o)
			}
		}
	}
	var items []Item
	for _, o := range candidates {
		if going[o] {
			items = append(items, o.item(Delete, ""))
		}
	}
	return append(items, waiting...)
}

func (o *object) item(action Action, reason string) Item {
	return Item{Kind: o.Kind, Name: o.Name, Action: action, Reason: reason, object: o}
}

// blocked is the item for an object that no time frees by itself.
func (o *object) blocked(reason string) Item {
	item := o.item(Wait, reason)
	item.blocked = true
	return item
}
