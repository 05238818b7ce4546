package kuberules

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	security "k8s.io/pod-security-admission/api"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/check"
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

func securityLabels(c *check.Run, namespace *corev1.Namespace) {
	_, errs := security.PolicyToEvaluate(namespace.Labels, security.Policy{})
	for _, e := range errs {
		c.Report(*c.Rule, check.Resolve(c.Self.Node, e.Field)).Fix("correct the label").Say("%s", e.ErrorBody())
	}
}

func podSecurity(c *check.Run, p *check.Pod) {
	labels := c.NamespaceLabels()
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
