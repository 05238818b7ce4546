package load

import (
	"fmt"
	"strings"
	"sync"

	"cuelang.org/go/cue/ast"

	"fleetgen/pkg/gen/diag"
)

// checkHidden warns of a hidden field, such as _nodeSelector, that has a schema field's name and is never used.
func checkHidden(files []*ast.File) diag.Findings {
	var declared []*ast.Ident
	mentions := map[string]int{}
	for _, file := range files {
		ast.Walk(file, nil, func(node ast.Node) {
			switch n := node.(type) {
			case *ast.Ident:
				if strings.HasPrefix(n.Name, "_") {
					mentions[n.Name]++
				}
			case *ast.Field:
				if label, ok := n.Label.(*ast.Ident); ok && strings.HasPrefix(label.Name, "_") {
					declared = append(declared, label)
					mentions[label.Name]--
				}
			}
		})
	}
	var findings diag.Findings
	known := sync.OnceValue(schemaFields)
	for _, label := range declared {
		if mentions[label.Name] == 0 && known()[label.Name[1:]] {
			message := fmt.Sprintf("%s is hidden and nothing refers to it, so it does not set %s",
				label.Name, label.Name[1:])
			findings = append(findings, ruleHidden.At(position(label.Pos()), label.Name, message))
		}
	}
	return findings
}

// schemaFields returns the names of all the fields in the schema.
func schemaFields() map[string]bool {
	names := map[string]bool{}
	for _, definition := range definitions(schemaFiles()) {
		ast.Walk(definition.Value, nil, func(node ast.Node) {
			if field, ok := node.(*ast.Field); ok {
				names[labelOf(field.Label)] = true
			}
		})
	}
	return names
}
