//go:build (controllers || containers) && linux

package controllertest

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"fleetgen/pkg/gen/internal/testing/controllertest/k8s"
)

// Install pushes the project, and waits until it is Synced and every fleet has its servers.
func (s *Scenario) Install() {
	s.t.Helper()
	s.Push()
	s.WaitSynced()
}

// Push makes the changes as by Edit, generates, commits and pushes. Then it tells Argo CD, as a git webhook would.
func (s *Scenario) Push(changes ...string) {
	s.t.Helper()
	s.must(s.edit(changes...))
	s.Fleetgen("generate")
	s.Commit()
	s.refresh(s.Applications()...)
}

// Commit commits and pushes the files as they are, and applies out/argocd if it changed.
// Argo CD notices the commit when it next polls, or at Region.Refresh.
func (s *Scenario) Commit() {
	s.t.Helper()
	s.Git("add", "--all")
	argoChanged := s.Git("diff", "--cached", "--name-only", "--", "out/argocd") != ""
	s.Git("commit", "--allow-empty", "--message", "Change the project")
	s.Git("push", "origin", "main")
	s.head = strings.TrimSpace(s.Git("rev-parse", "HEAD"))
	if argoChanged && !s.underRoot {
		s.Kubectl("apply", "--kustomize", "out/argocd")
	}
	s.pushed = time.Now()
	s.Logf("pushed %.7s", s.head)
}

// UseRootApplication has an Application apply out/argocd from now on. Call it before the first push.
func (s *Scenario) UseRootApplication() {
	s.t.Helper()
	s.underRoot = true
	s.Fleetgen("generate")
	s.Commit()
	s.CreateApplication(s.Name+"-root", "out/argocd", "argocd")
}

// CreateApplication makes an Application by hand, which syncs a folder of the project to a namespace.
func (s *Scenario) CreateApplication(name, folder, namespace string) {
	s.t.Helper()
	_, err := s.suite.main.Kubectl(fmt.Sprintf(`
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: %s, namespace: argocd}
spec:
  project: default
  source: {repoURL: %q, targetRevision: main, path: %s}
  destination: {server: %q, namespace: %s}
  syncPolicy: {automated: {prune: true, selfHeal: true}, syncOptions: [CreateNamespace=true]}`,
		name, s.URL, folder, MainServer, namespace), "apply", "--filename=-")
	s.must(err)
}

// Applications returns the project's Applications, with the root Application if there is one.
func (s *Scenario) Applications() []k8s.Application { return s.suite.applications.Now(s.URL) }

// Synced reports whether every cluster's Application is Synced at the last push and Healthy, with no sync running.
func (s *Scenario) Synced() bool {
	clusters, _ := filepath.Glob(filepath.Join(s.Dir, "out/clusters/*/*"))
	wanted := len(clusters)
	if s.underRoot {
		wanted++
	}
	apps := s.Applications()
	return len(apps) == wanted && !slices.ContainsFunc(apps, func(app k8s.Application) bool { return !s.synced(app) })
}

func (s *Scenario) synced(app k8s.Application) bool {
	status := app.Status
	return status.Sync.Revision == s.head && status.Sync.Status == "Synced" && status.Health.Status == "Healthy" &&
		app.Operation == nil && status.OperationState.Phase != "Running"
}

// WaitSynced waits until Synced holds and every Fleet has settled.
func (s *Scenario) WaitSynced() {
	s.t.Helper()
	s.Eventually("the project is synced", func() bool { return s.Synced() && s.settled() })
}

func (s *Scenario) refresh(apps ...k8s.Application) {
	s.t.Helper()
	for _, app := range apps {
		err := s.suite.main.Applications.Patch(app.Namespace, app.Name, types.MergePatchType,
			json.RawMessage(`{"metadata": {"annotations": {"argocd.argoproj.io/refresh": "normal"}}}`))
		if !apierrors.IsNotFound(err) {
			s.must(err)
		}
	}
}
