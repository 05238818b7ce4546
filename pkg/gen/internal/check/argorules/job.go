package argorules

import (
	"cmp"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"fleetgen/pkg/gen/internal/api/argocd"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
)

// jobRules are about Jobs and hooks that hold up a sync, or that run when nobody meant them to.
func jobRules() []check.Rule {
	return []check.Rule{
		check.Warning("hook-deadline",
			"Every hook Job or Pod has a deadline. Otherwise a pod that cannot start holds the sync.",
			"set activeDeadlineSeconds", check.OnPod(hookDeadline)),
		check.Warning("hook-leftover",
			"Every named hook Job or Pod is deleted before its next run, however the last one ended.",
			"add BeforeHookCreation to the delete policy", check.OnPod(hookLeftover)),
		check.Warning("job-ttl", "No Job that Argo CD syncs automatically deletes itself, which would make it run again.",
			"remove ttlSecondsAfterFinished, or make the Job a hook", check.On(jobTTL)),
		check.Warning("mesh-job", "No Job gets a service mesh's proxy, which keeps it from finishing unless it is a "+
			"native sidecar.",
			`give the pod the label sidecar.istio.io/inject: "false", or the annotation linkerd.io/inject: disabled`,
			check.OnPod(meshJob)),
	}
}

const helmHookAnnotation = "helm.sh/hook"

// runsAsHook reports whether Argo CD runs the present Job or Pod as a hook. It takes Helm's hooks for its own.
func runsAsHook(c *check.Run) bool {
	o := c.Self
	if o.Kind != "Job" && o.Kind != "Pod" {
		return false
	}
	if hook := o.Annotation(argocd.HookAnnotation); hook != "" {
		return !argocd.HasOption(hook, "Skip")
	}
	return c.Set.Application != nil && slices.ContainsFunc(argocd.Options(o.Annotation(helmHookAnnotation)),
		func(hook string) bool { return strings.HasPrefix(hook, "pre-") || strings.HasPrefix(hook, "post-") })
}

func hookDeadline(c *check.Run, p *check.Pod) {
	if runsAsHook(c) && !check.Has(c.Self.Node, "spec", "activeDeadlineSeconds") && p.Spec.ActiveDeadlineSeconds == nil {
		c.At(check.Root("spec.activeDeadlineSeconds")).
			Say("the hook has no deadline, so it holds the sync for as long as its pod cannot start")
	}
}

func hookLeftover(c *check.Run, _ *check.Pod) {
	o := c.Self
	if !runsAsHook(c) || o.Name == "" {
		return
	}
	key := argocd.HookAnnotation + "-delete-policy"
	policies := o.Annotation(key) + "," + o.Annotation(helmHookAnnotation+"-delete-policy")
	includes := func(argo, helm string) bool {
		return argocd.HasOption(policies, argo) || argocd.HasOption(policies, helm)
	}
	// With no policy at all, Argo CD assumes BeforeHookCreation.
	if policies == "," || includes("BeforeHookCreation", "before-hook-creation") {
		return
	}
	if o.Annotation(key) == "" {
		key = helmHookAnnotation + "-delete-policy"
	}
	at := c.At(check.Root("metadata.annotations").Key(key))
	if !includes("HookFailed", "hook-failed") {
		at.Say("a failed run is never deleted, so the next sync cannot run the hook again")
	} else if !includes("HookSucceeded", "hook-succeeded") {
		at.Say("a finished run is never deleted, so the next sync cannot run the hook again")
	}
}

func jobTTL(c *check.Run, job *batchv1.Job) {
	if job.Spec.TTLSecondsAfterFinished == nil || isHook(c.Self.Object) {
		return
	}
	automated := func(app check.AppSpec) bool {
		policy := app.SyncPolicy
		return policy != nil && policy.Automated != nil && (policy.Automated.Enabled == nil || *policy.Automated.Enabled)
	}
	if slices.ContainsFunc(c.AppSpecs(), automated) {
		c.At(check.Root("spec.ttlSecondsAfterFinished")).
			Say("each time the Job expires, an automatic sync creates it and runs it again")
	}
}

func meshJob(c *check.Run, p *check.Pod) {
	if c.Self.Kind != "Job" && c.Self.Kind != "CronJob" && !runsAsHook(c) || p.Spec.HostNetwork {
		return
	}
	const istioInject, linkerdInject = "sidecar.istio.io/inject", "linkerd.io/inject"
	labels, own := c.NamespaceLabels(), p.Meta.Annotations
	var inherited map[string]string
	o, _ := c.Lookup(manifest.ID{Kind: "Namespace", Name: c.Self.CreatedIn})
	if namespace, found := check.ValueOf[corev1.Namespace](o); found {
		inherited = namespace.Annotations
	}
	annotation := func(key string) string { return cmp.Or(own[key], inherited[key]) }
	asked := cmp.Or(p.Meta.Labels[istioInject], own[istioInject])
	istio := labels["istio-injection"] != "disabled" && asked != "false" &&
		own["sidecar.istio.io/nativeSidecar"] != "true" &&
		(asked == "true" || labels["istio-injection"] == "enabled" || labels["istio.io/rev"] != "")
	linkerd := annotation(linkerdInject) == "enabled" &&
		annotation("config.alpha.linkerd.io/proxy-enable-native-sidecar") != "true"
	if istio || linkerd {
		c.At(p.MetaAt()).Say("a service mesh adds its proxy to this pod, and a proxy that never exits keeps it running")
	}
}
