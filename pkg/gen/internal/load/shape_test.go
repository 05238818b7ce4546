package load

import (
	"reflect"
	"slices"
	"testing"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// A field that the schema allows and the model lacks would be dropped without a word.
func TestTheModelTakesEveryFieldOfTheSchema(t *testing.T) {
	s := newShaper()
	elsewhere := []string{"allFleets", "fleets", "services", "secrets", "objects", "clusters", "nodeSelector", "trial"}
	for definition, models := range map[string][]any{
		"#Project": {&model.Project{}},
		"#Region":  {&model.Region{}, &model.Cluster{}},
		"#Cluster": {&model.Cluster{}},
		"#Fleet":   {&model.Fleet{}},
		"#Service": {&model.Service{}},
		"#Secret":  {&model.Secret{}},
	} {
		unknown := map[string]int{}
		for _, into := range models {
			for _, problem := range tree.Decode(skeleton(s.shapeOf(s.definitions[definition])), into) {
				if path := problem.Node.Path(); problem.Unknown && (len(path) > 1 || !slices.Contains(elsewhere, path[0])) {
					unknown[path.String()]++
				}
			}
		}
		for path, count := range unknown {
			if count == len(models) {
				t.Errorf("%s.%s is not in %s", definition, path, reflect.TypeOf(models[0]))
			}
		}
	}
}

// skeleton has every field that a shape allows, with null for each scalar.
func skeleton(s *shape) *tree.Node {
	switch {
	case s.element != nil:
		n := &tree.Node{Kind: tree.List}
		n.Add(skeleton(s.element))
		return n
	case s.isStruct:
		n := &tree.Node{Kind: tree.Map}
		for name, field := range s.fields {
			n.Add(skeleton(field)).Key = name
		}
		if s.value != nil {
			n.Add(skeleton(s.value)).Key = "any"
		}
		return n
	}
	return &tree.Node{}
}
