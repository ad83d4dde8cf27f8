package modelprofile

import (
	"cmp"
	"slices"

	"icode/ports"
)

// learn fills in what the file leaves out.
func (e Entry) learn(p *ports.ModelProfile, facts ports.ModelFacts) {
	p.Quirks = facts.Quirks
	if p.Quirks.PrefersResponses && e.leavesFormatOpen(p) {
		p.Format = ports.FormatResponses
	}
	if e.source.Get("price").Kind == ports.NodeNull {
		p.Price = facts.Price
	}
	if facts.MaxContextTokens > 0 {
		e.learnLimits(p, facts)
	}
	e.learnEffort(p, facts)
}

func (e Entry) learnLimits(p *ports.ModelProfile, facts ports.ModelFacts) {
	if e.source.Get("vision").Kind == ports.NodeNull {
		p.Vision = facts.Vision
	}
	if p.Assumed.Window {
		p.MaxContextTokens, p.Assumed.Window = facts.MaxContextTokens, !facts.Listed && !facts.Held
	}
	if p.Assumed.Output {
		// The reply shares the window with the conversation.
		p.MaxOutputTokens = min(cmp.Or(facts.MaxOutputTokens, p.MaxOutputTokens), p.MaxContextTokens/2)
		p.Assumed.Output = !facts.Listed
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
	// A default effort would override the first of these options, and models refuse the rest while they think.
	tuned := e.setsOption("thinking", "reasoning", "reasoning_effort", "output_config", "temperature", "top_p", "top_k")
	if p.Tuning.Effort == "" && !tuned {
		p.Tuning.Effort = p.NearestEffort(facts.DefaultEffort)
	}
}

// Refine corrects what the catalogue knows of a model by what its server states.
func Refine(known, stated ports.ModelFacts) ports.ModelFacts {
	window := stated.MaxContextTokens
	if window > 0 && window != known.MaxContextTokens && (!known.Held || window < known.MaxContextTokens) {
		known.MaxContextTokens, known.Stated = window, true
	}
	if !known.Listed {
		known.MaxOutputTokens = cmp.Or(stated.MaxOutputTokens, known.MaxOutputTokens)
		known.Vision, known.Price = known.Vision || stated.Vision, stated.Price
	}
	return known
}
