package gemini

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"icode/adapters/provider/wire"
	"icode/ports"
)

type fields = map[string]json.RawMessage

// takeGeneration gathers what belongs in generationConfig: the user's own, the
// parameters that other formats have at the top, and the effort.
func takeGeneration(profile ports.ModelProfile, options wire.Options) (fields, error) {
	var own fields
	var effort string
	err := errors.Join(
		options.Take("generation_config", "an object", &own),
		options.Take("generationConfig", "an object", &own),
		options.Take("reasoning_effort", "a string", &effort))
	generation := camelCased(own)
	for key, value := range options.Fields {
		if name := generationName(key); name != "" {
			generation[name] = value
			delete(options.Fields, key)
		}
	}
	if stop := generation["stopSequences"]; len(stop) > 0 && stop[0] == '"' {
		generation["stopSequences"] = wire.Raw([]json.RawMessage{stop})
	}
	return generation, cmp.Or(err, setThinking(generation, profile, effort))
}

// generationName is the field of generationConfig that a top-level option stands for, or "".
func generationName(key string) string {
	switch key {
	case "temperature", "top_p", "top_k", "seed", "presence_penalty", "frequency_penalty", "stop_sequences":
		return camelCase(key)
	case "stop":
		return "stopSequences"
	case "max_tokens", "max_completion_tokens", "max_output_tokens":
		return "maxOutputTokens"
	}
	return ""
}

// setThinking asks a model that thinks for summaries of its thoughts. One that does not would refuse.
func setThinking(generation fields, profile ports.ModelProfile, effort string) error {
	if string(generation["thinkingConfig"]) == "null" || effort == "" && len(profile.Efforts) == 0 {
		return nil
	}
	var own fields
	if err := (wire.Options{Fields: generation}).Take("thinkingConfig", "an object", &own); err != nil {
		return err
	}
	thinking := camelCased(own)
	if effort != "" {
		// A request may have only one of the two.
		delete(thinking, "thinkingBudget")
		delete(thinking, "thinkingLevel")
		if profile.Quirks.ThinksByBudget {
			thinking["thinkingBudget"] = wire.Raw(thinkingBudget(profile, effort))
		} else {
			thinking["thinkingLevel"] = wire.Raw(strings.ToUpper(thinkingLevel(profile, effort)))
		}
	}
	if thinking["includeThoughts"] == nil && string(thinking["thinkingBudget"]) != "0" {
		thinking["includeThoughts"] = wire.Raw(true)
	}
	generation["thinkingConfig"] = wire.Raw(thinking)
	return nil
}

func thinkingLevel(profile ports.ModelProfile, effort string) string {
	switch {
	case effort != "none" && slices.Contains(profile.Efforts, effort):
		return effort
	case effort == "none" && slices.Contains(profile.Efforts, "minimal"):
		return "minimal"
	case effort == "none", effort == "minimal":
		return "low" // which every model has
	case effort == "xhigh", effort == "max":
		return "high"
	}
	return effort
}

// thinkingBudget keeps within the range of every Gemini 2.5 model.
func thinkingBudget(profile ports.ModelProfile, effort string) int {
	switch effort {
	case "none":
		if strings.Contains(profile.ModelID, "-pro") {
			return 128 // Pro cannot stop thinking
		}
		return 0
	case "minimal":
		return 512
	case "low":
		return 2048
	case "medium":
		return 8192
	}
	return 24576
}

// camelCased spells an object's keys one way. Google takes either, but not both for one field.
func camelCased(object fields) fields {
	spelled := fields{}
	for key, value := range object {
		spelled[camelCase(key)] = value
	}
	return spelled
}

func camelCase(key string) string {
	words := strings.Split(key, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}
