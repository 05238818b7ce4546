package adopt

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetgen/pkg/gen/internal/manifest"
	"fleetgen/pkg/gen/internal/tree"
)

// chooseApplication narrows several Applications down by server, and then by namespace.
func (s *Source) chooseApplication(all []*manifest.Object) {
	elsewhere := func(o *manifest.Object) bool {
		server := o.Node.Str("spec", "destination", "server")
		return server != "" && manifest.CanonicalServer(server) != manifest.CanonicalServer(s.Server)
	}
	named := append(s.namespaces(isWorkload), s.Namespace)
	otherNamespace := func(o *manifest.Object) bool {
		return !slices.Contains(named, o.Node.Str("spec", "destination", "namespace"))
	}
	candidates := slices.Clone(all)
	for _, unlike := range []func(*manifest.Object) bool{elsewhere, otherNamespace} {
		if len(candidates) > 1 {
			candidates = slices.DeleteFunc(candidates, unlike)
		}
	}
	for _, o := range all {
		wellNamed := o.Name != "" && len(validation.IsDNS1123Label(cmp.Or(o.Namespace, "argocd"))) == 0
		if len(candidates) == 1 && o == candidates[0] && wellNamed {
			s.Application = o
		} else {
			s.leaveOut(o, "not clearly this region's; to keep an Application's name, give only that one")
		}
	}
	if app := s.Application; app != nil && elsewhere(app) {
		path := tree.ParsePath("spec.destination.server")
		s.report(ruleDestination, app, path,
			"the Application syncs to %s, but --server is %s", app.Node.Str(path...), s.Server)
	}
}

// namespaces lists the namespaces of the objects that pass the test. An object that has no namespace adds "".
func (s *Source) namespaces(of func(*manifest.Object) bool) []string {
	var names []string
	for _, o := range s.Objects {
		if of(o) && namespaced(o) {
			names = append(names, o.Namespace)
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

func namespaced(o *manifest.Object) bool { return !manifest.ClusterScoped(o.GroupKind()) }

// chooseNamespace settles on the region's one namespace, and leaves out what is in another.
func (s *Source) chooseNamespace() error {
	// The Fleets decide. Without any, the other workloads do, and then whatever there is.
	named := s.namespaces(func(o *manifest.Object) bool { return is(o, kindFleet) })
	for _, of := range []func(*manifest.Object) bool{isWorkload, namespaced} {
		if len(named) == 0 {
			named = s.namespaces(of)
		}
	}
	unnamed, fallback := slices.Contains(named, ""), s.Namespace
	if s.Application != nil && fallback == "" {
		fallback = s.Application.Node.Str("spec", "destination", "namespace")
	}
	switch {
	case fallback != "" && (unnamed || len(named) == 0 || slices.Contains(named, fallback)),
		s.Namespace != "" && slices.Contains(s.namespaces(isWorkload), s.Namespace):
		s.Namespace = fallback
	case unnamed || len(named) == 0:
		return errors.New("the source does not say which namespace it runs in: " +
			"give it with --namespace, since a wrong guess would start a second fleet")
	case len(named) > 1:
		return fmt.Errorf("the source runs in the namespaces %s, and a region has one: "+
			"pick it with --namespace, and import each other as a region of its own",
			strings.Join(named, ", "))
	default:
		if s.Namespace != "" {
			first := s.Objects[slices.IndexFunc(s.Objects, func(o *manifest.Object) bool { return o.Namespace == named[0] })]
			s.report(ruleDestination, first, tree.Path{"metadata", "namespace"},
				"the source names the namespace %s, so that is kept, and not %s", named[0], s.Namespace)
		}
		s.Namespace = named[0]
	}
	s.remove(func(o *manifest.Object) string {
		switch {
		case is(o, "Namespace") && o.Name != s.Namespace:
			return "not the region's namespace"
		case !namespaced(o):
			take(o.Node, "metadata", "namespace")
			o.Namespace = ""
		case o.Namespace != "" && o.Namespace != s.Namespace:
			return "in namespace " + o.Namespace + ", which needs a region of its own"
		case o.Namespace == "" && isMap(o.Node.Get("metadata")):
			kind := metav1.GroupKind{Group: o.GroupKind().Group, Kind: o.Kind}
			if o.Node.Has("metadata", "uid") && isCustom(o) && !slices.Contains(s.clusterKinds, kind) {
				s.clusterKinds = append(s.clusterKinds, kind)
			}
			take(o.Node, "metadata", "namespace") // it may be null or ""
			o.Node.Default(s.Namespace, "metadata", "namespace")
			o.Namespace = s.Namespace
		}
		return ""
	})
	return nil
}
