// Package model is a project with its layers merged: for every cluster, exactly
// what runs there. Field names follow the schema, which documents them.
//
// A Source is the merged input behind a value. Each node in it has the position
// and the path of the layer that set it, and a null node is a removal.
package model

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/diag"
	"fleetgen/pkg/gen/internal/input/revision"
	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// Project is the whole input.
type Project struct {
	// Input is the evaluated package, before merging.
	Input *tree.Node
	// Policies is nil if the input has none.
	Policies Policies
	// Revisions says which revision each region is on.
	Revisions *revision.Store

	Name string `json:"name"`
	Git  Git    `json:"git"`
	Settings
	HookImage           string   `json:"hookImage"`
	AllowUnpinnedImages bool     `json:"allowUnpinnedImages"`
	CRDs                string   `json:"crds"`
	SkipKinds           []string `json:"skipKinds"`
	Waivers             []Waiver `json:"waivers"`

	// Regions are sorted by name. Absent ones are left out.
	Regions []*Region
	// Installers has, by canonical server, the first cluster that asks for Agones to be installed there.
	Installers map[string]*Cluster
}

// Git is where Argo CD reads the project.
type Git struct {
	URL      string `json:"url"`
	Revision string `json:"revision"`
	Path     string `json:"path"`
}

// Waiver silences one rule in one place.
type Waiver struct {
	Source *tree.Node `tree:"source"`
	Rule   string     `json:"rule"`
	Region string     `json:"region"`
	Object string     `json:"object"`
	Reason string     `json:"reason"`
}

// State is where a fleet, cluster or region is in its life.
type State string

// Nothing in a model is Absent, and what is inside something Draining is Draining too.
const (
	Active   State = "active"
	Draining State = "draining"
	Absent   State = "absent"
)

// Region is a group of clusters under one AppProject.
type Region struct {
	Source      *tree.Node `tree:"source"`
	Name        string
	Environment string       `json:"environment"`
	State       State        `json:"state"`
	Wave        int          `json:"wave"`
	TimeZone    string       `json:"timeZone"`
	Operators   []string     `json:"operators"`
	SyncWindows []SyncWindow `json:"syncWindows"`
	AppProject  AppProject   `json:"appProject"`
	Failover    []string     `json:"failover"`

	// Revision is "" if the region follows the input.
	Revision string

	// Clusters are sorted by name, and never empty.
	Clusters []*Cluster
}

// AppProject is a region's scope in Argo CD.
type AppProject struct {
	Name                       string             `json:"name"`
	NamespaceResourceWhitelist []metav1.GroupKind `json:"namespaceResourceWhitelist"`
	ClusterResourceWhitelist   []metav1.GroupKind `json:"clusterResourceWhitelist"`
}

// Cluster is one cluster and everything that runs on it.
type Cluster struct {
	Source      *tree.Node `tree:"source"`
	Name        string
	Server      string `json:"server"`
	State       State  `json:"state"`
	Application string `json:"application"`
	// Context is the kubeconfig context. When it is empty, Server picks one.
	Context   string     `json:"context"`
	Allocator *Allocator `json:"allocator"`
	// Peers are where the cluster's multi-cluster allocations go. The list is empty unless the region has a failover or
	// an allocator.
	Peers []Peer
	Settings

	// Each list is sorted by key, except that a canary follows its fleet.
	Fleets   []*Fleet
	Services []*Service
	Secrets  []*Secret
	Configs  []*Config
	Objects  []*Object

	// Partial is true when something was left out because of a reported mistake.
	Partial bool
}

// Region returns the region of that name, or nil.
func (p *Project) Region(name string) *Region {
	for _, r := range p.Regions {
		if r.Name == name {
			return r
		}
	}
	return nil
}

// Cluster returns the region's cluster of that name, or nil. The region may be nil.
func (r *Region) Cluster(name string) *Cluster {
	if r == nil {
		return nil
	}
	for _, c := range r.Clusters {
		if c.Name == name {
			return c
		}
	}
	return nil
}

// LastWave is the wave that gets a build last, which is where a new region goes.
func (p *Project) LastWave() (wave int) {
	for _, r := range p.Regions {
		wave = max(wave, r.Wave)
	}
	return wave
}

// SyncWindow is a recurring time in which a region's Applications may, or may not, sync.
type SyncWindow struct {
	Kind        string `json:"kind"`
	Schedule    string `json:"schedule"`
	Duration    string `json:"duration"`
	TimeZone    string `json:"timeZone"`
	ManualSync  bool   `json:"manualSync"`
	SyncOverrun *bool  `json:"syncOverrun"`
	Description string `json:"description"`
}

// InstallerOf returns the cluster whose settings install Agones on a server, or nil.
func (p *Project) InstallerOf(server string) *Cluster {
	return p.Installers[manifest.CanonicalServer(server)]
}

// Policies are the studio's own constraints on each merged workload.
type Policies interface {
	// Rules has a rule for each policy, so that a waiver names one policy.
	Rules() []diag.Rule
	Check(*Project) diag.Findings
}
