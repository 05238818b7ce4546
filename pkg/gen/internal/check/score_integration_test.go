//go:build integration

package check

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

// stricterOnPurpose reports whether an error is about something that a dry run accepts, but that cannot work.
func stricterOnPurpose(f diag.Finding) bool {
	for _, known := range []struct{ rule, path, message string }{
		{rule: "plain-secret"},                                   // anyone who reads the repository has the values
		{rule: "sdk-conflict"},                                   // no server becomes Ready
		{message: "runAsNonRoot forbids"},                        // the kubelet does not start the container
		{message: "takes exactly one whole number"},              // no node matches
		{path: "envFrom", message: `-" is not a valid`},          // no object can have the name
		{rule: "hpa", path: "scaleTargetRef"},                    // the HPA finds nothing to scale
		{path: "metric.selector"},                                // the HPA gets no metric
		{path: "nodePort", message: "but must be at"},            // a real create refuses the port
		{path: "healthCheckNodePort", message: "but must be at"}, // likewise
		{message: "name is required"},                            // kubectl apply and Argo CD need a name
		{message: "is not a choice for restartPolicy"},           // the API server drops the field
		{path: "spec.dataSource."},                               // the API server drops the field, and the volume is empty
		{path: "metadata.finalizers", rule: "invalid-value"},     // a template's are not checked until they are used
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
