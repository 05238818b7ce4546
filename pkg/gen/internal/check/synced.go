package check

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
)

// syncedRules are about objects that are fine by themselves, and go wrong through the way that Argo CD applies them.
func syncedRules() []rule {
	return []rule{
		refusal("server-side-apply", "No object that is applied server-side repeats a port or a variable.",
			"keep one of the two", onContainer(repeatedListKeys)),
		warning("bare-game-server",
			"Argo CD syncs no GameServer by itself. Agones never updates the pod of one, and never replaces one that fails.",
			"use a Fleet with replicas: 1", on(bareGameServer)),
	}
}

// repeatedListKeys leaves game servers alone, because the lists in Agones's CRDs have no keys.
func repeatedListKeys(c *check, p *pod, one container) {
	if p.server != nil || !c.syncsWith(argocd.ServerSideApply) || c.syncsWith(argocd.Replace) ||
		argocd.HasOption(c.self.Annotation(argocd.SyncOptionsAnnotation), "ServerSideApply=false") {
		return
	}
	key := func(port corev1.ContainerPort) string {
		return fmt.Sprintf("%s port %d", cmp.Or(port.Protocol, corev1.ProtocolTCP), port.ContainerPort)
	}
	for i := range repeats(one.Ports, key) {
		c.at(one.at.to("ports").item(i).to("containerPort")).
			say("the container lists %s twice, which server-side apply refuses", key(one.Ports[i]))
	}
	for i := range repeats(one.Env, func(v corev1.EnvVar) string { return v.Name }) {
		c.at(one.at.to("env").item(i).to("name")).
			say("%s is set twice, which server-side apply refuses", quoted(one.Env[i].Name))
	}
}

func bareGameServer(c *check, _ *agones.GameServer) {
	recreated := isHook(c.self.Object) || c.syncsWith(argocd.Replace) && c.syncsWith("Force=true")
	if c.set.Application != nil && !recreated && !c.self.pod.local {
		c.at(root("kind")).say("a GameServer by itself never takes a new image, and is not replaced when it is Unhealthy")
	}
}
