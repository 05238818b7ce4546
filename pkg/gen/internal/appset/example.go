package appset

import (
	"maps"
	"regexp"
	"strings"

	"fleetgen/pkg/gen/internal/api/argocd"
)

// liveParameters returns the dotted names of the parameters that a generator gets from a cluster or
// another service, and the generator's own values.
func liveParameters(g *argocd.ApplicationSetGenerator) (names []string, values map[string]string) {
	switch {
	case g.Clusters != nil && g.Clusters.FlatList:
		return []string{"clusters." + anyName}, nil
	case g.Clusters != nil:
		return []string{
			"name", "nameNormalized", "server", "project", "metadata.labels." + anyName, "metadata.annotations." + anyName,
		}, g.Clusters.Values
	case g.PullRequest != nil:
		return []string{
			"number", "title", "author", "labels", "branch", "branch_slug", "target_branch", "target_branch_slug",
			"head_sha", "head_short_sha", "head_short_sha_7",
		}, g.PullRequest.Values
	case g.SCMProvider != nil:
		return []string{
			"organization", "repository", "repository_id", "url", "labels", "branch", "branchNormalized",
			"sha", "short_sha", "short_sha_7",
		}, g.SCMProvider.Values
	}
	return []string{anyName}, nil
}

// example returns one element in which each parameter is a placeholder.
func (e *expander) example(names []string, values map[string]string) []element {
	e.result.Partial = true
	params := parameters{}
	for _, name := range names {
		e.put(params, strings.Split(name, "."), "<"+name+">")
	}
	for key := range values {
		e.put(params, []string{"values", key}, "<"+key+">")
	}
	return []element{{values: params, example: true}}
}

var loneParameter = regexp.MustCompile(`^\{\{ *[\w.]+ *\}\}$`)

// exampleLabels fills in only the labels that are one parameter each, since a function may hide a placeholder.
// After a merge it fills in none, since any element may have overridden a value.
func (e *expander) exampleLabels(params parameters) map[string]string {
	labels := maps.Clone(e.set.Spec.Template.Labels)
	for key, written := range labels {
		if text, err := e.render(written, params); err == nil && !e.merged && loneParameter.MatchString(written) {
			labels[key] = text
		}
	}
	return labels
}

// put sets a parameter, in the form that the set's template syntax reads.
func (e *expander) put(params parameters, name []string, value any) {
	if !e.goTemplate() {
		params[strings.Join(name, ".")] = value
		return
	}
	for _, key := range name[:len(name)-1] {
		inner, ok := params[key].(parameters)
		if !ok {
			inner = parameters{}
			params[key] = inner
		}
		params = inner
	}
	params[name[len(name)-1]] = value
}
