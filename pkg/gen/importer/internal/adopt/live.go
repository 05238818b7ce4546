package adopt

import (
	"slices"
	"strconv"
	"strings"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// removeBookkeeping removes what a cluster, kubectl and Argo CD note on an object. It runs on files too, since
// they may once have been dumped from a cluster.
func removeBookkeeping(o *manifest.Object) {
	take(o.Node, "status")
	meta := o.Node.Get("metadata")
	for _, key := range []string{
		"uid", "resourceVersion", "generation", "creationTimestamp", "managedFields", "selfLink", "ownerReferences",
	} {
		take(meta, key)
	}
	for _, field := range []string{"labels", "annotations"} {
		if marks := meta.Get(field); isMap(marks) {
			marks.Kids = slices.DeleteFunc(marks.Kids, func(mark *tree.Node) bool { return isBookkeeping(mark.Key) })
		}
		trim(meta, field)
	}
	// A null is the same as nothing, in a manifest. In input it is a removal.
	o.Node.Walk(func(n *tree.Node) bool {
		if isMap(n) {
			n.Kids = slices.DeleteFunc(n.Kids, func(kid *tree.Node) bool { return kid.Kind == tree.Null })
		}
		return true
	})
}

func isBookkeeping(key string) bool {
	domain, _, _ := strings.Cut(key, "/")
	return slices.Contains([]string{
		// This annotation holds a whole earlier manifest, secrets included.
		"kubectl.kubernetes.io/last-applied-configuration",
		"argocd.argoproj.io/tracking-id", "argocd.argoproj.io/installation-id", "argocd.argoproj.io/instance",
		"agones.dev/sdk-version", "kubernetes.io/metadata.name", "cloud.google.com/neg-status",
		"deployment.kubernetes.io/revision", "rollout.argoproj.io/revision", "rollout.argoproj.io/workload-generation",
		"argo-rollouts.argoproj.io/managed-by-rollouts", "deprecated.daemonset.template.generation",
		"autoscaling.alpha.kubernetes.io/conditions", "autoscaling.alpha.kubernetes.io/current-metrics",
		"kustomize.toolkit.fluxcd.io/name", "kustomize.toolkit.fluxcd.io/namespace",
		"helm.toolkit.fluxcd.io/name", "helm.toolkit.fluxcd.io/namespace",
		"volume.kubernetes.io/selected-node", "volume.kubernetes.io/storage-provisioner",
		"volume.beta.kubernetes.io/storage-provisioner",
	}, key) || domain == "meta.helm.sh" || domain == "pv.kubernetes.io"
}

// defaults maps a path to the JSON that an API server writes there whenever it is left out. "" matches any value.
type defaults map[string]string

func (d defaults) drop(from *tree.Node) {
	for pattern, value := range d {
		path := tree.ParsePath(pattern)
		last := len(path) - 1
		each(from, path[:last], func(parent *tree.Node) {
			if value == "" || string(parent.Get(path[last]).JSON()) == value {
				take(parent, path[last])
			}
		})
	}
}

// dropDefaults takes out of a live object what the API server will put back by itself.
// The template of a Fleet or a Rollout is left alone: the API server adds no defaults there, so the user wrote them.
func dropDefaults(o *manifest.Object) {
	take(o.Node, "metadata", "finalizers")
	spec := o.Node.Get("spec")
	switch o.GroupKind().String() {
	case kindAutoscaler:
		if spec.Str("sync", "fixedInterval", "seconds") == strconv.Itoa(agones.DefaultSyncSeconds) {
			take(spec, "sync")
		}
	case kindDeployment:
		dropPodDefaults(spec.Get("template", "spec"))
		defaults{"progressDeadlineSeconds": "600", "revisionHistoryLimit": "10"}.drop(spec)
		steps := spec.Get("strategy", "rollingUpdate")
		if steps.Str("maxSurge") == "25%" && steps.Str("maxUnavailable") == "25%" {
			take(spec, "strategy")
		}
	case "StatefulSet.apps", "DaemonSet.apps":
		dropPodDefaults(spec.Get("template", "spec"))
	case kindService:
		dropServiceDefaults(spec)
	case kindExternal:
		defaults{
			"target.creationPolicy": `"Owner"`, "target.deletionPolicy": `"Retain"`,
			"data.*.remoteRef.conversionStrategy": `"Default"`,
			"data.*.remoteRef.decodingStrategy":   `"None"`, "data.*.remoteRef.metadataPolicy": `"None"`,
		}.drop(spec)
	case "ServiceAccount":
		take(o.Node, "secrets")
	case "Namespace":
		take(o.Node, "spec")
	}
}

func dropPodDefaults(pod *tree.Node) {
	defaults{
		"dnsPolicy": `"ClusterFirst"`, "restartPolicy": `"Always"`, "schedulerName": `"default-scheduler"`,
		"securityContext": "{}", "terminationGracePeriodSeconds": "30",
		"volumes.*.secret.defaultMode": "420", "volumes.*.configMap.defaultMode": "420",
		"volumes.*.projected.defaultMode": "420",
	}.drop(pod)
	takeIf(pod, pod.Str("serviceAccountName"), "serviceAccount")
	for _, c := range slices.Concat(pod.Get("containers").Children(), pod.Get("initContainers").Children()) {
		defaults{
			"terminationMessagePath": `"/dev/termination-log"`, "terminationMessagePolicy": `"File"`,
			"ports.*.protocol": `"TCP"`, "env.*.valueFrom.fieldRef.apiVersion": `"v1"`,
		}.drop(c)
		for _, probe := range []string{"livenessProbe", "readinessProbe", "startupProbe"} {
			defaults{
				"timeoutSeconds": "1", "periodSeconds": "10", "successThreshold": "1", "failureThreshold": "3",
				"httpGet.scheme": `"HTTP"`,
			}.drop(c.Get(probe))
		}
		if image := c.Str("image"); manifest.Pinned(image) && !strings.Contains(image, ":latest@") {
			takeIf(c, "IfNotPresent", "imagePullPolicy")
		}
	}
}

// dropServiceDefaults also drops the addresses and ports that the cluster assigned, which it keeps through an apply.
func dropServiceDefaults(spec *tree.Node) {
	if spec.Str("clusterIP") != "None" {
		take(spec, "clusterIP")
	}
	// Clients dial a NodePort Service by its node port, so that one is worth having in git.
	if spec.Str("type") == "LoadBalancer" {
		defaults{"ports.*.nodePort": ""}.drop(spec)
	}
	defaults{
		"clusterIPs": "", "healthCheckNodePort": "", "selector.rollouts-pod-template-hash": "",
		"type": `"ClusterIP"`, "sessionAffinity": `"None"`, "ipFamilies": `["IPv4"]`, "ipFamilyPolicy": `"SingleStack"`,
		"internalTrafficPolicy": `"Cluster"`, "externalTrafficPolicy": `"Cluster"`, "allocateLoadBalancerNodePorts": "true",
		"ports.*.protocol": `"TCP"`,
	}.drop(spec)
}
