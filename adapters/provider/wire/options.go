package wire

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"icode/ports"
)

// Options is a profile's chat_options, sorted by where each goes.
type Options struct {
	Fields  map[string]json.RawMessage // of the body, with extra_body merged in last
	Headers map[string]string
	Tools   []json.RawMessage // run by the provider
	Stream  bool
	omit    []string
}

// ParseOptions reads the profile's chat_options.
func ParseOptions(profile ports.ModelProfile) (Options, error) {
	options := Options{Fields: map[string]json.RawMessage{}, Stream: profile.Stream, omit: profile.Quirks.Omit}
	maps.Copy(options.Fields, profile.Options)
	var extra map[string]json.RawMessage
	if err := options.Take("extra_body", "an object", &extra); err != nil {
		return Options{}, err
	}
	maps.Copy(options.Fields, extra)
	if err := options.Take("extra_headers", "an object of strings", &options.Headers); err != nil {
		return Options{}, err
	}
	if err := options.Take("tools", "a list", &options.Tools); err != nil {
		return Options{}, err
	}
	if err := options.Take("stream", "true or false", &options.Stream); err != nil {
		return Options{}, err
	}
	return options, options.tune(profile)
}

// Take moves a field, if it is set, out of the body and into target. The shape
// says in words what it must be.
func (o Options) Take(key, shape string, target any) error {
	value, set := o.Fields[key]
	delete(o.Fields, key)
	if set && json.Unmarshal(value, target) != nil {
		return fmt.Errorf("%s in chat_options must be %s", key, shape)
	}
	return nil
}

// Has reports whether the user set a field, even to null.
func (o Options) Has(key string) bool {
	_, set := o.Fields[key]
	return set
}

// Body is the top level of a request. Its values are typed, and encoded once.
type Body map[string]any

// Body lays the user's fields over the defaults, where null removes a field,
// and adds the tools: ours first, then the provider's.
func (o Options) Body(defaults Body, tools []any) Body {
	for key, value := range o.Fields {
		if IsNull(value) {
			delete(defaults, key)
		} else {
			defaults[key] = value
		}
	}
	o.leaveOut(defaults)
	for _, tool := range o.Tools {
		tools = append(tools, tool)
	}
	if len(tools) > 0 {
		defaults["tools"] = tools
	} else {
		// Servers refuse these in a request without tools, such as one for a title.
		delete(defaults, "tool_choice")
		delete(defaults, "parallel_tool_calls")
	}
	return defaults
}

// leaveOut removes the fields that the server refuses, also from the objects that tune thinking and text.
func (o Options) leaveOut(body Body) {
	for _, field := range o.omit {
		delete(body, field)
		for _, key := range []string{"thinking", "reasoning", "text", "thinkingConfig"} {
			var members map[string]json.RawMessage
			if json.Unmarshal(Raw(body[key]), &members) == nil && members[field] != nil {
				delete(members, field)
				body[key] = members
			}
		}
	}
}

// Ephemeral is the value of cache_control.
const Ephemeral = `{"type":"ephemeral"}`

// LeavesCaching reports whether icode is to set the cache's breakpoints.
func (o Options) LeavesCaching() bool {
	return !o.Has("cache_control") && !slices.Contains(o.omit, "cache_control")
}
