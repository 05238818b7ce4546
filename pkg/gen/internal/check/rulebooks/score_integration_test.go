//go:build integration

package rulebooks

import (
	"slices"
	"strings"

	"fleetgen/pkg/gen/diag"
)

// score counts the mutants of one group by what the API server and fleetgen said.
type score struct{ refused, caught, accepted, falseErrors, stricter, clusterDecides int }

// add counts one mutant, and describes it if the verdicts differ.
func (s *score) add(refusal string, findings diag.Findings) string {
	switch {
	case refusal != "" && findings.HasErrors():
		s.refused++
		s.caught++
	case refusal != "" && dependsOnCluster(refusal):
		s.clusterDecides++
	case refusal != "":
		s.refused++
		return "missed: " + refusal
	default:
		s.accepted++
		for _, f := range findings {
			if f.Severity == diag.Error && !stricterOnPurpose(f) {
				s.falseErrors++
				return "false error: " + f.Path + ": " + f.Message
			}
		}
		if findings.HasErrors() {
			s.stricter++
		}
	}
	return ""
}

// dependsOnCluster reports whether a cluster with other classes or other address ranges might accept the object.
func dependsOnCluster(refusal string) bool {
	return containsAny(refusal, "no PriorityClass with name", "pod rejected: RuntimeClass",
		"not configured on this cluster",
		"is not configured for dual-stack", "failed to allocate IP", "already exists")
}

// stricterOnPurpose reports whether an error is about something that a dry run accepts, but that does not work.
func stricterOnPurpose(f diag.Finding) bool {
	for _, known := range []struct{ rule, path, message string }{
		// Anyone who can read the repository has the values.
		{rule: "plain-secret"},
		// No pod is scheduled or started, or no server becomes Ready.
		{rule: "sdk-conflict"},
		{message: "runAsNonRoot forbids"},
		{message: "takes exactly one whole number"},
		{path: "envFrom", message: `-" is not a valid name`},
		// The HPA finds no target or no metric.
		{rule: "hpa", path: "scaleTargetRef"},
		{path: "metric.selector"},
		// Something other than a dry run refuses it: a real create, kubectl apply, or the CRD of a Fleet.
		{path: "nodePort", message: "but must be at"},
		{path: "healthCheckNodePort", message: "but must be at"},
		{path: "metadata.name", message: "name is required"},
		{rule: "field-too-new", path: "spec.template.spec.template.spec"},
		// The API server drops or ignores the wrong value, which is therefore lost in silence.
		{message: "is not a choice for restartPolicy"},
		{path: "tolerations", message: "is not a choice for operator"},
		{path: "spec.dataSource."},
		{rule: "invalid-value", path: "metadata.finalizers"},
	} {
		if strings.Contains(f.Rule, known.rule) && strings.Contains(f.Path, known.path) &&
			strings.Contains(f.Message, known.message) {
			return true
		}
	}
	return false
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
