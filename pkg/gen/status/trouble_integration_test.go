//go:build integration

package status_test

import (
	"strings"
	"time"

	"fleetgen/pkg/gen/status"
)

func noReadyServer(s *stage) {
	s.Run("ranked", "Allocated", "Allocated", "Allocated")
	s.expect("ranked", status.Degraded, "no Ready server: all 3 servers are in use")
	s.Commit(input("1", `fleets: ranked: autoscaler: buffer: maxReplicas: 3`))
	s.Deploy()
	s.expect("ranked", status.Degraded, "at its ceiling")

	s.Run("ranked", "Starting", "Starting", "Allocated")
	s.Commit(input("2", ""))
	w := s.expect("ranked", status.Behind, "")
	if w.Trouble != status.NoReadyServer || !strings.Contains(w.Cause, "2 Starting: the pod has no node") {
		s.Errorf("got %+v", w)
	}
}

func crashLoop(s *stage) {
	crash := func(server int, ago time.Duration) {
		s.Apply(`{apiVersion: v1, kind: Event, metadata: {name: crash%d}, type: Warning, reason: Unhealthy,
			lastTimestamp: %q, involvedObject: {kind: GameServer, name: %s-gone%[1]d, namespace: %[4]s}}`,
			server, time.Now().Add(-ago).Format(time.RFC3339), s.set, s.Namespace)
	}
	for server := range 6 {
		crash(server, 2*time.Minute)
	}
	s.expect("ranked", status.Current, "") // as when a node is lost
	for server := range 3 {
		crash(6+server, 0)
	}
	s.expect("ranked", status.Degraded, "crash loop: 9 servers have failed")

	s.Commit(input("1", `services: queue: image: "r.example.com/web:1"`))
	s.Deploy()
	labels := s.Get(s.Path("apps/v1", "deployments", "queue")).Get("spec", "template", "metadata", "labels")
	s.Apply(`{apiVersion: v1, kind: ServiceAccount, metadata: {name: default}}`)
	pod := s.Apply(`{apiVersion: v1, kind: Pod, metadata: {name: queue-1, labels: %s},
		spec: {containers: [{name: queue, image: web}]}}`, labels.JSON())
	for waiting, trouble := range map[string]string{
		`reason: CrashLoopBackOff, message: ""`:                                status.CrashLoop,
		`reason: CreateContainerConfigError, message: 'secret "db" not found'`: status.MissingConfig,
	} {
		s.Patch(pod.Path+"/status", `status: {containerStatuses: [{name: queue, state: {waiting: {%s}}}]}`, waiting)
		if w := s.expect("queue", status.Rolling, ""); w.Trouble != trouble {
			s.Errorf("%s gave %+v", waiting, w)
		}
	}
	s.Patch(pod.Path+"/status",
		`status: {containerStatuses: [{name: queue, restartCount: 2, state: {terminated: {exitCode: 1}}}]}`)
	if w := s.expect("queue", status.Rolling, ""); w.Trouble != status.CrashLoop {
		s.Errorf("a container between two restarts gave %+v", w)
	}
}

func missingConfig(s *stage) {
	s.Commit(input("1", `fleets: ranked: env: TOKEN: secretKeyRef: {name: "token", key: "value"}`))
	s.Deploy()
	s.Run("ranked", "Ready", "Ready", "Allocated")
	s.Patch(s.ServerPath(s.set, 0), `status: {state: Shutdown}`)
	s.Patch(s.ServerPath(s.set, 1), `status: {state: Shutdown}`)
	s.expect("ranked", status.Degraded, "the cluster has no Secret token")
	s.Apply(`{apiVersion: v1, kind: Secret, metadata: {name: token}}`)
	s.expect("ranked", status.Current, "")
}

func droppedField(s *stage) {
	const queue = `services: queue: {image: "r.example.com/web:1", readinessProbe: httpGet: port: 80`
	s.Commit(input("1", queue+`, pod: nodeSelector: pool: "old"}`))
	s.Deploy()
	s.expect("queue", status.Rolling, "")
	s.Commit(input("1", queue+`}`))
	s.expect("queue", status.Behind, "nodeSelector.pool")
}

// soak crashes servers between two looks, so that only a watch can see it.
func soak(s *stage) {
	s.options.Soak = time.Second
	if report := s.look(); report.Verdict != status.Passed || report.Fleets[0].Soak.New.Matches != 1 {
		s.Fatalf("a quiet soak gave %+v", report)
	}
	s.options.Soak, s.options.Progress = time.Minute, func(*status.Report) {
		s.Run("ranked", "Ready", "Ready", "Allocated", "Allocated", "Allocated", "Allocated")
		for server := 3; server < 6; server++ {
			s.Patch(s.ServerPath(s.set, server), `status: {state: Unhealthy}`)
			s.Must(s.Client.Delete(s.Context(), s.ServerPath(s.set, server)))
		}
	}
	report := s.look()
	if report.Verdict != status.Failed || !strings.Contains(report.Fleets[0].Reason, "3 of 4 matches lost their server") {
		s.Errorf("got %+v", report)
	}
}
