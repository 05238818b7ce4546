package kubeschema

import "reflect"

// tables hold the constraints that no schema tag gives: what the API server's own code requires of built-in types,
// and what webhooks and controllers require of custom ones.
type tables struct {
	fields      map[reflect.Type]tags
	enums       map[reflect.Type]string
	crossFields map[reflect.Type][]CrossFieldRule
}

// tags gives constraints by a field's JSON name. "*" is every field.
type tags map[string]string

const (
	required   = "required"
	portNumber = "min=1,max=65535"
)

func newTables() tables {
	t := tables{fields: customFields(), enums: map[reflect.Type]string{}, crossFields: map[reflect.Type][]CrossFieldRule{}}
	for _, topic := range []func(tables){
		metadataRows, podRows, containerRows, envRows, securityRows, schedulingRows, volumeRows, diskRows,
		workloadRows, jobRows, autoscalerRows, serviceRows, endpointRows, ingressRows, networkPolicyRows,
		configRows, storageRows, quotaRows, limitRangeRows, rbacRows, classRows,
	} {
		topic(t)
	}
	return t
}

// row gives the constraints on a struct's single fields, and the rules on its fields together.
func row[T any](t tables, fields tags, rules ...CrossFieldRule) {
	t.fields[of[T]()], t.crossFields[of[T]()] = fields, rules
}

// enum gives the values of a string type, separated by |.
func enum[T ~string](t tables, values string) { t.enums[of[T]()] = values }
