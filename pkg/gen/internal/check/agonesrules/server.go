package agonesrules

import (
	"cmp"
	"fmt"
	"net"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
)

func serverRules() []check.Rule {
	return []check.Rule{
		check.Refusal(diag.FeatureGate, "Every Agones feature in use exists in the cluster's version, and its gate is on.",
			"remove the field, or give the cluster's real version and gates", check.OnServer(serverGates), check.On(fleetGates)),
		check.Refusal("autopilot",
			"On GKE Autopilot, scheduling is Packed and ports are neither Static nor in a named range.",
			"leave the field out", check.OnServer(serverOnAutopilot), check.On(fleetOnAutopilot)),
		check.Refusal("game-container", "A server with several containers says which one is the game.",
			"set container to the name of the game's container", check.OnServer(gameContainer)),
		check.Refusal("sdk-conflict", "The pod leaves the SDK sidecar its name, its volume, its token and its ports.",
			"rename it", check.OnServer(sdkConflicts)),
		check.Refusal("dev-address", "A development server has an IP address and Static ports.",
			"set portPolicy: Static and a hostPort", check.On(developmentServer)),
		check.Warning("over-capacity", "No counter or list starts above its capacity.",
			"raise capacity, or start lower", check.OnServer(overCapacity)),
		check.Warning("eviction-ignored",
			"No annotation seems to protect a server from eviction without doing so, or overrides eviction.safe.",
			"remove the annotation, and set eviction.safe", check.OnServer(evictionAnnotations)),
	}
}

// gated reports a field that needs a feature gate, unless the gate is on.
func gated(c *check.Run, gate, what string, at *check.Field) {
	if c.Cluster.Enabled(gate) {
		return
	}
	c.Report(c.RuleNamed(diag.FeatureGate), at.Path()).
		Fix(fmt.Sprintf("remove it, or if the cluster has %s=true, say so in its feature gates", gate)).
		Say("%s needs the feature gate %s, which is not on in this cluster's Agones 1.%d", what, gate, c.Cluster.AgonesMinor)
}

func serverGates(c *check.Run, s *check.Server) {
	if s.Players != nil {
		gated(c, agones.PlayerTracking, "players", s.At.To("players"))
	}
	if s.Counters != nil {
		gated(c, agones.CountsAndLists, "counters", s.At.To("counters"))
	}
	if s.Lists != nil {
		gated(c, agones.CountsAndLists, "lists", s.At.To("lists"))
	}
	for i, port := range s.Ports {
		if port.PortPolicy == agones.None {
			gated(c, agones.PortPolicyNone, "the port policy None", s.PortAt(i, "portPolicy"))
		} else if check.NamedRange(port) {
			gated(c, agones.PortRanges, "a port range", s.PortAt(i, "range"))
		}
		if owner, ok := s.Pod.Container(port.Container); ok && owner.Init && owner.KeepsRunning() &&
			c.Cluster.AgonesMinor < 57 {
			c.At(s.PortAt(i, "container")).
				Say("a port on a native sidecar needs Agones 1.57, and this cluster has 1.%d", c.Cluster.AgonesMinor)
		}
	}
}

func fleetGates(c *check.Run, f *agones.Fleet) {
	if f.Spec.Priorities != nil {
		gated(c, agones.CountsAndLists, "priorities", check.Root("spec.priorities"))
	}
}

func serverOnAutopilot(c *check.Run, s *check.Server) {
	if c.Cluster.CloudProduct != check.Autopilot {
		return
	}
	packed(c, s.Scheduling, s.At)
	for i, port := range s.Ports {
		switch port.PortPolicy {
		case agones.Static:
			c.At(s.PortAt(i, "portPolicy")).Fix("use Dynamic, Passthrough or None").Say("GKE Autopilot has no Static ports")
		case agones.Passthrough:
			gated(c, agones.AutopilotPassthroughPort, "a Passthrough port on GKE Autopilot", s.PortAt(i, "portPolicy"))
		}
		if port.OnHost() && check.NamedRange(port) {
			c.At(s.PortAt(i, "range")).Say("GKE Autopilot has only the default port range")
		}
	}
	if s.Eviction != nil && s.Eviction.Safe == "OnUpgrade" {
		gated(c, agones.GKEAutopilotExtendedDurationPods, "OnUpgrade on GKE Autopilot", s.At.To("eviction.safe"))
	}
}

func fleetOnAutopilot(c *check.Run, f *agones.Fleet) {
	if c.Cluster.CloudProduct == check.Autopilot {
		packed(c, f.Spec.Scheduling, check.Root("spec"))
	}
}

func packed(c *check.Run, scheduling string, parent *check.Field) {
	if scheduling == "Distributed" {
		c.At(parent.To("scheduling")).Say("GKE Autopilot has only Packed scheduling")
	}
}

func gameContainer(c *check.Run, s *check.Server) {
	if len(s.Template.Spec.Containers) < 2 {
		return
	}
	if game, ok := s.Pod.Container(s.Container); ok && !game.Init {
		return
	}
	report := c.At(s.At.To("container")).
		Fix(diag.Suggest(s.Container, s.Pod.Names(func(one check.Container) bool { return !one.Init })))
	if s.Container == "" {
		report.Say("container is required where the pod has several")
	} else {
		report.Say("%q is not one of the pod's containers; an init container cannot be the game", s.Container)
	}
}

func sdkConflicts(c *check.Run, s *check.Server) {
	spec := s.Pod.Spec
	if clash, ok := s.Pod.Container(check.SDKContainer); ok {
		c.At(clash.At.To("name")).Say("Agones adds a container named %q itself", check.SDKContainer)
	}
	if spec.AutomountServiceAccountToken != nil && !*spec.AutomountServiceAccountToken {
		c.At(s.Pod.At.To("automountServiceAccountToken")).
			Fix("remove it: without serviceAccountName, Agones hides the token from the game").
			Say("the SDK sidecar would get no token, so no server could become Ready")
	}
	if grpc, http := sdkPorts(s); grpc == http || grpc == sdkHealthPort || http == sdkHealthPort {
		at, other := s.At.To("sdkServer.httpPort"), s.At.To("sdkServer.grpcPort")
		if s.SdkServer.HTTPPort == 0 || grpc == sdkHealthPort {
			at, other = other, at
		}
		c.At(at, other).Fix("choose another port").
			Say("the SDK sidecar needs three different ports, but has %d, %d and %d", grpc, http, sdkHealthPort)
	}
	if spec.ServiceAccountName != "" {
		return
	}
	for i, volume := range spec.Volumes {
		if volume.Name == check.SDKVolume {
			c.At(s.Pod.At.To("volumes").Item(i).To("name")).Say("Agones adds a volume named %q itself", check.SDKVolume)
		}
	}
	if game, ok := s.Pod.Container(s.Game()); ok {
		for i, mount := range game.VolumeMounts {
			if mount.MountPath == check.TokenPath {
				c.At(game.At.To("volumeMounts").Item(i).To("mountPath")).Fix("mount it elsewhere, or set serviceAccountName").
					Say("Agones mounts an empty volume at this path, to hide the token from the game")
			}
		}
	}
}

const sdkHealthPort = 8080

func sdkPorts(s *check.Server) (grpc, http int32) {
	return cmp.Or(s.SdkServer.GRPCPort, agones.DefaultGRPCPort), cmp.Or(s.SdkServer.HTTPPort, agones.DefaultHTTPPort)
}

func developmentServer(c *check.Run, gs *agones.GameServer) {
	address := gs.Annotations[check.DevAddress]
	if address == "" {
		return
	}
	s := c.Self.Pod.Server
	if net.ParseIP(address) == nil {
		c.At(check.Root("metadata.annotations").Key(check.DevAddress)).Fix("write it as 192.0.2.1").
			Say("%q is not an IP address", address)
	}
	for i, port := range s.Ports {
		if port.PortPolicy != agones.Static {
			c.At(s.PortAt(i, "portPolicy")).Say("a development server's ports must be Static")
		} else if port.HostPort == 0 {
			c.At(s.PortAt(i, "hostPort")).Say("a development server's ports need a hostPort")
		}
	}
	serverGates(c, s)
}

func overCapacity(c *check.Run, s *check.Server) {
	for key, counter := range s.Counters {
		if capacity := agones.Capacity(counter.Capacity); counter.Count > capacity {
			at := s.At.To("counters").Key(key)
			c.At(at.To("count"), at.To("capacity")).Say("count %d is above the capacity of %d", counter.Count, capacity)
		}
	}
	for key, list := range s.Lists {
		if capacity := agones.Capacity(list.Capacity); int64(len(list.Values)) > capacity {
			at := s.At.To("lists").Key(key)
			c.At(at.To("values"), at.To("capacity")).
				Say("%d values are more than the capacity of %d", len(list.Values), capacity)
		}
	}
}

func evictionAnnotations(c *check.Run, s *check.Server) {
	ignored := func(meta *check.Field) {
		c.At(meta.To("annotations").Key(check.SafeToEvict)).Say("Agones ignores %s as an annotation", check.SafeToEvict)
	}
	if c.Self.Annotation(check.SafeToEvict) != "" {
		ignored(check.Root("metadata"))
	}
	if s.Meta.Annotations[check.SafeToEvict] != "" && c.Self.Kind != "GameServer" {
		ignored(check.Root("spec.template.metadata"))
	}
	if s.Pod.Meta.Annotations[check.SafeToEvict] != "" {
		ignored(s.Pod.MetaAt())
	}
	if s.Pod.Meta.Annotations[check.AutoscalerEvict] == "true" && s.Eviction != nil && s.Eviction.Safe != "Always" {
		c.At(s.Pod.MetaAt().To("annotations").Key(check.AutoscalerEvict), s.At.To("eviction.safe")).
			Say("this annotation overrides eviction.safe, so the server may be evicted in the middle of a match")
	}
}
