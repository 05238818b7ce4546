package adopt

import (
	"path"
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/agones"
	"fleetgen/pkg/gen/internal/api/secrets"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// currentVersion returns the apiVersion that replaces an object's own, or "".
func currentVersion(o *manifest.Object) string {
	var current string
	for version, kinds := range map[string][]string{
		agones.Version:                 {"Fleet", "GameServer", "GameServerSet"},
		agones.AutoscalingVersion:      {"FleetAutoscaler"},
		agones.MulticlusterVersion:     {"GameServerAllocationPolicy"},
		secrets.ExternalVersion:        {"ExternalSecret"},
		"apps/v1":                      {"Deployment", "DaemonSet", "StatefulSet", "ReplicaSet"},
		"autoscaling/v2":               {"HorizontalPodAutoscaler"},
		"networking.k8s.io/v1":         {"Ingress", "NetworkPolicy"},
		"policy/v1":                    {"PodDisruptionBudget"},
		"batch/v1":                     {"CronJob"},
		"rbac.authorization.k8s.io/v1": {"Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"},
	} {
		if slices.Contains(kinds, o.Kind) {
			current = version
		}
	}
	// Other projects have kinds of the same names.
	group := o.GroupKind().Group
	moved := group == "extensions" || strings.HasSuffix(group, agones.Group) || group == path.Dir(current)
	if !moved || o.APIVersion == current || o.APIVersion == "autoscaling/v1" ||
		o.APIVersion == secrets.ExternalBetaVersion {
		return ""
	}
	return current
}

func (s *Source) checkName(o *manifest.Object) {
	path := tree.Path{"metadata", "generateName"}
	switch {
	case o.Name != "":
	case isCustom(o) && !o.Node.Has(path...): // validation reports it for the kinds that it knows
		s.report(ruleNotKept, o, tree.Path{"metadata", "name"}, "the object has no name").Remedy = "add it"
	case o.Node.Has(path...):
		s.report(rulePlaceholder, o, path,
			"only the cluster knows the name that it gave this %s, and any other would start a second one", o.Kind).
			Remedy = "import what `kubectl get -o yaml` prints, or write that name in place of generateName"
	}
}

func (s *Source) checkVersion(o *manifest.Object) {
	if current := currentVersion(o); current != "" {
		finding := s.report(ruleOldVersion, o, tree.Path{"apiVersion"},
			"%s is an old API version; a %s is now %s", o.APIVersion, o.Kind, current)
		finding.Remedy = "change apiVersion to " + current + " along with any field that changed, " +
			"or import what `kubectl get -o yaml` prints"
	}
}

// Refusals returns the source's own findings, and those findings of validation that stop an import.
// Warnings and policy errors come up again when the draft is generated.
func (s *Source) Refusals(validation diag.Findings, rules []diag.Rule) diag.Findings {
	findings := slices.Clone(s.Findings)
	if len(s.Objects) == 0 && !findings.HasErrors() {
		return append(findings, ruleNothing.At(diag.Pos{}, "", "the source holds nothing to import"))
	}
	for _, f := range validation {
		if f.Severity != diag.Error || isPolicy(f, rules) {
			continue
		}
		if o := s.named(f.Object); f.Rule == diag.UnknownKind && o != nil && (isCustom(o) || currentVersion(o) != "") {
			continue
		}
		if f.Rule == diag.FeatureGate {
			f.Remedy = "if the cluster has that gate on, say so with --feature-gates, as in --feature-gates PlayerTracking=true"
		}
		findings = append(findings, f)
	}
	return findings
}

// isCustom reports whether an object could be of a CRD that fleetgen does not know.
func isCustom(o *manifest.Object) bool {
	group := o.GroupKind().Group
	known := strings.HasSuffix(group, agones.Group) || is(o, kindRollout, kindExternal, kindSealed)
	return strings.Contains(group, ".") && !known
}

func isPolicy(f diag.Finding, rules []diag.Rule) bool {
	return slices.ContainsFunc(rules, func(r diag.Rule) bool { return r.ID == f.Rule && r.Policy })
}

// named returns the object that a finding calls "Kind/name", or nil.
func (s *Source) named(name string) *manifest.Object {
	if i := slices.IndexFunc(s.Objects, func(o *manifest.Object) bool { return o.String() == name }); i >= 0 {
		return s.Objects[i]
	}
	return nil
}
