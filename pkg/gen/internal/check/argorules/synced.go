package argorules

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
)

// syncedRules are about objects that are fine by themselves, and go wrong through the way that Argo CD applies them.
func syncedRules() []check.Rule {
	return []check.Rule{
		check.Refusal("server-side-apply", "No object that is applied server-side repeats a port or a variable.",
			"keep one of the two", check.OnContainer(repeatedListKeys)),
		check.Warning("bare-game-server",
			"Argo CD syncs no GameServer by itself. Agones never updates the pod of one, and never replaces one that fails.",
			"use a Fleet with replicas: 1", check.On(bareGameServer)),
	}
}

// repeatedListKeys leaves game servers alone, because the lists in Agones's CRDs have no keys.
func repeatedListKeys(c *check.Run, p *check.Pod, one check.Container) {
	if p.Server != nil || !c.SyncsWith(argocd.ServerSideApply) || c.SyncsWith(argocd.Replace) ||
		argocd.HasOption(c.Self.Annotation(argocd.SyncOptionsAnnotation), "ServerSideApply=false") {
		return
	}
	key := func(port corev1.ContainerPort) string {
		return fmt.Sprintf("%s port %d", cmp.Or(port.Protocol, corev1.ProtocolTCP), port.ContainerPort)
	}
	for i := range check.Repeats(one.Ports, key) {
		c.At(one.At.To("ports").Item(i).To("containerPort")).
			Say("the container lists %s twice, which server-side apply refuses", key(one.Ports[i]))
	}
	for i := range check.Repeats(one.Env, func(v corev1.EnvVar) string { return v.Name }) {
		c.At(one.At.To("env").Item(i).To("name")).
			Say("%s is set twice, which server-side apply refuses", check.Quoted(one.Env[i].Name))
	}
}

func bareGameServer(c *check.Run, _ *agones.GameServer) {
	recreated := isHook(c.Self.Object) || c.SyncsWith(argocd.Replace) && c.SyncsWith("Force=true")
	if c.Set.Application != nil && !recreated && !c.Self.Pod.Local {
		c.At(check.Root("kind")).
			Say("a GameServer by itself never takes a new image, and is not replaced when it is Unhealthy")
	}
}
