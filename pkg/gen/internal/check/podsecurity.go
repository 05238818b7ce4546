package check

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	security "k8s.io/pod-security-admission/api"

	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/podsecurity"
)

const enforceLabel = security.EnforceLevelLabel

func podSecurityRules() []rule {
	return []rule{
		refusal("pod-security", "Every pod meets the Pod Security level that its namespace enforces. "+
			"Host ports need privileged, and the SDK sidecar does not meet restricted.",
			"change the pod, or the namespace's "+enforceLabel+" label", onPod(podSecurity), on(securityLabels)),
	}
}

// namespaceLabels returns the labels of the present object's namespace, as far as they are known.
func (c *check) namespaceLabels() map[string]string {
	o, _ := c.lookup(manifest.ID{Kind: "Namespace", Name: c.self.namespace})
	if namespace, ok := valueOf[corev1.Namespace](o); ok {
		return namespace.Labels
	}
	for _, app := range c.appSpecs() {
		if app.SyncPolicy != nil && app.SyncPolicy.ManagedNamespaceMetadata != nil {
			return app.SyncPolicy.ManagedNamespaceMetadata.Labels
		}
	}
	return nil
}

func securityLabels(c *check, namespace *corev1.Namespace) {
	_, errs := security.PolicyToEvaluate(namespace.Labels, security.Policy{})
	for _, e := range errs {
		c.report(*c.rule, resolve(c.self.Node, e.Field)).fix("correct the label").say("%s", e.ErrorBody())
	}
}

func podSecurity(c *check, p *pod) {
	labels := c.namespaceLabels()
	level := security.Level(labels[enforceLabel])
	if level != security.LevelBaseline && level != security.LevelRestricted {
		return
	}
	if s := p.server; s != nil {
		if i := slices.IndexFunc(s.Ports, agones.GameServerPort.OnHost); i >= 0 {
			c.at(s.portAt(i, "portPolicy")).
				fix("label the namespace "+enforceLabel+": privileged (in a project, with podSecurity), or use portPolicy: None").
				say("the namespace enforces Pod Security %s, which refuses every pod with a host port", level)
			return
		}
		if level == security.LevelRestricted {
			c.at(p.at).fix("label the namespace " + enforceLabel + ": baseline").
				say("the namespace enforces Pod Security restricted, which the SDK sidecar does not meet")
			return
		}
	}
	version, err := security.ParseVersion(labels[security.EnforceVersionLabel])
	if err != nil || version.Latest() {
		version = security.MajorMinorVersion(1, c.cluster.kubernetes)
	}
	if violations := podsecurity.Violations(level, version, p.meta, *p.spec); violations != "" {
		c.at(p.at).say("the namespace enforces Pod Security %s, which refuses the pod: %s", level, violations)
	}
}
