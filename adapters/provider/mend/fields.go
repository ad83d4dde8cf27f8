package mend

import (
	"cmp"
	"fmt"
	"strings"

	"icode/domain/history"
	"icode/ports"
)

// capField tries the other name of the output cap, once.
func (r refusal) capField() (a amendment) {
	if !r.rejected() || r.profile.Format != ports.FormatChat || r.learned.CapField != "" || !r.says(unwanted) {
		return a
	}
	others := map[string]string{"max_tokens": "max_completion_tokens", "max_completion_tokens": "max_tokens"}
	for sent, other := range others {
		if r.says(`\b`+sent+`\b`) && r.sends(sent) && !r.userSet(sent) {
			a.quirks.CapField = other
		}
	}
	return a
}

// samplingFields are the user's options that a request can do without.
func samplingFields() []string {
	return strings.Fields(`top_k min_p top_p temperature
		frequency_penalty presence_penalty seed parallel_tool_calls verbosity`)
}

// optionalField is one that icode adds, and a request can do without.
type optionalField struct {
	name string
	// alias matches other ways in which servers speak of it.
	alias string
	// loss is what the user will miss.
	loss string
}

// optionalFields lists a member before the object that holds it.
func optionalFields() []optionalField {
	const visible, effort = "its thinking may not show", "the server chooses how hard it thinks"
	return []optionalField{
		{name: "display", loss: visible},
		{name: "summary", alias: "summaries", loss: visible},
		{name: "block_binding", alias: "anthropic-beta|beta flag"},
		{name: "clear_thinking"},
		{name: "eager_input_streaming"},
		{name: "tool_stream"},
		{name: "stream_options", alias: "include_usage", loss: "its tokens may be estimated"},
		{name: "prompt_cache_key"},
		{name: "cache_control", alias: "prompt caching", loss: "its prompts may not be cached"},
		{name: "include", alias: "encrypted.content"},
		{name: "max_output_tokens", loss: "the server chooses how long a reply may be"},
		{name: "output_config", alias: "effort", loss: effort},
		{name: "thinking", loss: effort},
		{name: "reasoning_effort", alias: "thinking|reasoning", loss: effort},
		{name: "reasoning", alias: "effort|thinking", loss: effort},
		{name: "stream", alias: "streaming", loss: "its replies come whole"},
	}
}

// field leaves out a field that the server names.
func (r refusal) field() amendment {
	blamesRequest := r.rejected() ||
		r.Failure == ports.FailureReasoning && !history.Holds(r.request.Messages, ports.OmitReasoning)
	// A value that is merely out of range is the user's to correct, and must be sent once they have.
	if !blamesRequest || len(r.listedEfforts()) > 0 ||
		!r.says(unwanted+`|\bonly\b|cannot both|must be unset|invalid (?:beta|param|field|argument\b)`) {
		return amendment{}
	}
	var fields []optionalField
	for _, name := range samplingFields() {
		fields = append(fields, optionalField{name: name}) // attempt.losses tells of these
	}
	for _, field := range append(fields, optionalFields()...) {
		spellings := strings.ReplaceAll(field.name, "_", "_?") + "|" + cmp.Or(field.alias, field.name)
		if !r.says(`\b(?:`+spellings+`)\b`) || r.learned.Omits(field.name) || !r.mayOmit(field.name) ||
			!r.sends(field.name) {
			continue
		}
		a := amendment{quirks: ports.Quirks{Omit: []string{field.name}}}
		if field.loss != "" {
			a.change = fmt.Sprintf("leaves out %s, and %s", field.name, field.loss)
		}
		return a
	}
	return amendment{}
}
