// Package adopt turns existing manifests into input that generates them again. It does no I/O.
//
// Read picks out and cleans what one region should manage. NewDraft rewrites that in
// the schema's short forms, as shared definitions or as overrides of a project's own.
// Prove compares what the draft generates with the source.
package adopt

import (
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Target is where the manifests run.
type Target struct {
	Region, Cluster, Server string
	// Namespace is for objects that name none, and picks one where they name several.
	Namespace string
	// Platform holds only what the user said about the cluster.
	Platform manifest.Platform
	// ChartRendered says that import itself has rendered the chart, with the Application's settings.
	ChartRendered bool
}

// Source is what one region takes over.
type Source struct {
	Target
	// Objects are as they would stand in git: with a namespace, and without what a cluster adds.
	Objects []*manifest.Object
	// Application is the one that syncs them today, or nil.
	Application *manifest.Object
	// ArgoNamespace is where a new project's Argo CD runs, if that is not the default.
	ArgoNamespace string
	// Findings are about the manifests as they were given.
	Findings diag.Findings
	LeftOut  []LeftOut
	// Secrets are the plain Secrets, of which only the names were read.
	Secrets []PlainSecret

	// sdkAccount is the SDK account, its binding and the disruption budget, if fleetgen generated them.
	sdkAccount []*manifest.Object
	// clusterKinds are the custom kinds that a cluster has shown to have no namespace.
	clusterKinds []metav1.GroupKind
	// live holds the objects that were read from a cluster.
	live map[*manifest.Object]bool
}

// PlainSecret is a Secret without its values.
type PlainSecret struct {
	Name string
	Keys []string
}

// Read picks out the objects that the region should manage, and cleans them in place. The error says that the
// namespace is unclear. The Source is returned even then, since its findings are still worth reporting.
func Read(objects []*manifest.Object, target Target) (*Source, error) {
	s := &Source{Target: target, live: map[*manifest.Object]bool{}}
	var applications []*manifest.Object
	for _, o := range objects {
		s.live[o] = isLive(o)
		switch reason := s.reasonToExclude(o); {
		case !s.isOneObject(o):
		case is(o, "Application.argoproj.io"):
			applications = append(applications, o)
		case reason != "":
			s.leaveOut(o, reason)
		default:
			s.Objects = append(s.Objects, o)
		}
	}
	s.chooseApplication(applications)
	err := s.chooseNamespace()
	s.setSecretsAside()
	for _, o := range s.Objects {
		s.dropRepeatedKeys(o)
		s.checkName(o)
		s.checkVersion(o)
		s.checkPlaceholders(o)
		removeBookkeeping(o)
		if s.live[o] {
			dropDefaults(o)
		}
	}
	s.dropRepeatedObjects()
	s.setSDKAccountAside()
	s.checkRendering()
	return s, err
}

// is reports whether an object is of one of the kinds, which are written as Kind.group.
func is(o *manifest.Object, kinds ...string) bool {
	return slices.Contains(kinds, o.GroupKind().String())
}

// The kinds that have a short form.
const (
	kindFleet      = "Fleet.agones.dev"
	kindAutoscaler = "FleetAutoscaler.autoscaling.agones.dev"
	kindDeployment = "Deployment.apps"
	kindRollout    = "Rollout.argoproj.io"
	kindHPA        = "HorizontalPodAutoscaler.autoscaling"
	kindService    = "Service"
	kindExternal   = "ExternalSecret.external-secrets.io"
	kindSealed     = "SealedSecret.bitnami.com"
)

func isWorkload(o *manifest.Object) bool { return is(o, kindFleet, kindDeployment, kindRollout) }

func (s *Source) leaveOut(o *manifest.Object, reason string) {
	s.LeftOut = append(s.LeftOut, LeftOut{Object: o.String(), Reason: reason})
}

// remove drops the objects for which why gives a reason.
func (s *Source) remove(why func(*manifest.Object) string) {
	s.Objects = slices.DeleteFunc(s.Objects, func(o *manifest.Object) bool {
		reason := why(o)
		if reason != "" {
			s.leaveOut(o, reason)
		}
		return reason != ""
	})
}

// report adds a finding about a field of an object, and returns it for the caller to adjust.
func (s *Source) report(rule diag.Rule, o *manifest.Object, path tree.Path, format string, args ...any) *diag.Finding {
	s.Findings = append(s.Findings, findingAt(rule, o, path, fmt.Sprintf(format, args...)))
	return &s.Findings[len(s.Findings)-1]
}

func findingAt(rule diag.Rule, o *manifest.Object, path tree.Path, message string) diag.Finding {
	pos, field := o.Locate(path)
	finding := rule.At(pos, field, message)
	finding.Object = o.String()
	return finding
}
