package argo

import (
	"fmt"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"
	"sigs.k8s.io/yaml"

	"fleetgen/pkg/gen/internal/manifest"
)

func toLua(l *lua.LState, value any) lua.LValue {
	table := l.NewTable()
	switch value := value.(type) {
	case string:
		return lua.LString(value)
	case float64:
		return lua.LNumber(value)
	case bool:
		return lua.LBool(value)
	case []any:
		for _, item := range value {
			table.Append(toLua(l, item))
		}
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(l, item))
		}
	default:
		return lua.LNil
	}
	return table
}

// wantHealth runs a check with no more of Lua than Argo CD gives it.
func wantHealth(t *testing.T, kind, want string, objects map[string]string) {
	t.Helper()
	for name, text := range objects {
		var object any
		if err := yaml.Unmarshal([]byte("{"+text+"}"), &object); err != nil {
			t.Fatal(err)
		}
		l := lua.NewState(lua.Options{SkipOpenLibs: true})
		t.Cleanup(l.Close)
		lua.OpenPackage(l)
		lua.OpenBase(l)
		l.PreloadModule("os", lua.OpenOs)
		l.SetGlobal("obj", toLua(l, object))
		if err := l.DoString(healthChecks()["resource.customizations.health."+kind]); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		status, message := l.GetField(l.Get(-1), "status"), l.GetField(l.Get(-1), "message")
		if status.String() != want || message.Type() != lua.LTString {
			t.Errorf("%s: %s (%s), want %s", name, status, message, want)
		}
	}
}

func TestFleetHealth(t *testing.T) {
	wantHealth(t, "agones.dev_Fleet", "Healthy", map[string]string{
		"all Ready": "spec: {replicas: 4}, status: {replicas: 4, readyReplicas: 4}",
		"mixed": "spec: {replicas: 4}, status: {replicas: 4, readyReplicas: 2, allocatedReplicas: 1, " +
			"reservedReplicas: 1}",
		"every server Allocated": "spec: {replicas: 4}, status: {replicas: 4, readyReplicas: 0, allocatedReplicas: 4}",
		"before its autoscaler":  "spec: {}, status: {replicas: 0}",
		"draining":               "spec: {replicas: 0}, status: {replicas: 2, allocatedReplicas: 2}",
		"shrunk below its use":   "spec: {replicas: 1}, status: {replicas: 3, allocatedReplicas: 3}",
		"busy, replacing some":   "spec: {replicas: 100}, status: {replicas: 100, readyReplicas: 5, allocatedReplicas: 85}",
	})
	wantHealth(t, "agones.dev_Fleet", "Progressing", map[string]string{
		"no status":           "spec: {replicas: 4}",
		"empty status":        "spec: {replicas: 4}, status: {}",
		"never calls Ready":   "spec: {replicas: 8}, status: {replicas: 10, readyReplicas: 6}",
		"old buffer used up":  "spec: {replicas: 8}, status: {replicas: 8, readyReplicas: 0, allocatedReplicas: 5}",
		"large, buffer gone":  "spec: {replicas: 100}, status: {replicas: 100, readyReplicas: 0, allocatedReplicas: 95}",
		"pod refused":         "spec: {replicas: 4}, status: {replicas: 5, readyReplicas: 3}",
		"pod fails at start":  "spec: {replicas: 5}, status: {replicas: 1, readyReplicas: 0, allocatedReplicas: 1}",
		"no servers are made": "spec: {replicas: 2}, status: {replicas: 0}",
		"surge is not yet up": "spec: {replicas: 4}, status: {replicas: 5, readyReplicas: 4}",
		"over a tenth not up": "spec: {replicas: 100}, status: {replicas: 100, readyReplicas: 4, allocatedReplicas: 85}",
	})
}

func TestAutoscalerHealth(t *testing.T) {
	const kind, buffer = "autoscaling.agones.dev_FleetAutoscaler", "spec: {policy: {type: Buffer}}"
	wantHealth(t, kind, "Healthy", map[string]string{
		"scaling":               buffer + ", status: {ableToScale: true, desiredReplicas: 4}",
		"at a limit":            buffer + ", status: {ableToScale: true, scalingLimited: true, lastScaleTime: null}",
		"schedule not yet due":  "spec: {policy: {type: Schedule}}",
		"schedules not yet due": "spec: {policy: {type: Chain, chain: [{type: Schedule}, {type: Schedule}]}}",
	})
	wantHealth(t, kind, "Progressing", map[string]string{
		"new, or with an unknown fleet": buffer,
		"empty status":                  buffer + ", status: {}",
		"unknown counter":               "spec: {policy: {type: Counter}}",
		"chain with a fallback":         "spec: {policy: {type: Chain, chain: [{type: Schedule}, {type: Buffer}]}}",
	})
	wantHealth(t, kind, "Degraded", map[string]string{"fleet deleted": buffer + ", status: {ableToScale: false}"})
}

func TestAFleetThatASyncWaitsForIsHealthyOnlyWhileItServes(t *testing.T) {
	synced := func(manager string, ago time.Duration) string {
		return fmt.Sprintf(`metadata: {annotations: {%s: "120"}, managedFields: [{manager: %s, time: %q}]}, `,
			manifest.StartSecondsAnnotation, manager, time.Now().Add(-ago).UTC().Format(time.RFC3339))
	}
	lately, longAgo := synced("argocd-controller", time.Minute), synced("argocd-controller", 3*time.Minute)
	const empty = "spec: {replicas: 8}, status: {replicas: 8, allocatedReplicas: 5}"
	wantHealth(t, "agones.dev_Fleet", "Healthy", map[string]string{
		"short of servers":       lately + "spec: {replicas: 8}, status: {replicas: 10, readyReplicas: 6}",
		"every server Allocated": longAgo + "spec: {replicas: 4}, status: {replicas: 5, allocatedReplicas: 4}",
	})
	wantHealth(t, "agones.dev_Fleet", "Progressing", map[string]string{
		"no status": lately + "spec: {replicas: 4}", "starting": lately + empty,
	})
	wantHealth(t, "agones.dev_Fleet", "Degraded", map[string]string{
		"out of time": longAgo + empty, "changed only by its autoscaler": synced("controller", time.Second) + empty,
	})
}

func TestAnAutoscalerThatMustNotHoldTheSyncIsHealthy(t *testing.T) {
	const marked = `metadata: {annotations: {` + manifest.HoldSyncAnnotation + `: "false"}}, `
	wantHealth(t, "autoscaling.agones.dev_FleetAutoscaler", "Healthy", map[string]string{
		"before its fleet": marked + "spec: {policy: {type: Buffer}}",
		"fleet deleted":    marked + "spec: {policy: {type: Buffer}}, status: {ableToScale: false}",
	})
}

func TestGameServerHealth(t *testing.T) {
	const kind = "agones.dev_GameServer"
	for want, states := range map[string][]string{
		"Healthy":     {"Ready", "Allocated", "Reserved"},
		"Progressing": {`""`, "PortAllocation", "Creating", "Starting", "Scheduled", "RequestReady"},
		"Degraded":    {"Unhealthy", "Error", "Shutdown"},
	} {
		for _, state := range states {
			wantHealth(t, kind, want, map[string]string{state: "status: {state: " + state + "}"})
		}
	}
	wantHealth(t, kind, "Progressing", map[string]string{"no status": "spec: {}"})
}
