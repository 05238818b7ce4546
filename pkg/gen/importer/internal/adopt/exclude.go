package adopt

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

const madeByCluster = "made by the cluster or a controller"

// isLive reports whether an object has been through an API server.
func isLive(o *manifest.Object) bool {
	meta := o.Node.Get("metadata")
	return meta.Has("uid") || meta.Has("resourceVersion") || meta.Has("managedFields") || meta.Has("creationTimestamp")
}

// reasonToExclude says why an object does not belong in git, or "".
func (s *Source) reasonToExclude(o *manifest.Object) string {
	meta, live := o.Node.Get("metadata"), s.live[o]
	switch {
	case nonEmpty(meta.Get("ownerReferences")) != nil, live && isMadeByCluster(o):
		return madeByCluster
	case meta.Has("deletionTimestamp"):
		return "being deleted"
	case is(o, "ApplicationSet.argoproj.io", "AppProject.argoproj.io"):
		return "fleetgen writes its own in out/argocd"
	case is(o, "GameServerAllocation.allocation.agones.dev"):
		return "a request, which a cluster does not store"
	case o.Role.InRelease():
		return "fleetgen's own check of a rollout; trial, drain and project.hookImage bring it back"
	case strings.Contains(o.Annotation("helm.sh/hook"), "test"):
		return "a Helm test, which Argo CD never runs"
	case live && is(o, "Pod", "Job.batch", "GameServer.agones.dev"):
		return "runs once, and a sync would start it again"
	case o.Name == "" && meta.Has("generateName") && !isWorkload(o):
		return "has only a generateName, and Kustomize needs a name"
	}
	return ""
}

// isMadeByCluster reports whether a live object is one that appears without an owner, and without being asked for.
func isMadeByCluster(o *manifest.Object) bool {
	switch o.Kind {
	case "Endpoints", "EndpointSlice", "Event", "Lease", "PodMetrics", "ControllerRevision":
		return true
	case "GameServer", "GameServerSet":
		return o.Node.Has("metadata", "labels", agones.FleetLabel)
	case "ConfigMap":
		return o.Name == "kube-root-ca.crt" || o.Name == "istio-ca-root-cert" || o.Name == "openshift-service-ca.crt"
	case "ServiceAccount":
		return o.Name == "default"
	case "Secret":
		return slices.Contains([]string{"helm.sh/release.v1", "kubernetes.io/service-account-token"}, o.Node.Str("type"))
	}
	return false
}

// setSecretsAside runs before anything that could quote a value in a finding.
func (s *Source) setSecretsAside() {
	s.remove(func(o *manifest.Object) string {
		if !strings.EqualFold(o.Kind, "Secret") {
			return embeddedSecret(o)
		}
		keys := slices.Concat(o.Node.Get("data").Keys(), o.Node.Get("stringData").Keys())
		s.Secrets = append(s.Secrets, PlainSecret{o.Name, slices.Compact(slices.Sorted(slices.Values(keys)))})
		return "a plain Secret, whose values never go into git"
	})
}

// embeddedSecret is the reason to leave out an object that wraps a Secret's manifest, or "".
func embeddedSecret(o *manifest.Object) (reason string) {
	o.Node.Walk(func(n *tree.Node) bool {
		if n.Str("kind") == "Secret" && (n.Has("data") || n.Has("stringData")) {
			reason = "holds a plain Secret, whose values never go into git"
		}
		return reason == ""
	})
	return reason
}

// setSDKAccountAside leaves the SDK account to the Agones chart or to out/base, whichever
// made it. One that the user wrote stays among the objects.
func (s *Source) setSDKAccountAside() {
	for _, o := range s.Objects {
		protected := o.Annotation(argocd.SyncOptionsAnnotation) == protectedSync
		if isSDKAccount(o) && protected && !o.Node.Has("metadata", "labels") {
			s.sdkAccount = append(s.sdkAccount, o)
		}
	}
	if len(s.sdkAccount) != 3 {
		s.sdkAccount = nil
	}
	s.remove(func(o *manifest.Object) string {
		labels := o.Node.Get("metadata", "labels")
		switch {
		case slices.Contains(s.sdkAccount, o):
			return "out/base holds it"
		case s.live[o] && strings.HasPrefix(labels.Str("chart"), "agones-1."),
			s.live[o] && isSDKAccount(o) && labels.Str("app.kubernetes.io/managed-by") == "Helm":
			return "the Agones chart owns it"
		}
		return ""
	})
}

func isSDKAccount(o *manifest.Object) bool {
	return slices.Contains([]string{
		"ServiceAccount/" + agones.SDKAccount,
		"RoleBinding/" + agones.SDKBinding,
		"PodDisruptionBudget/" + agones.EvictionBudget,
	}, o.String())
}

// isOneObject reports whether a document holds a single object. Two without a --- between them could hide a Fleet
// in a Secret, or the reverse.
func (s *Source) isOneObject(o *manifest.Object) bool {
	for _, n := range o.Node.RepeatedKeys() {
		if n.Parent == o.Node {
			finding := s.report(ruleRepeated, o, tree.Path{n.Key}, "the key %q is written twice", n.Key)
			finding.Pos = n.Pos
			finding.Remedy = "keep one of the two; if they belong to two objects, put a --- line between those"
			return false
		}
	}
	return true
}

// dropRepeatedKeys keeps the last of a repeated key, as kubectl and Argo CD do.
func (s *Source) dropRepeatedKeys(o *manifest.Object) {
	for _, n := range o.Node.RepeatedKeys() {
		take(n.Parent, n.Key)
		finding := s.report(ruleRepeated, o, n.Path(), "the key %q is written twice; the later one is imported", n.Key)
		finding.Severity, finding.Pos, finding.Remedy = diag.Warning, n.Pos, "check that the later one is what runs"
	}
}

func (s *Source) dropRepeatedObjects() {
	last := map[manifest.ID]*manifest.Object{}
	for _, o := range s.Objects {
		last[o.ID()] = o
	}
	s.Objects = slices.DeleteFunc(s.Objects, func(o *manifest.Object) bool {
		later := last[o.ID()]
		if later == o || o.Name == "" {
			return false
		}
		if !tree.Equal(o.Node, later.Node) {
			finding := s.report(ruleRepeated, later, tree.Path{"metadata", "name"},
				"it is also defined, differently, at %s", o.Node.Pos)
			if o.Node.Pos.File == later.Node.Pos.File && o.Node.Pos != later.Node.Pos {
				finding.Severity, finding.Remedy = diag.Warning, "check that this later one, which is imported, is what runs"
			}
		}
		return true
	})
}
