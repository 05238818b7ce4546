package argocd

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetgen/pkg/gen/internal/tree"
)

// ApplicationSetGenerator is one source of parameters, filtered by Selector.
type ApplicationSetGenerator struct {
	List                    *ListGenerator        `json:"list,omitempty"`
	Clusters                *ClusterGenerator     `json:"clusters,omitempty"`
	Git                     *GitGenerator         `json:"git,omitempty"`
	SCMProvider             *SCMProviderGenerator `json:"scmProvider,omitempty"`
	PullRequest             *PullRequestGenerator `json:"pullRequest,omitempty"`
	ClusterDecisionResource *DuckTypeGenerator    `json:"clusterDecisionResource,omitempty"`
	Plugin                  *PluginGenerator      `json:"plugin,omitempty"`
	Matrix                  *MatrixGenerator      `json:"matrix,omitempty"`
	Merge                   *MergeGenerator       `json:"merge,omitempty"`
	Selector                *metav1.LabelSelector `json:"selector,omitempty"`
}

// ListGenerator spells out its parameters.
type ListGenerator struct {
	Elements     []*tree.Node            `json:"elements"`
	ElementsYaml string                  `json:"elementsYaml,omitempty"`
	Template     *ApplicationSetTemplate `json:"template,omitempty"`
}

// Polled is what the generators that ask another system share.
type Polled struct {
	RequeueAfterSeconds *int64                  `json:"requeueAfterSeconds,omitempty"`
	Values              map[string]string       `json:"values,omitempty"`
	Template            *ApplicationSetTemplate `json:"template,omitempty"`
}

// ClusterGenerator lists the clusters that Argo CD knows.
type ClusterGenerator struct {
	Selector metav1.LabelSelector    `json:"selector,omitzero"`
	FlatList bool                    `json:"flatList,omitempty"`
	Values   map[string]string       `json:"values,omitempty"`
	Template *ApplicationSetTemplate `json:"template,omitempty"`
}

// GitGenerator lists folders or files of a repository.
type GitGenerator struct {
	RepoURL         string             `json:"repoURL" schema:"required"`
	Revision        string             `json:"revision" schema:"required"`
	Directories     []GitGeneratorItem `json:"directories,omitempty"`
	Files           []GitGeneratorItem `json:"files,omitempty"`
	PathParamPrefix string             `json:"pathParamPrefix,omitempty"`
	Polled          `json:",inline"`
}

// GitGeneratorItem is a path pattern.
type GitGeneratorItem struct {
	Path    string `json:"path" schema:"required"`
	Exclude bool   `json:"exclude,omitempty"`
}

// DuckTypeGenerator reads clusters from the status of another resource.
type DuckTypeGenerator struct {
	ConfigMapRef  string               `json:"configMapRef" schema:"required"`
	Name          string               `json:"name,omitempty"`
	LabelSelector metav1.LabelSelector `json:"labelSelector,omitzero"`
	Polled        `json:",inline"`
}

// PluginGenerator asks an HTTP service.
type PluginGenerator struct {
	ConfigMapRef PluginConfigMapRef `json:"configMapRef" schema:"required"`
	Input        PluginInput        `json:"input,omitzero"`
	Polled       `json:",inline"`
}

// PluginConfigMapRef names the ConfigMap that locates a plugin.
type PluginConfigMapRef struct {
	Name string `json:"name" schema:"required"`
}

// PluginInput is sent to the plugin.
type PluginInput struct {
	Parameters map[string]*tree.Node `json:"parameters,omitempty"`
}

// MatrixGenerator gives every combination of two generators.
type MatrixGenerator struct {
	Generators []ApplicationSetGenerator `json:"generators" schema:"required"`
	Template   *ApplicationSetTemplate   `json:"template,omitempty"`
}

// MergeGenerator joins generators on keys.
type MergeGenerator struct {
	MatrixGenerator `json:",inline"`
	MergeKeys       []string `json:"mergeKeys" schema:"required"`
}
