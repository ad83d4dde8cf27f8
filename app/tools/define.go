// Package tools is what the built-in tools share: definition from an argument
// struct, and the workspace that their paths are relative to. Each family of
// tools is a package below this one.
package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"icode/ports"
)

// Define makes a tool whose schema and decoding both come from the struct A.
// Fields tagged omitempty are optional, a jsonschema tag describes a field, and
// the non-zero fields of defaults are the defaults. The model is not told of
// the unlisted parameters, though they work.
func Define[A any](
	spec ports.ToolSpec, defaults A, prepare func(context.Context, A) (ports.Plan, error), unlisted ...string,
) ports.Tool {
	spec.Description = strings.TrimSpace(spec.Description)
	tool := &defined[A]{defaults: defaults, prepare: prepare}
	tool.schema = sync.OnceValue(func() *jsonschema.Schema {
		schema := schemaOf(defaults)
		schema.PropertyOrder = slices.DeleteFunc(schema.PropertyOrder, func(name string) bool {
			return slices.Contains(unlisted, name)
		})
		return schema
	})
	tool.spec = sync.OnceValue(func() ports.ToolSpec {
		spec.Schema = appendSchema(nil, tool.schema())
		return spec
	})
	return tool
}

type defined[A any] struct {
	spec     func() ports.ToolSpec
	schema   func() *jsonschema.Schema
	defaults A
	prepare  func(context.Context, A) (ports.Plan, error)
}

func (t *defined[A]) Spec() ports.ToolSpec { return t.spec() }

func (t *defined[A]) Prepare(ctx context.Context, arguments json.RawMessage) (ports.Plan, error) {
	args := t.defaults
	if err := decode(arguments, t.schema(), &args); err != nil {
		return ports.Plan{}, fmt.Errorf("invalid arguments: %w. %s takes: %s",
			err, t.spec().Name, signature(t.schema()))
	}
	return t.prepare(ctx, args)
}

// must is for failures that only a wrongly declared argument struct can cause.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
