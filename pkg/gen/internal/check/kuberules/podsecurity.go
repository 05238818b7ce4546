package kuberules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	security "k8s.io/pod-security-admission/api"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/podsecurity"
)

const enforceLabel = security.EnforceLevelLabel

func podSecurityRules() []check.Rule {
	return []check.Rule{
		check.Refusal("pod-security", "Every pod meets the Pod Security level that its namespace enforces. "+
			"Host ports need privileged, and the SDK sidecar does not meet restricted.",
			"change the pod, or the namespace's "+enforceLabel+" label", check.OnPod(podSecurity), check.On(securityLabels)),
	}
}

// namespaceLabels returns the labels of the present object's namespace, as far as they are known.
func namespaceLabels(c *check.Run) map[string]string {
	o, _ := c.Lookup(manifest.ID{Kind: "Namespace", Name: c.Self.CreatedIn})
	if namespace, ok := check.ValueOf[corev1.Namespace](o); ok {
		return namespace.Labels
	}
	for _, app := range c.AppSpecs() {
		if app.SyncPolicy != nil && app.SyncPolicy.ManagedNamespaceMetadata != nil {
			return app.SyncPolicy.ManagedNamespaceMetadata.Labels
		}
	}
	return nil
}

func securityLabels(c *check.Run, namespace *corev1.Namespace) {
	_, errs := security.PolicyToEvaluate(namespace.Labels, security.Policy{})
	for _, e := range errs {
		c.Report(*c.Rule, check.Resolve(c.Self.Node, e.Field)).Fix("correct the label").Say("%s", e.ErrorBody())
	}
}

func podSecurity(c *check.Run, p *check.Pod) {
	labels := namespaceLabels(c)
	level := security.Level(labels[enforceLabel])
	if level != security.LevelBaseline && level != security.LevelRestricted {
		return
	}
	if s := p.Server; s != nil {
		if i := slices.IndexFunc(s.Ports, agones.GameServerPort.OnHost); i >= 0 {
			c.At(s.PortAt(i, "portPolicy")).
				Fix("label the namespace "+enforceLabel+": privileged (in a project, with podSecurity), or use portPolicy: None").
				Say("the namespace enforces Pod Security %s, which refuses every pod with a host port", level)
			return
		}
		if level == security.LevelRestricted {
			c.At(p.At).Fix("label the namespace " + enforceLabel + ": baseline").
				Say("the namespace enforces Pod Security restricted, which the SDK sidecar does not meet")
			return
		}
	}
	version, err := security.ParseVersion(labels[security.EnforceVersionLabel])
	if err != nil || version.Latest() {
		version = security.MajorMinorVersion(1, c.Cluster.KubernetesMinor)
	}
	if violations := podsecurity.Violations(level, version, p.Meta, *p.Spec); violations != "" {
		c.At(p.At).Say("the namespace enforces Pod Security %s, which refuses the pod: %s", level, violations)
	}
}
