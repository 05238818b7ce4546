package verify

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/cluster/kube"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/verify/internal/diagnose"
	"fleetgen/pkg/gen/verify/internal/downscale"
)

// rbacLag is how long the server's authorizer may take to see a binding that it has stored.
const rbacLag = 3 * time.Second

// dryRunPods asks the server whether it would admit each workload's pod to its namespace.
func (r *run) dryRunPods(ctx context.Context) error {
	var rs refused
	checked := map[string]bool{}
	for _, o := range r.target.Objects {
		w, err := workloadOf(o)
		if w == nil {
			continue
		}
		blame := func(d diagnosed) {
			rs = append(rs, finding(d.Cause, o, w.template, d.Summary, d.Remedy))
		}
		if err != nil {
			blame(because(diagnose.PodRefused, "%v", err))
			continue
		}
		for _, class := range downscale.DropForeignClasses(&w.pod.Spec, r.target.Objects) {
			r.notProved("that the clusters have the %s", class)
		}
		namespace := r.namespaceOf(o)
		err = r.client.Create(ctx, kube.Core("pods", namespace), w.pod, kube.Write{DryRun: true})
		if _, violation, ok := strings.Cut(fmt.Sprint(err), "violates PodSecurity"); ok {
			blame(because(diagnose.PodSecurity, "its pod violates PodSecurity%s", violation))
		} else if err := rs.add(o, w.template, err); err != nil {
			return err
		}
		if account := w.pod.Spec.ServiceAccountName; w.game && account != "" && !checked[namespace+"/"+account] {
			checked[namespace+"/"+account] = true
			err := r.checkSDKAccount(ctx, namespace, account)
			if lacking, ok := errors.AsType[diagnosed](err); ok {
				blame(lacking)
			} else if err != nil {
				return err
			}
		}
	}
	return rs.err()
}

// checkSDKAccount requires that game servers' account exists and may do the sidecar's work.
func (r *run) checkSDKAccount(ctx context.Context, namespace, account string) error {
	switch exists, err := r.client.Exists(ctx, kube.Core("serviceaccounts", namespace).Path(account)); {
	case err != nil:
		return err
	case !exists && account == agones.SDKAccount:
		return because(diagnose.SDKAccount, "the namespace has no service account %s, so no server can start", account)
	case !exists:
		r.notProved("that the clusters have the service account %s, bound to the ClusterRole %s", account, agones.SDKAccount)
		return nil
	}
	err := wait.PollUntilContextTimeout(ctx, firstPoll, rbacLag, true, func(context.Context) (bool, error) {
		return diagnose.CanRunSDK(ctx, r.client, namespace, account)
	})
	if wait.Interrupted(err) && ctx.Err() == nil {
		return because(diagnose.SDKAccount,
			"service account %s is not bound to the ClusterRole %s, so no server can become Ready", account, agones.SDKAccount)
	}
	return err
}

// addSDKRole stands in for the ClusterRole that the Agones chart installs.
func (r *run) addSDKRole(ctx context.Context) error {
	role := manifest.FromTyped(&rbacv1.ClusterRole{
		TypeMeta:   metav1.TypeMeta{APIVersion: rbacVersion, Kind: "ClusterRole"},
		ObjectMeta: metav1.ObjectMeta{Name: agones.SDKAccount},
		Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{agones.Group}, Resources: []string{"gameservers"}, Verbs: []string{"list", "patch", "watch"}},
		},
	})
	roles := kube.Resource{APIVersion: rbacVersion, Plural: "clusterroles"}
	return r.client.ApplyServerSide(ctx, roles, role.Name, role.Node.JSON(), kube.Write{})
}
