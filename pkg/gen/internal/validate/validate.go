// Package validate checks objects as the API server, Agones and Argo CD would, with no cluster.
package validate

import (
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetgen/pkg/gen/api/argocd"
	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/manifest"
	"fleetgen/pkg/gen/tree"
)

// Options hold for every Set that a Validator checks.
type Options struct {
	// Now decides whether a schedule has ended. Zero means the present.
	Now  time.Time
	CRDs *CRDs
	// Skip names kinds that are left unchecked.
	Skip []string
	// RequirePinnedImages makes an untagged or latest image an error, not a warning.
	RequirePinnedImages bool
}

// Set is objects that are applied together to one cluster.
type Set struct {
	Objects  []*manifest.Object
	Platform manifest.Platform
	// Application and Project are what syncs the objects, if that is known.
	Application *argocd.Application
	Project     *argocd.AppProject
	// ChartOwnsSDKAccount says that the Agones chart made the SDK account and its binding.
	ChartOwnsSDKAccount bool
	// Generated says that fleetgen rendered the objects from a project.
	Generated bool
}

// Validator checks Sets, and may do so from several goroutines.
type Validator struct{ options Options }

// New returns a Validator.
func New(options Options) *Validator { return &Validator{options: options} }

// Check returns what is wrong with a Set, in no particular order.
func (v *Validator) Check(Set) diag.Findings { return nil }

// CRDs are the user's own custom resource definitions.
type CRDs struct{}

// ParseCRDs reads the CustomResourceDefinitions among objects.
func ParseCRDs([]*manifest.Object) (*CRDs, diag.Findings) { return &CRDs{}, nil }

// ClusterScoped reports whether a kind's objects have no namespace, and whether the kind is defined.
func (c *CRDs) ClusterScoped(schema.GroupKind) (scoped, known bool) { return false, false }

// PlatformProblem is a fact about a cluster that cannot be right.
type PlatformProblem struct {
	// Path is the field of manifest.Platform, by its JSON names.
	Path            tree.Path
	Rule            diag.Rule
	Message, Remedy string
}

// CheckPlatform finds unsupported versions, unknown gates and bad port ranges.
func CheckPlatform(manifest.Platform) []PlatformProblem { return nil }

// Rules lists every rule, for the reference and for waivers.
func Rules() []diag.Rule { return nil }
