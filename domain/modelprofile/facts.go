package modelprofile

import (
	"cmp"
	"slices"
	"strings"

	"icode/ports"
)

// learn fills in what the file leaves out.
func (e Entry) learn(p *ports.ModelProfile, facts ports.ModelFacts) {
	p.Quirks = facts.Quirks
	if p.Quirks.PrefersResponses && e.leavesFormatOpen(p) {
		p.Format = ports.FormatResponses
	}
	if p.Assumed.Price && facts.Price != (ports.Price{}) {
		p.Price, p.Assumed.Price = facts.Price, false
	}
	if facts.MaxContextTokens > 0 {
		e.learnLimits(p, facts)
	}
	e.learnEffort(p, facts)
}

// leavesFormatOpen is false for a file that names its API, or has options or an
// address (one of Azure's deployments) that were written for Chat Completions.
func (e Entry) leavesFormatOpen(p *ports.ModelProfile) bool {
	path, _, _ := strings.Cut(p.BaseURL, "?")
	return p.Format == ports.FormatChat && e.source.Get("api_style").Kind == ports.NodeNull &&
		len(p.Options) == 0 && len(p.Tuning.Params) == 0 && strings.HasSuffix(path, "/v1")
}

func (e Entry) learnLimits(p *ports.ModelProfile, facts ports.ModelFacts) {
	if e.source.Get("vision").Kind == ports.NodeNull {
		p.Vision = facts.Vision
	}
	if p.Assumed.Window {
		p.MaxContextTokens, p.Assumed.Window = facts.MaxContextTokens, facts.Inherited
	}
	if p.Assumed.Output {
		// The reply shares the window with the conversation.
		p.MaxOutputTokens = min(cmp.Or(facts.MaxOutputTokens, p.MaxOutputTokens), p.MaxContextTokens/2)
		p.Assumed.Output = facts.Inherited
	}
}

func (e Entry) learnEffort(p *ports.ModelProfile, facts ports.ModelFacts) {
	if p.Efforts == nil && facts.Efforts != nil {
		p.Efforts = facts.Efforts
		p.Tuning.Effort = p.NearestEffort(p.Tuning.Effort)
		if p.Tuning.Effort != "" && !slices.Contains(p.Efforts, p.Tuning.Effort) {
			p.Efforts = append(p.Efforts, p.Tuning.Effort) // a level newer than the catalogue
		}
	}
	if p.Tuning.Effort == "" && !e.tunesThinking() {
		p.Tuning.Effort = p.NearestEffort(facts.DefaultEffort)
	}
}

// tunesThinking reports whether the file has options that a default effort would
// override, or that models refuse while they think.
func (e Entry) tunesThinking() bool {
	const keys = "thinking reasoning reasoning_effort output_config temperature top_p top_k"
	body, _ := e.options["extra_body"].(map[string]any)
	for key := range strings.FieldsSeq(keys) {
		_, inOptions := e.options[key]
		_, inBody := body[key]
		_, inParams := e.Profile.Tuning.Params[key]
		if inOptions || inBody || inParams {
			return true
		}
	}
	return false
}
