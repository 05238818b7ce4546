package release

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/render/folder"
	"fleetgen/pkg/gen/internal/render/origin"
)

// trial renders the Job that tries each new template on one server before its Fleet gets it, and one ConfigMap for
// each fleet that tells the Job what to run. The Job is a hook, so Argo CD runs it in every sync and never compares it.
func (c *cluster) trial(fleets map[*model.Fleet]*agones.Fleet) []*manifest.Object {
	if len(c.onTrial) == 0 || c.Project.HookImage == "" { // A missing image has its own error.
		return nil
	}
	job := hook{
		command: "trial", name: manifest.TrialJob, account: manifest.TrialAccount, step: c.trialStep(), fleets: c.onTrial,
		wait: trialTime(c.onTrial), flags: []string{fmt.Sprint("--retries=", Retries(c.Project, c.Cluster))},
	}
	for _, f := range c.fixedSize() {
		job.flags = append(job.flags, fmt.Sprintf("--size=%s=%d", f.Name, *f.Replicas))
	}
	objects := []*manifest.Object{c.hookJob(job).SetRole(manifest.RoleTrial, "")}
	for _, f := range c.onTrial {
		plan := manifest.TrialPlan{
			Deadline: f.TrialDeadline.Duration, Soak: f.TrialSoak.Duration, PodLabels: f.TrialPodLabels,
			Scheduling: fleets[f].Spec.Scheduling, Template: fleets[f].Spec.Template,
		}
		config := &corev1.ConfigMap{
			TypeMeta:   folder.Type("v1", "ConfigMap"),
			ObjectMeta: c.Meta(model.Metadata{Name: manifest.TrialName(f.Name)}, job.step.wave), Data: plan.Data(),
		}
		objects = append(objects, origin.Traced(config, origin.Nearest(f.Source, "name")).SetRole(manifest.RoleTrial, f.Name))
	}
	return objects
}

// trialTime is the longest that the trials of some fleets take side by side.
func trialTime(fleets []*model.Fleet) (longest time.Duration) {
	for _, f := range fleets {
		longest = max(longest, f.TrialDeadline.Duration+f.TrialSoak.Duration)
	}
	return longest
}

// trialAccess renders the trial's account. A server's name is not known in advance, so those rules name none.
func (c *cluster) trialAccess() []*manifest.Object {
	if len(c.onTrial) == 0 {
		return nil
	}
	plans := Allow("", "configmaps", "get", "patch")
	for _, f := range c.onTrial {
		plans.ResourceNames = append(plans.ResourceNames, manifest.TrialName(f.Name))
	}
	rules := []rbacv1.PolicyRule{
		plans, onFleets(c.onTrial, "fleets", "get"),
		Allow(agones.Group, "gameservers", "create", "get", "list", "delete"),
		{APIGroups: []string{""}, Resources: []string{"pods", "pods/log"}, Verbs: []string{"get"}},
		Allow("", "events", "list"),
	}
	if fixed := c.fixedSize(); len(fixed) > 0 {
		rules = append(rules, onFleets(fixed, "fleets/scale", "patch"))
	}
	meta := c.Meta(model.Metadata{Name: manifest.TrialAccount}, min(c.Cluster.SyncWaves.Access, c.firstTrial))
	return append(c.syncStart(), AccountWithRole(meta, rules, c.onTrial[0].Source)...)
}

// syncStart renders a hook that does nothing, ahead of the user's own PreSync hooks. When a retry begins by deleting an
// old hook, Argo CD reuses the last attempt's results, and fails without trying.
func (c *cluster) syncStart() []*manifest.Object {
	var waves []int
	for _, o := range c.Cluster.Objects {
		annotations := o.Source.Get("metadata", "annotations")
		if argocd.HasOption(annotations.Str(argocd.HookAnnotation), preSync) {
			wave, _ := strconv.Atoi(annotations.Str(argocd.WaveAnnotation))
			waves = append(waves, wave)
		}
	}
	if len(waves) == 0 {
		return nil
	}
	meta := c.hookMeta(manifest.SyncStartHook, syncStep{preSync, slices.Min(waves) - 1}, "HookSucceeded,HookFailed")
	hook := &corev1.ServiceAccount{TypeMeta: folder.Type("v1", "ServiceAccount"), ObjectMeta: meta}
	return []*manifest.Object{origin.Traced(hook, origin.Routes{}.Or(c.onTrial[0].Source))}
}

// fixedSize lists the fleets that git gives a size, and that a failed trial would keep from getting it.
func (c *cluster) fixedSize() []*model.Fleet {
	return slices.DeleteFunc(slices.Clone(c.Cluster.Fleets), func(f *model.Fleet) bool {
		return f.Autoscaler != nil || f.Replicas == nil || f.State == model.Draining || c.mayIgnoreSize(f)
	})
}

// mayIgnoreSize reports whether a rule of the user's may leave the fleet's size to something other than git.
func (c *cluster) mayIgnoreSize(f *model.Fleet) bool {
	return slices.ContainsFunc(c.Cluster.ArgoCD.IgnoreDifferences, func(rule argocd.ResourceIgnoreDifferences) bool {
		fields := strings.Join(slices.Concat(rule.JSONPointers, rule.JQPathExpressions), " ")
		return (rule.Kind == "Fleet" || rule.Kind == "*") && (rule.Name == "" || rule.Name == f.Name) &&
			(strings.Contains(fields, "replicas") || len(rule.ManagedFieldsManagers) > 0)
	})
}
