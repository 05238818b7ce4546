package trial

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/cluster/live"
)

const (
	// sdkContainer is Agones's own sidecar. It restarts when the API server is away, which is no fault of a build.
	sdkContainer = "agones-gameserver-sidecar"
	// earlyRestarts is how often a container may restart before Ready, as when it starts before the SDK's sidecar.
	earlyRestarts = 2

	mostEvents = 12
	logLines   = "20"
	logBytes   = "8192"
)

// server is all that has been seen of one GameServer.
type server struct {
	Trial
	name string
	// last and pod are as they were last seen, and nil if they never were.
	last          *agones.GameServer
	pod           *corev1.Pod
	gone, podGone bool
	// readyAt is when the server was first seen up, and restarts has each container's count at that moment.
	readyAt  time.Time
	restarts map[string]int32
	lookedAt time.Time
	taken    bool
	log      []string
	// events is read only to explain a failure.
	events []corev1.Event
}

func (s *server) look(ctx context.Context) error {
	now, err := get[agones.GameServer](ctx, s.Client, s.servers(), s.name)
	if err != nil {
		return err
	}
	// The pod is read second, so that it shows the cause of the server's state.
	pod, err := get[corev1.Pod](ctx, s.Client, kube.Core("pods", s.Namespace), s.name)
	if err != nil {
		return err
	}
	s.gone, s.podGone = now == nil || now.DeletionTimestamp != nil, pod == nil && s.pod != nil
	s.last, s.pod = cmp.Or(now, s.last), cmp.Or(pod, s.pod)
	s.lookedAt, s.taken = time.Now(), s.taken || s.state() == live.Allocated
	if s.readyAt.IsZero() && (s.state() == live.Ready || isTaken(s.state())) {
		s.readyAt, s.restarts = s.lookedAt, map[string]int32{}
		for _, c := range s.containers() {
			s.restarts[c.Name] = c.RestartCount
		}
	}
	// Agones deletes the pod of a game that exits, and the log goes with the pod. So every look keeps a copy.
	if pod != nil && s.started() {
		s.readLog(ctx)
	}
	return nil
}

func (s *server) state() string {
	switch {
	case s.gone:
		return "gone"
	case s.last.Status.State == "":
		return "Creating"
	}
	return s.last.Status.State
}

func (s *server) containers() []corev1.ContainerStatus {
	if s.pod == nil {
		return nil
	}
	all := slices.Concat(s.pod.Status.ContainerStatuses, s.pod.Status.InitContainerStatuses)
	return slices.DeleteFunc(all, func(c corev1.ContainerStatus) bool { return c.Name == sdkContainer })
}

// game returns the status of the game's container, which is empty until the kubelet has written one.
func (s *server) game() corev1.ContainerStatus {
	for _, c := range s.containers() {
		if c.Name == cmp.Or(s.pod.Annotations["agones.dev/container"], s.pod.Spec.Containers[0].Name) {
			return c
		}
	}
	return corev1.ContainerStatus{}
}

// started reports whether the game has run, or another container has failed.
func (s *server) started() bool {
	game := s.game()
	return game.State.Running != nil || ending(game) != nil || s.crashed() != nil
}

// ending returns how a container last ended, or nil.
func ending(c corev1.ContainerStatus) *corev1.ContainerStateTerminated {
	return cmp.Or(c.State.Terminated, c.LastTerminationState.Terminated)
}

// crashed returns the container whose ending fails the trial, or nil.
func (s *server) crashed() *corev1.ContainerStatus {
	for _, c := range s.containers() {
		end := ending(c)
		if end == nil {
			continue
		}
		down := c.State.Running == nil && (end.ExitCode != 0 || c.Name == s.game().Name)
		ended := s.pod.Status.Phase == corev1.PodFailed || s.pod.Status.Phase == corev1.PodSucceeded
		staysDown := ended || s.pod.Spec.RestartPolicy == corev1.RestartPolicyNever && !s.isNativeSidecar(c.Name)
		if s.readyAt.IsZero() && (down && staysDown || c.RestartCount > earlyRestarts) ||
			!s.readyAt.IsZero() && (down || c.RestartCount > s.restarts[c.Name]) {
			return &c
		}
	}
	return nil
}

func (s *server) isNativeSidecar(name string) bool {
	return slices.ContainsFunc(s.pod.Spec.InitContainers, func(c corev1.Container) bool {
		return c.Name == name && c.RestartPolicy != nil
	})
}

// matchIsOver reports whether a match took the server, and the server then shut down in good order.
func (s *server) matchIsOver() bool {
	end := ending(s.game())
	if !s.taken || s.disruption() != "" || end != nil && end.ExitCode != 0 {
		return false
	}
	return s.gone || s.state() == live.Shutdown || s.game().State.Terminated != nil
}

// disruption says how the cluster took the pod away, or is empty.
func (s *server) disruption() string {
	if s.pod == nil {
		return ""
	}
	for _, c := range s.pod.Status.Conditions {
		if c.Type == corev1.DisruptionTarget && c.Status == corev1.ConditionTrue {
			return cmp.Or(c.Message, c.Reason)
		}
	}
	if status := s.pod.Status; status.Phase == corev1.PodFailed && status.Reason != "" {
		return cmp.Or(status.Message, status.Reason)
	}
	if (s.podGone || s.pod.DeletionTimestamp != nil) && !s.gone && s.state() != live.Shutdown {
		return "it was deleted"
	}
	return ""
}

// failure returns nil while the server may still pass.
func (s *server) failure() *Verdict {
	if how := s.disruption(); how != "" {
		return &Verdict{Reason: "the server lost its pod: " + how, Lost: true}
	}
	// The containers of a pod that is being deleted end because they are told to.
	if c := s.crashed(); c != nil && s.pod.DeletionTimestamp == nil {
		return &Verdict{Reason: s.describeEnding(*c)}
	}
	shutdown, failed := s.event(live.Shutdown), s.event(live.Error)
	switch {
	case s.last != nil && s.last.Status.State == live.Shutdown, s.gone && shutdown != "":
		return &Verdict{Reason: "the game exited or called Shutdown" + s.when()}
	case s.state() == live.Error, s.gone && failed != "":
		return &Verdict{Reason: strings.TrimSuffix("the pod was refused: "+failed, ": "), Blocked: true}
	case s.state() == live.Unhealthy, s.gone && s.event(live.Unhealthy) != "":
		return &Verdict{Reason: "the server became Unhealthy" + s.when(), Lost: s.pod == nil}
	case s.gone:
		return &Verdict{Reason: "the server was deleted" + s.when(), Lost: true}
	}
	return nil
}

// describeEnding says how a container that has ended did so.
func (s *server) describeEnding(c corev1.ContainerStatus) string {
	who := "the game"
	if c.Name != s.game().Name {
		who = "the container " + c.Name
	}
	if ending(c).Reason == "OOMKilled" {
		return who + " ran out of memory" + s.when()
	}
	return fmt.Sprintf("%s exited with code %d%s", who, ending(c).ExitCode, s.when())
}

// when places a failure in the server's life.
func (s *server) when() string {
	if up := s.lookedAt.Sub(s.readyAt); !s.readyAt.IsZero() && up >= time.Second {
		return fmt.Sprintf(", %s after Ready", up.Round(time.Second))
	}
	if !s.readyAt.IsZero() || s.event(live.Ready) != "" {
		return ", after Ready"
	}
	return ", before Ready"
}

// event returns the message of the GameServer's first event in a state, or "". Agones gives the state as the reason.
func (s *server) event(state string) string {
	for _, e := range s.events {
		if e.InvolvedObject.Kind == "GameServer" && e.Reason == state {
			return e.Message
		}
	}
	return ""
}

// explain gives the verdict on a server that has failed, or else on one that is late.
func (s *server) explain(ctx context.Context, late string) Verdict {
	events := kube.Core("events", s.Namespace)
	events.Fields = "involvedObject.name=" + s.name
	var err error
	s.events, err = kube.List[corev1.Event](ctx, s.Client, events)
	slices.SortStableFunc(s.events, func(a, b corev1.Event) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	})
	v := cmp.Or(s.failure(), &Verdict{Reason: late + ": " + s.obstacle(), Blocked: !s.started()})
	// The kubelet kills a game that misses its pings, so the exit code would mislead.
	if s.event(live.Unhealthy) == "Health check failure" && s.disruption() == "" {
		v = &Verdict{Reason: "the game missed its health pings" + s.when()}
		if s.readyAt.IsZero() && s.event(live.Ready) == "" {
			v.Reason += "; if it was still loading, raise health.initialDelaySeconds"
		}
	}
	// A container that was told to stop ends with 128 plus the number of SIGKILL or SIGTERM.
	if c := s.crashed(); c != nil && !v.Lost {
		v.Crashed = s.pod.DeletionTimestamp == nil || !slices.Contains([]int32{0, 137, 143}, ending(*c).ExitCode)
	}
	v.Server, v.Reason, v.Log = s.name, oneLine(v.Reason), s.log
	for _, e := range s.events[max(len(s.events)-mostEvents, 0):] {
		v.Events = append(v.Events, oneLine(e.InvolvedObject.Kind+" "+e.Reason+": "+e.Message))
	}
	if err != nil {
		v.Events = []string{"the events could not be read: " + err.Error()}
	}
	return *v
}

// obstacle says what keeps a server that has not failed from being Ready.
func (s *server) obstacle() string {
	if s.pod == nil {
		return "Agones has made no pod for it"
	}
	for _, c := range s.pod.Status.Conditions {
		if c.Type == corev1.PodScheduled && c.Status == corev1.ConditionFalse {
			return "the pod has no node: " + c.Message
		}
	}
	for _, c := range slices.Concat(s.pod.Status.InitContainerStatuses, s.pod.Status.ContainerStatuses) {
		// The deadline can come before a container has used up its early restarts.
		if end := ending(c); end != nil && end.ExitCode != 0 && c.Name != sdkContainer {
			return s.describeEnding(c)
		}
		if w := c.State.Waiting; w != nil && w.Reason != "PodInitializing" {
			return strings.TrimSuffix(fmt.Sprintf("the container %s is in %s: %s", c.Name, w.Reason, w.Message), ": ")
		}
	}
	if !s.started() {
		return "the game's container has not started"
	}
	return "the game runs, but has not called Ready"
}

// readLog keeps the end of the log of the container that crashed, or else of the game. An error keeps the last copy.
func (s *server) readLog(ctx context.Context) {
	c := *cmp.Or(s.crashed(), new(s.game()))
	query := url.Values{"container": {c.Name}, "tailLines": {logLines}, "limitBytes": {logBytes}}
	if s.crashed() != nil && c.State.Running != nil {
		query.Set("previous", "true")
	}
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	log, err := s.Client.Do(ctx, kube.Request{
		Verb: "GET", Path: kube.Core("pods", s.Namespace).Path(s.name, "log"), Query: query,
	})
	if end := ending(c); (err != nil || len(log) == 0) && end != nil {
		log = []byte(end.Message)
	}
	if text := strings.TrimSpace(string(log)); text != "" {
		s.log = strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\n")
	}
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
