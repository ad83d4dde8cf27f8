package gemini

import (
	"bytes"
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strings"

	"icode/adapters/provider/wire"
)

type schema = map[string]any

// reduceSchema rewrites a JSON Schema in the keywords that Gemini takes. It only
// ever loosens one: the tool still checks its arguments.
func reduceSchema(raw json.RawMessage) json.RawMessage {
	var given any
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&given) != nil {
		return raw
	}
	if reduced := reduce(given); !reflect.DeepEqual(any(reduced), given) {
		return wire.Raw(reduced)
	}
	return raw // with its properties still in the order in which they are best written
}

func reduce(value any) schema {
	given, reduced := flatten(value), schema{}
	if ref, _ := given["$ref"].(string); strings.HasPrefix(ref, "#/$defs/") || strings.HasPrefix(ref, "#/definitions/") {
		// Only keywords that start with $ may stand beside a reference.
		reduced["$ref"] = strings.Replace(ref, "#/definitions/", "#/$defs/", 1)
		maps.DeleteFunc(given, func(key string, _ any) bool { return key != "$defs" && key != "definitions" })
	}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		reduceKeyword(reduced, key, given[key])
	}
	if required, ok := reduced["required"].([]any); ok {
		properties, _ := reduced["properties"].(schema)
		reduced["required"] = slices.DeleteFunc(slices.Clone(required), func(entry any) bool {
			name, _ := entry.(string)
			return properties[name] == nil
		})
	}
	if reduced["type"] == "array" && reduced["items"] == nil {
		reduced["items"] = schema{}
	}
	return reduced
}

func reduceKeyword(reduced schema, key string, value any) {
	list, isList := value.([]any)
	object, isObject := value.(schema)
	switch key {
	case "type", "description", "enum", "default", "minimum", "maximum", "minLength", "maxLength", "pattern",
		"minItems", "maxItems", "uniqueItems":
		reduced[key] = value
	case "required":
		if isList {
			reduced[key] = list
		}
	case "const":
		reduced["enum"] = []any{value}
	case "anyOf", "oneOf":
		reduced["anyOf"] = reduceAll(list)
	case "items", "prefixItems":
		if isList {
			reduced["prefixItems"] = reduceAll(list)
		} else {
			reduced["items"] = reduce(value)
		}
	case "additionalProperties":
		if reduced[key] = value; isObject {
			reduced[key] = reduce(value)
		}
	case "properties", "$defs", "definitions":
		key = strings.Replace(key, "definitions", "$defs", 1)
		members := schema{}
		known, _ := reduced[key].(schema)
		maps.Copy(members, known)
		for name, member := range object {
			members[name] = reduce(member)
		}
		reduced[key] = members
	}
}

func reduceAll(list []any) []any {
	reduced := make([]any, len(list))
	for i, member := range list {
		reduced[i] = reduce(member)
	}
	return reduced
}

// flatten returns a copy of a schema with the members of its allOf merged into it.
func flatten(value any) schema {
	own, _ := value.(schema)
	members, _ := own["allOf"].([]any)
	flat := schema{}
	for _, member := range members {
		merge(flat, flatten(member))
	}
	merge(flat, own)
	delete(flat, "allOf")
	if flat["patternProperties"] != nil {
		delete(flat, "additionalProperties") // or it would forbid what the patterns allowed
	}
	return flat
}

// merge gives into its own required and properties, which it can then add to in place.
func merge(into, from schema) {
	for key, value := range from {
		list, isList := value.([]any)
		object, isObject := value.(schema)
		required, _ := into[key].([]any)
		properties, _ := into[key].(schema)
		switch {
		case key == "required" && required != nil:
			value = append(required, list...)
		case key == "required" && isList:
			value = slices.Clone(list)
		case key == "properties" && properties != nil:
			maps.Copy(properties, object)
			value = properties
		case key == "properties" && isObject:
			value = maps.Clone(object)
		}
		into[key] = value
	}
}
