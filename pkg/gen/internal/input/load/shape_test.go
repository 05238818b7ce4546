package load

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/parser"

	"fleetgen/pkg/gen/internal/model"
	"fleetgen/pkg/gen/internal/tree"
)

// A field that the schema allows and the model lacks would be dropped without a word.
func TestTheModelTakesEveryFieldOfTheSchema(t *testing.T) {
	s := newShapeReader(definitions(schemaFiles()))
	elsewhere := []string{
		"allFleets", "fleets", "services", "secrets", "configs", "objects", "clusters", "nodeSelector", "trial",
		"revisions",
	}
	for definition, models := range map[string][]any{
		"#Project": {&model.Project{}},
		"#Region":  {&model.Region{}, &model.Cluster{}},
		"#Cluster": {&model.Cluster{}},
		"#Fleet":   {&model.Fleet{}},
		"#Service": {&model.Service{}},
		"#Secret":  {&model.Secret{}},
		"#Config":  {&model.Config{}},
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
			// The schema has rollingSync only to say what has replaced it.
			if count == len(models) && path != "argocd.rollingSync" {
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

func TestUnknownSchemaSyntaxIsRefused(t *testing.T) {
	for text, want := range map[string]string{
		`{a?: *1 | int}`:                 "a default",
		`{a?: {b?: int} & {c?: int}}`:    "a struct or list inside an expression",
		`{a?: close({b?: int})}`:         "a struct or list inside an expression",
		`{a?: #Other & #Other}`:          "#Other inside an expression",
		`{a?: #Missing}`:                 "#Missing inside an expression",
		`{a?: int, b?: >a}`:              "a inside an expression",
		`{a?: {b?: int} | {c?: int}}`:    "a choice between structs",
		`{a?: [int, string]}`:            "a list other than one",
		`{a?: int, if a > 1 {b!: int}}`:  "a comprehension",
		`{a: 1}`:                         "neither ? nor !",
		`{a?: int, [string]: int}`:       "a pattern beside fields",
		`{[=~"a"]: int, [=~"b"]: int}`:   "a second pattern",
		`{#Other, x?: <5}`:               "a second constraint",
		`{a?: int, matchN(1, [#Other])}`: "an embedding",
	} {
		file, err := parser.ParseFile("schema.cue", "#Other: {x?: int}\n#Root: "+text)
		if err != nil {
			t.Fatal(err)
		}
		r := newShapeReader([]*ast.Field{file.Decls[0].(*ast.Field), file.Decls[1].(*ast.Field)})
		r.shapeOf(r.definitions["#Root"])
		if r.err == nil || !strings.Contains(r.err.Error(), want) {
			t.Errorf("%s: got %v, want %s", text, r.err, want)
		}
	}
}
