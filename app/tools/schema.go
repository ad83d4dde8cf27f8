package tools

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
)

// schemaOf derives the schema of an argument struct.
func schemaOf[A any](defaults A) *jsonschema.Schema {
	schema := must(jsonschema.For[A](nil))
	refine(schema, reflect.TypeFor[A]())
	if reflect.ValueOf(defaults).IsZero() {
		return schema // which spares a start an encoder for A
	}
	var values map[string]json.RawMessage
	_ = json.Unmarshal(must(json.Marshal(defaults)), &values) // a struct marshals to an object
	for name, value := range values {
		if !slices.Contains(schema.Required, name) {
			schema.Properties[name].Default = value
		}
	}
	return schema
}

// refine applies enum tags, and keeps to the subset of JSON Schema that every
// provider accepts: one type for each value, and no additionalProperties.
func refine(schema *jsonschema.Schema, t reflect.Type) {
	if len(schema.Types) > 0 {
		schema.Type, schema.Types = schema.Types[len(schema.Types)-1], nil
	}
	switch t.Kind() {
	case reflect.Pointer:
		refine(schema, t.Elem())
	case reflect.Slice:
		refine(schema.Items, t.Elem())
	case reflect.Struct:
		schema.AdditionalProperties = nil
		for _, field := range reflect.VisibleFields(t) {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			property := schema.Properties[name]
			if property == nil {
				continue
			}
			for choice := range strings.FieldsSeq(field.Tag.Get("enum")) {
				property.Enum = append(property.Enum, choice)
			}
			refine(property, field.Type)
		}
	default:
	}
}

// signature lists an object's parameters, optional ones marked with "?".
func signature(schema *jsonschema.Schema) string {
	names := slices.Clone(schema.PropertyOrder)
	for i, name := range names {
		if !slices.Contains(schema.Required, name) {
			names[i] += "?"
		}
	}
	return strings.Join(names, ", ")
}
