package status

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/cluster/kube"
)

const (
	// stuckAfter is longer than a release takes with the default deadlines.
	stuckAfter = 15 * time.Minute
	// blockingAfter applies in its place to a sync that holds back a newer commit.
	blockingAfter = 6 * time.Minute
)

// application is the fields that status reads of an Argo CD Application.
type application struct {
	Metadata struct{ Name string }                  `json:"metadata"`
	Spec     struct{ SyncPolicy argocd.SyncPolicy } `json:"spec"`
	Status   struct {
		Resources []struct {
			Status          string
			RequiresPruning bool
		} `json:"resources"`
		Sync       struct{ Status, Revision string } `json:"sync"`
		Conditions []struct{ Type, Message string }  `json:"conditions"`
		Operation  struct {
			Phase      string                    `json:"phase"`
			Message    string                    `json:"message"`
			StartedAt  metav1.Time               `json:"startedAt"`
			SyncResult struct{ Revision string } `json:"syncResult"`
		} `json:"operationState"`
	} `json:"status"`
}

func readApplications(ctx context.Context, client *kube.Client, namespace string) (map[string]*application, error) {
	found := map[string]*application{}
	resource := kube.Resource{APIVersion: argocd.Version, Plural: "applications", Namespace: namespace}
	if err := kube.Each(ctx, client, resource, func(a *application) { found[a.Metadata.Name] = a }); err != nil {
		return nil, fmt.Errorf("list applications: %w", err)
	}
	return found, nil
}

// judgeSync describes an Application, which may be nil. The State is empty if it is synced and at rest.
// A failure ends a wait only if it is of the commit head, because an older one may be what that commit mends.
func judgeSync(name string, app *application, head string, now time.Time) Sync {
	s := Sync{Application: name}
	if app == nil {
		s.State, s.Reason = "missing", "Argo CD has no such Application; apply out/argocd"
		return s
	}
	operation, compared := app.Status.Operation, app.Status.Sync
	for _, condition := range app.Status.Conditions {
		if strings.HasSuffix(condition.Type, "Error") {
			s.Details = append(s.Details, condition.Type+": "+condition.Message)
		}
	}
	age := now.Sub(operation.StartedAt.Time).Round(time.Second)
	revision := operation.SyncResult.Revision
	blocking := revision != "" && compared.Revision != "" && revision != compared.Revision
	switch operation.Phase {
	case "Running", "Terminating":
		s.State, s.Reason = "running", cmp.Or(operation.Message, "the sync has just started")
		if age > stuckAfter || blocking && age > blockingAfter {
			s.State, s.Reason = "stuck", fmt.Sprintf("the sync has run for %s: %s", age, operation.Message)
			s.Command = "argocd app terminate-op " + name
		}
		if blocking {
			s.Details = append(s.Details, fmt.Sprintf("commit %.7s waits behind it", compared.Revision))
		}
		return s
	case "Failed", "Error":
		if !blocking && compared.Status != "Synced" {
			s.State, s.Reason = "failed", "the sync failed, and is not tried again: "+operation.Message
			s.Failed, s.Command = revision == head, "argocd app sync "+name
			return s
		}
	}
	if s.unpruned = app.unpruned(); s.unpruned {
		s.State, s.Reason = "out-of-sync", "prune: false keeps objects that have left git; `fleetgen cleanup` lists them"
	} else if compared.Status != "Synced" {
		s.State, s.Reason = "out-of-sync", "Argo CD has not synced its latest commit"
	}
	return s
}

// unpruned reports whether the Application differs from git only by objects that it may not prune.
func (a *application) unpruned() bool {
	for _, r := range a.Status.Resources {
		if r.Status == "OutOfSync" && !r.RequiresPruning {
			return false
		}
	}
	automated := a.Spec.SyncPolicy.Automated
	return a.Status.Sync.Status == "OutOfSync" && automated != nil && !automated.Prune
}
