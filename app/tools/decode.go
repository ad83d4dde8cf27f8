package tools

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"icode/domain/slips"
)

// decode fills target from a model's arguments. Models misspell types all the
// time, so a value that has only one reading is converted: "5" for 5, "true"
// for true, a list inside a string, one item for a list of it, null for an
// option left out. A parameter that the tool does not have is refused, since
// ignoring it would change what the call means.
func decode[A any](arguments json.RawMessage, schema *jsonschema.Schema, target *A) error {
	value, err := parse(arguments)
	if err != nil {
		return err
	}
	if value, err = conform(value, schema, "the arguments"); err != nil {
		return err
	}
	return json.Unmarshal(must(json.Marshal(value)), target)
}

func parse(text []byte) (value any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	return value, err
}

func conform(value any, schema *jsonschema.Schema, name string) (any, error) {
	value = retyped(value, schema)
	switch v := value.(type) {
	case map[string]any:
		if schema.Type == "object" {
			return conformObject(v, schema)
		}
	case []any:
		if schema.Type == "array" {
			return conformList(v, schema, name)
		}
	case string:
		if schema.Type == "string" && len(schema.Enum) > 0 {
			return conformChoice(v, schema, name)
		}
	case json.Number:
		return conformNumber(v, schema, name)
	}
	if schema.Type != "" && schema.Type != typeOf(value) {
		return nil, wrongType(name, schema, value)
	}
	return value, nil
}

// retyped gives a value the type that its schema asks for, if it has one reading as that.
func retyped(value any, schema *jsonschema.Schema) any {
	if schema.Type == "" || schema.Type == "string" {
		return value
	}
	if schema.Type == "boolean" {
		switch strings.ToLower(strings.TrimSpace(fmt.Sprint(value))) {
		case "true", "yes", "1":
			return true
		case "false", "no", "0":
			return false
		}
	}
	if text, ok := value.(string); ok {
		value = unquoted(text, schema)
	}
	if schema.Type == "array" && schema.Items.Type == typeOf(value) && !strings.HasPrefix(fmt.Sprint(value), "[") {
		return []any{value}
	}
	return value
}

// unquoted reads text that stands for a value of another type, or else returns it.
func unquoted(text string, schema *jsonschema.Schema) any {
	var first, last int
	if schema.Type == "array" && schema.Items.Type == "integer" {
		if _, err := fmt.Sscanf(strings.Replace(text, ",", "-", 1)+";", "%d-%d;", &first, &last); err == nil {
			text = fmt.Sprintf("[%d,%d]", first, last)
		}
	}
	if inner, err := parse([]byte(text)); err == nil && json.Valid([]byte(text)) {
		return inner
	}
	return text
}

func conformChoice(written string, schema *jsonschema.Schema, name string) (any, error) {
	choices := make([]string, len(schema.Enum))
	for i, choice := range schema.Enum {
		choices[i] = fmt.Sprint(choice)
	}
	if meant := slips.Spelling(written, choices); meant != "" {
		return meant, nil
	}
	return nil, fmt.Errorf("%s must be one of %v, not %q", name, schema.Enum, written)
}

func conformObject(object map[string]any, schema *jsonschema.Schema) (any, error) {
	if schema.AdditionalProperties != nil {
		return object, nil
	}
	maps.DeleteFunc(object, func(name string, value any) bool { return isLeftOut(value, schema.Properties[name]) })
	for _, name := range slices.Sorted(maps.Keys(object)) {
		property := schema.Properties[name]
		if property == nil {
			if isRemark(name) {
				continue
			}
			return nil, fmt.Errorf("there is no parameter %q", name)
		}
		var err error
		if object[name], err = conform(object[name], property, name); err != nil {
			return nil, err
		}
	}
	for _, name := range schema.Required {
		if _, ok := object[name]; !ok {
			return nil, fmt.Errorf("%s is missing", name)
		}
	}
	return object, nil
}

// isLeftOut reports null, and the empty text that models give where text cannot be meant.
func isLeftOut(value any, property *jsonschema.Schema) bool {
	takesText := property == nil || property.Type == "" || property.Type == "string" && len(property.Enum) == 0
	return value == nil || value == "" && !takesText
}

// isRemark reports the extra parameters that models add from habit, and that
// change nothing about a call.
func isRemark(name string) bool {
	switch name {
	case "description", "explanation", "reason", "id", "priority", "activeForm":
		return true
	}
	return false
}

func conformList(list []any, schema *jsonschema.Schema, name string) (any, error) {
	for i := range list {
		var err error
		if list[i], err = conform(list[i], schema.Items, fmt.Sprintf("%s[%d]", name, i)); err != nil {
			return nil, err
		}
	}
	return list, nil
}

func conformNumber(number json.Number, schema *jsonschema.Schema, name string) (any, error) {
	switch schema.Type {
	case "", "number":
		return number, nil
	case "string":
		return number.String(), nil
	case "integer":
		if f, err := number.Float64(); err == nil && f == math.Trunc(f) && math.Abs(f) <= math.MaxInt32 {
			return json.Number(strconv.Itoa(int(f))), nil
		}
		return nil, fmt.Errorf("%s must be a whole number of at most %d, not %s", name, math.MaxInt32, number)
	}
	return nil, wrongType(name, schema, number)
}

func wrongType(name string, schema *jsonschema.Schema, value any) error {
	return fmt.Errorf("%s must be of type %s, not %s", name, schema.Type, typeOf(value))
}

func typeOf(value any) string {
	switch value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case json.Number:
		return "number"
	}
	return "null"
}
