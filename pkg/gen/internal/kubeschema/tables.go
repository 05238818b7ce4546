package kubeschema

import (
	"maps"
	"reflect"
)

// tables hold the constraints that no schema tag gives: what the API server's own code requires of built-in types,
// and what webhooks and controllers require of custom ones.
type tables struct {
	fields      map[reflect.Type]tags
	enums       map[reflect.Type]string
	crossFields map[reflect.Type]CrossFieldRule
}

// tags gives constraints by a field's JSON name. "*" is every field.
type tags map[string]string

const (
	portNumber = "min=1,max=65535"
	required   = "required"
)

func newTables() tables {
	fields := podFields()
	maps.Copy(fields, objectFields())
	maps.Copy(fields, customFields())
	return tables{fields: fields, enums: enums(), crossFields: crossFields()}
}
