package argocd

import (
	"slices"
	"strings"

	"github.com/gobwas/glob"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Match reports whether text matches one of Argo CD's glob patterns, in which * stops at any separator.
func Match(pattern, text string, separators ...rune) bool {
	if pattern == "*" || !strings.ContainsAny(pattern, `*?[{\`) {
		return pattern == "*" || pattern == text
	}
	compiled, err := glob.Compile(pattern, separators...)
	return err == nil && compiled.Match(text)
}

// passes is like Match, but a pattern that starts with ! is negated. denying reports whether it was.
func passes(pattern, text string, separators ...rune) (passed, denying bool) {
	pattern, denying = strings.CutPrefix(pattern, "!")
	return Match(pattern, text, separators...) != denying, denying
}

// AllowsSource reports whether the project's Applications may sync from a repository.
func (s *AppProjectSpec) AllowsSource(url string) bool {
	allowed := false
	for _, pattern := range s.SourceRepos {
		passed, denying := passes(plainURL(pattern), plainURL(url), '/')
		if denying && !passed {
			return false
		}
		allowed = allowed || passed
	}
	return allowed
}

// plainURL removes the differences that Argo CD overlooks between two spellings of a repository.
func plainURL(url string) string {
	url = strings.TrimSuffix(strings.ToLower(strings.TrimSpace(url)), ".git")
	if !strings.Contains(url, "://") && strings.Contains(url, "@") {
		return strings.Replace(url, ":", "/", 1)
	}
	return strings.Replace(url, "ssh://", "", 1)
}

// MayAllowDestination reports whether the project's Applications may sync to a destination.
// Only Argo CD knows which name goes with which server, so an entry by name may match a server, and the reverse.
func (s *AppProjectSpec) MayAllowDestination(d ApplicationDestination) bool {
	allowed := false
	for _, entry := range s.Destinations {
		pattern, other, cluster := entry.Server, entry.Name, d.Server
		if d.Server == "" {
			pattern, other, cluster = entry.Name, entry.Server, d.Name
		}
		onCluster, deniesCluster := passes(pattern, cluster)
		inNamespace, deniesNamespace := passes(entry.Namespace, d.Namespace)
		if deniesCluster && !onCluster && inNamespace || deniesNamespace && !inNamespace && onCluster {
			return false
		}
		allowed = allowed || inNamespace && (onCluster || other != "")
	}
	return allowed
}

// AllowsKind reports whether the project's Applications may sync an object of a kind.
func (s *AppProjectSpec) AllowsKind(group, kind, name string, namespaced bool) bool {
	if namespaced {
		listed := func(entry metav1.GroupKind) bool { return Match(entry.Kind, kind) && Match(entry.Group, group) }
		return (s.NamespaceResourceWhitelist == nil || slices.ContainsFunc(s.NamespaceResourceWhitelist, listed)) &&
			!slices.ContainsFunc(s.NamespaceResourceBlacklist, listed)
	}
	listed := func(entry ClusterResourceRestrictionItem) bool {
		return Match(entry.Kind, kind) && Match(entry.Group, group) && (entry.Name == "" || Match(entry.Name, name))
	}
	return slices.ContainsFunc(s.ClusterResourceWhitelist, listed) &&
		!slices.ContainsFunc(s.ClusterResourceBlacklist, listed)
}
