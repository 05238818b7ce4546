//go:build (controllers || containers) && linux

package controllertest

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// finish describes the cluster if the scenario failed. Then it deletes the scenario's objects, so that they take
// no processor time from the other scenarios.
func (s *Scenario) finish() {
	var namespaces []string
	for _, change := range s.suite.applications.Changes(s.URL) {
		if namespace := change.Object.Spec.Destination.Namespace; namespace != "argocd" {
			namespaces = append(namespaces, namespace)
		}
	}
	slices.Sort(namespaces)
	namespaces = slices.Compact(namespaces)
	s.logRetries()
	if s.t.Failed() {
		s.describe(namespaces)
	}
	remove := []string{"delete", "--wait=false", "--ignore-not-found"}
	_, _ = s.suite.main.Kubectl("", append(remove, "--namespace=argocd",
		"application/"+s.Name+"-root", "applicationset/"+s.Name)...)
	_, _ = s.cluster.Kubectl("", slices.Concat(remove, []string{"namespace"}, namespaces)...)
}

// logRetries logs why each attempt of a sync failed, since an Application keeps only its latest message.
func (s *Scenario) logRetries() {
	retries := map[string]int{}
	for _, change := range s.suite.applications.Changes(s.URL) {
		sync := change.Object.Status.OperationState
		if sync.RetryCount > retries[change.Name] {
			s.t.Logf("%s %s failed at %.7s: %s",
				change.Seen.Format(time.TimeOnly), change.Name, sync.SyncResult.Revision, sync.Message)
		}
		retries[change.Name] = sync.RetryCount
	}
}

// describe logs a summary, and saves the rest beside the project.
func (s *Scenario) describe(namespaces []string) {
	var summary, details strings.Builder
	for _, app := range s.Applications() {
		status := app.Status
		fmt.Fprintf(&summary, "%s: %s at %.7s, %s %v\n  sync of %.7s: %s, retry %d: %s\n",
			app.Name, status.Sync.Status, status.Sync.Revision, status.Health.Status, status.Conditions,
			status.OperationState.SyncResult.Revision, status.OperationState.Phase, status.OperationState.RetryCount,
			status.OperationState.Message)
		text, _ := s.suite.main.Kubectl("", "get", "application", app.Name, "--namespace=argocd", "--output=yaml")
		details.WriteString(text)
	}
	const kinds = "fleets,fleetautoscalers,gameserversets,gameservers,jobs,deployments,pods"
	for _, namespace := range namespaces {
		table, _ := s.cluster.Kubectl("", "get", kinds, "--namespace", namespace)
		objects, _ := s.cluster.Kubectl("", "get", kinds, "--namespace", namespace, "--output=yaml")
		events, _ := s.cluster.Kubectl("", "events", "--namespace", namespace)
		summary.WriteString(table)
		details.WriteString(objects + events + s.cluster.Logs(namespace, ""))
	}
	file := filepath.Join(s.home, "failure.txt")
	if err := os.WriteFile(file, []byte(details.String()), 0o600); err != nil {
		s.t.Error(err)
	}
	s.t.Logf("at the end:\n%s\nObjects, events and the logs of Jobs are in %s", &summary, file)
}
