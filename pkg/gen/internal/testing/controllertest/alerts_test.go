//go:build controllers && linux

package controllertest

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"fleetgen/pkg/gen/internal/testing/controllertest/controlplane"
)

// ruleCRD stands in for the Prometheus Operator's.
const ruleCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,
metadata: {name: prometheusrules.monitoring.coreos.com},
spec: {group: monitoring.coreos.com, scope: Namespaced, names: {kind: PrometheusRule, plural: prometheusrules},
  versions: [{name: v1, served: true, storage: true,
    schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`

// prometheusConfig scrapes Agones's controller and extensions, and labels them as the chart's ServiceMonitor does.
const prometheusConfig = `{global: {scrape_interval: 5s, evaluation_interval: 5s}, rule_files: [rules.json],
scrape_configs: [{job_name: agones, static_configs: [
  {targets: ["127.0.0.1:8080", "127.0.0.1:6447"], labels: {namespace: agones-system}}]}]}`

const prometheusAddress = "127.0.0.1:9090"

func TestAlertsFireUnderARealPrometheus(t *testing.T) {
	s := suite.New(t, noTrial, `project: monitoring: {}
		fleets: game: autoscaler: buffer: maxReplicas: 4
		fleets: calm: extends: "game"
		fleets: fragile: {extends: "game", autoscaler: null, replicas: 3}
		fleets: hooked: extends: "game"`)
	_, err := s.cluster.Kubectl(ruleCRD, "apply", "--filename=-")
	s.must(err)
	s.Install()
	game := s.Fleet("game")
	s.startPrometheus(game.Region.Kubectl("get", "prometheusrule", s.Name+"-alerts", "--output=jsonpath={.spec}"))

	for range 4 {
		s.Eventually("a server is Ready", func() bool { return game.Ready() > 0 })
		game.StartMatch()
	}
	s.Push(Build("fragile", "2-crashes"), `fleets: hooked: autoscaler: webhook: url: "http://127.0.0.1:1/scale"`)
	s.Write("refused.yaml", `{apiVersion: allocation.agones.dev/v1, kind: GameServerAllocation,
  spec: {selectors: [{matchLabels: {agones.dev/fleet: game}}]}}`)
	want := []string{
		"AllocationsRefused ", "FleetAtCeiling game", "FleetAutoscalerCannotScale hooked", "FleetHasNoReadyServer game",
		"FleetServersFailing fragile",
	}
	s.Within(8*time.Minute, "the alerts fire", func() bool {
		game.Region.Kubectl("create", "--validate=false", "--filename=refused.yaml")
		time.Sleep(5 * time.Second)
		firing := fleetAlerts("firing")
		return !slices.ContainsFunc(want, func(alert string) bool { return !slices.Contains(firing, alert) })
	})
	for _, alert := range slices.Concat(fleetAlerts("firing"), fleetAlerts("pending")) {
		if !slices.Contains(want, alert) && alert != "FleetHasNoReadyServer fragile" {
			t.Errorf("%s is raised for no reason", alert)
		}
	}
}

// startPrometheus runs a Prometheus with a rule file until the test ends.
func (s *Scenario) startPrometheus(rules string) {
	dir := s.t.TempDir()
	s.must(os.WriteFile(filepath.Join(dir, "rules.json"), []byte(rules), 0o600))
	s.must(os.WriteFile(filepath.Join(dir, "prometheus.yml"), []byte(prometheusConfig), 0o600))
	cmd := exec.CommandContext(s.t.Context(), "prometheus",
		"--config.file=prometheus.yml", "--storage.tsdb.path=data", "--web.listen-address="+prometheusAddress)
	cmd.Dir, cmd.Env = dir, controlplane.Environment(dir)
	s.must(cmd.Start())
	s.t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test's context has killed it
}

// fleetAlerts lists the alerts that are in a state, each as its name and its fleet.
func fleetAlerts(state string) (names []string) {
	response, err := http.Get("http://" + prometheusAddress + "/api/v1/alerts")
	if err != nil {
		return nil // Prometheus is starting
	}
	defer response.Body.Close()
	var answer struct {
		Data struct {
			Alerts []struct {
				State  string
				Labels struct{ Alertname, Fleet string }
			}
		}
	}
	_ = json.NewDecoder(response.Body).Decode(&answer) // likewise
	for _, alert := range answer.Data.Alerts {
		if alert.State == state {
			names = append(names, alert.Labels.Alertname+" "+alert.Labels.Fleet)
		}
	}
	return names
}
