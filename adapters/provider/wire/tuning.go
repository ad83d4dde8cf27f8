package wire

import (
	"encoding/json"
	"maps"

	"icode/ports"
)

// tune adds an agent's parameters, effort and tier, as the format spells them.
// They replace the model's own options, except for the tier.
func (o Options) tune(profile ports.ModelProfile) error {
	tuning := profile.Tuning
	maps.Copy(o.Fields, tuning.Params)
	for _, key := range []string{"max_tokens", "max_completion_tokens", "max_output_tokens"} {
		var own int
		if tuning.MaxOutput > 0 && json.Unmarshal(o.Fields[key], &own) == nil && own > tuning.MaxOutput {
			o.Fields[key] = Raw(tuning.MaxOutput)
		}
	}
	if tuning.Tier != "" && !o.Has("service_tier") {
		o.Fields["service_tier"] = Raw(tier(profile))
	}
	return o.setEffort(profile)
}

// tier maps onto Anthropic's two: priority capacity if there is any, or never.
func tier(profile ports.ModelProfile) string {
	switch tier := profile.Tuning.Tier; {
	case profile.Format != ports.FormatMessages:
		return tier
	case tier == "auto", tier == "priority":
		return "auto"
	}
	return "standard_only"
}

// nest sets one field of an object, and keeps its others.
func (o Options) nest(object, key, value string) error {
	var fields map[string]json.RawMessage
	err := o.Take(object, "an object", &fields)
	o.Fields[object] = With(fields, key, value)
	return err
}
