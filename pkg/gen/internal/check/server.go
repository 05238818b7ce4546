package check

import (
	"cmp"
	"fmt"
	"net"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
)

// Names that Agones gives a meaning to, or adds to every pod.
const (
	devAddress      = "agones.dev/dev-address"
	safeToEvict     = "agones.dev/safe-to-evict"
	autoscalerEvict = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	sdkContainer    = "agones-gameserver-sidecar"
	sdkVolume       = "empty"
	tokenPath       = "/var/run/secrets/kubernetes.io/serviceaccount" //nolint:gosec // a path, not a credential
)

func serverRules() []rule {
	return []rule{
		refusal(diag.FeatureGate, "Every Agones feature in use exists in the cluster's version, and its gate is on.",
			"remove the field, or give the cluster's real version and gates", onServer(serverGates), on(fleetGates)),
		refusal("autopilot", "On GKE Autopilot, scheduling is Packed and ports are neither Static nor in a named range.",
			"leave the field out", onServer(serverOnAutopilot), on(fleetOnAutopilot)),
		refusal("game-container", "A server with several containers says which one is the game.",
			"set container to the name of the game's container", onServer(gameContainer)),
		refusal("sdk-conflict", "The pod leaves the SDK sidecar its name, its volume, its token and its ports.",
			"rename it", onServer(sdkConflicts)),
		refusal("dev-address", "A development server has an IP address and Static ports.",
			"set portPolicy: Static and a hostPort", on(developmentServer)),
		warning("over-capacity", "No counter or list starts above its capacity.",
			"raise capacity, or start lower", onServer(overCapacity)),
		warning("eviction-ignored",
			"No annotation seems to protect a server from eviction without doing so, or overrides eviction.safe.",
			"remove the annotation, and set eviction.safe", onServer(evictionAnnotations)),
	}
}

// gated reports a field that needs a feature gate, unless the gate is on.
func (c *check) gated(gate, what string, at *field) {
	if c.cluster.enabled(gate) {
		return
	}
	c.report(c.ruleNamed(diag.FeatureGate), at.path()).
		fix(fmt.Sprintf("remove it, or if the cluster has %s=true, say so in its feature gates", gate)).
		say("%s needs the feature gate %s, which is not on in this cluster's Agones 1.%d", what, gate, c.cluster.agones)
}

func serverGates(c *check, s *server) {
	if s.Players != nil {
		c.gated(agones.PlayerTracking, "players", s.at.to("players"))
	}
	if s.Counters != nil {
		c.gated(agones.CountsAndLists, "counters", s.at.to("counters"))
	}
	if s.Lists != nil {
		c.gated(agones.CountsAndLists, "lists", s.at.to("lists"))
	}
	for i, port := range s.Ports {
		if port.PortPolicy == agones.None {
			c.gated(agones.PortPolicyNone, "the port policy None", s.portAt(i, "portPolicy"))
		} else if namedRange(port) {
			c.gated(agones.PortRanges, "a port range", s.portAt(i, "range"))
		}
		if owner, ok := s.pod.container(port.Container); ok && owner.init && owner.keepsRunning() && c.cluster.agones < 57 {
			c.at(s.portAt(i, "container")).
				say("a port on a native sidecar needs Agones 1.57, and this cluster has 1.%d", c.cluster.agones)
		}
	}
}

func fleetGates(c *check, f *agones.Fleet) {
	if f.Spec.Priorities != nil {
		c.gated(agones.CountsAndLists, "priorities", root("spec.priorities"))
	}
}

func serverOnAutopilot(c *check, s *server) {
	if c.cluster.CloudProduct != autopilot {
		return
	}
	packed(c, s.Scheduling, s.at)
	for i, port := range s.Ports {
		switch port.PortPolicy {
		case agones.Static:
			c.at(s.portAt(i, "portPolicy")).fix("use Dynamic, Passthrough or None").say("GKE Autopilot has no Static ports")
		case agones.Passthrough:
			c.gated(agones.AutopilotPassthroughPort, "a Passthrough port on GKE Autopilot", s.portAt(i, "portPolicy"))
		}
		if port.OnHost() && namedRange(port) {
			c.at(s.portAt(i, "range")).say("GKE Autopilot has only the default port range")
		}
	}
	if s.Eviction != nil && s.Eviction.Safe == "OnUpgrade" {
		c.gated(agones.GKEAutopilotExtendedDurationPods, "OnUpgrade on GKE Autopilot", s.at.to("eviction.safe"))
	}
}

func fleetOnAutopilot(c *check, f *agones.Fleet) {
	if c.cluster.CloudProduct == autopilot {
		packed(c, f.Spec.Scheduling, root("spec"))
	}
}

func packed(c *check, scheduling string, parent *field) {
	if scheduling == "Distributed" {
		c.at(parent.to("scheduling")).say("GKE Autopilot has only Packed scheduling")
	}
}

func gameContainer(c *check, s *server) {
	if len(s.Template.Spec.Containers) < 2 {
		return
	}
	if game, ok := s.pod.container(s.Container); ok && !game.init {
		return
	}
	report := c.at(s.at.to("container")).
		fix(diag.Suggest(s.Container, s.pod.names(func(one container) bool { return !one.init })))
	if s.Container == "" {
		report.say("container is required where the pod has several")
	} else {
		report.say("%q is not one of the pod's containers; an init container cannot be the game", s.Container)
	}
}

func sdkConflicts(c *check, s *server) {
	spec := s.pod.spec
	if clash, ok := s.pod.container(sdkContainer); ok {
		c.at(clash.at.to("name")).say("Agones adds a container named %q itself", sdkContainer)
	}
	if spec.AutomountServiceAccountToken != nil && !*spec.AutomountServiceAccountToken {
		c.at(s.pod.at.to("automountServiceAccountToken")).
			fix("remove it: without serviceAccountName, Agones hides the token from the game").
			say("the SDK sidecar would get no token, so no server could become Ready")
	}
	if grpc, http := s.sdkPorts(); grpc == http || grpc == sdkHealthPort || http == sdkHealthPort {
		at, other := s.at.to("sdkServer.httpPort"), s.at.to("sdkServer.grpcPort")
		if s.SdkServer.HTTPPort == 0 || grpc == sdkHealthPort {
			at, other = other, at
		}
		c.at(at, other).fix("choose another port").
			say("the SDK sidecar needs three different ports, but has %d, %d and %d", grpc, http, sdkHealthPort)
	}
	if spec.ServiceAccountName != "" {
		return
	}
	for i, volume := range spec.Volumes {
		if volume.Name == sdkVolume {
			c.at(s.pod.at.to("volumes").item(i).to("name")).say("Agones adds a volume named %q itself", sdkVolume)
		}
	}
	if game, ok := s.pod.container(s.game()); ok {
		for i, mount := range game.VolumeMounts {
			if mount.MountPath == tokenPath {
				c.at(game.at.to("volumeMounts").item(i).to("mountPath")).fix("mount it elsewhere, or set serviceAccountName").
					say("Agones mounts an empty volume at this path, to hide the token from the game")
			}
		}
	}
}

const sdkHealthPort = 8080

func (s *server) sdkPorts() (grpc, http int32) {
	return cmp.Or(s.SdkServer.GRPCPort, agones.DefaultGRPCPort), cmp.Or(s.SdkServer.HTTPPort, agones.DefaultHTTPPort)
}

func developmentServer(c *check, gs *agones.GameServer) {
	address := gs.Annotations[devAddress]
	if address == "" {
		return
	}
	s := c.self.pod.server
	if net.ParseIP(address) == nil {
		c.at(root("metadata.annotations").key(devAddress)).fix("write it as 192.0.2.1").
			say("%q is not an IP address", address)
	}
	for i, port := range s.Ports {
		if port.PortPolicy != agones.Static {
			c.at(s.portAt(i, "portPolicy")).say("a development server's ports must be Static")
		} else if port.HostPort == 0 {
			c.at(s.portAt(i, "hostPort")).say("a development server's ports need a hostPort")
		}
	}
	serverGates(c, s)
}

func overCapacity(c *check, s *server) {
	for key, counter := range s.Counters {
		if capacity := agones.Capacity(counter.Capacity); counter.Count > capacity {
			at := s.at.to("counters").key(key)
			c.at(at.to("count"), at.to("capacity")).say("count %d is above the capacity of %d", counter.Count, capacity)
		}
	}
	for key, list := range s.Lists {
		if capacity := agones.Capacity(list.Capacity); int64(len(list.Values)) > capacity {
			at := s.at.to("lists").key(key)
			c.at(at.to("values"), at.to("capacity")).
				say("%d values are more than the capacity of %d", len(list.Values), capacity)
		}
	}
}

func evictionAnnotations(c *check, s *server) {
	ignored := func(meta *field) {
		c.at(meta.to("annotations").key(safeToEvict)).say("Agones ignores %s as an annotation", safeToEvict)
	}
	if c.self.Annotation(safeToEvict) != "" {
		ignored(root("metadata"))
	}
	if s.meta.Annotations[safeToEvict] != "" && c.self.Kind != "GameServer" {
		ignored(root("spec.template.metadata"))
	}
	if s.pod.meta.Annotations[safeToEvict] != "" {
		ignored(s.pod.metaAt())
	}
	if s.pod.meta.Annotations[autoscalerEvict] == "true" && s.Eviction != nil && s.Eviction.Safe != "Always" {
		c.at(s.pod.metaAt().to("annotations").key(autoscalerEvict), s.at.to("eviction.safe")).
			say("this annotation overrides eviction.safe, so the server may be evicted in the middle of a match")
	}
}
