package subagent

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"icode/app/tools"
	"icode/domain/clip"
	"icode/domain/history"
	"icode/domain/profile"
	"icode/ports"
)

const (
	rosterTopic = "agents"
	// rosterBytes keeps the list, its heading and agent_list together under 4 KB of a request.
	rosterBytes = 3000
	lookupBytes = 8 << 10
	aboutChars  = 240
)

// Roster tells the model which profiles it can run, ahead of a message. It is
// a notice, so that a new file does not change the cached start of the request.
func (d *Dispatcher) Roster(items []ports.Item) []ports.Notice {
	if !d.General {
		return nil
	}
	config := d.Caller.Config
	if d.briefed.Swap(true) {
		config = d.ReadConfig("")
	}
	profiles, usual := d.offered(config)
	text, left := d.list(config, profiles, rosterBytes)
	d.cut.Store(left > 0)
	switch {
	case usual && history.Standing(items, rosterTopic) == "":
		return nil // the tool's description says as much
	case len(profiles) == 0:
		text = "none\n"
	case left > 0:
		text += fmt.Sprintf("There are %d more; search them with agent_list.\n", left)
	}
	if byDefault := config.Settings().Text(ports.SubAgentProfile); byDefault == "" {
		text += "There is no default: name a profile in each call."
	} else if profile.MayRun(d.Caller.Profile.Delegation, byDefault) {
		text += "The default is " + byDefault + "."
	}
	d.listed.Store(true)
	return []ports.Notice{{Topic: rosterTopic, Text: strings.TrimSpace("The profiles for agent_run:\n" + text)}}
}

// HasRoster reports whether the model has been told of agents other than the built-in ones.
func (d *Dispatcher) HasRoster() bool { return d.listed.Load() }

// offered lists the profiles worth naming to the caller: those that it prefers,
// the built-in ones, the rest. Usual says that they are just the built-in ones.
func (d *Dispatcher) offered(config ports.Config) (profiles []*ports.AgentProfile, usual bool) {
	var preferred, builtins []*ports.AgentProfile
	rules := d.Caller.Profile.Delegation
	usual = strings.EqualFold(config.Settings().Text(ports.SubAgentProfile), "General")
	usual = usual && len(rules.Leases)+len(config.Routes()) == 0
	for _, agent := range known(rules, config) {
		switch builtin := agent.Source == ports.SourceBuiltin; {
		case agent.Private, agent.Name == d.Caller.Profile.Name, !profile.MayRun(rules, agent.Name):
		case profile.Prefers(rules, agent.Name):
			agent.Description = "(preferred) " + agent.Description
			preferred = append(preferred, agent)
		case builtin && agent.SubAgentOnly:
			builtins = append(builtins, agent)
		case !builtin || !profile.MayRunAny(rules): // a built-in main agent, only if it was named
			profiles = append(profiles, agent)
		}
	}
	onlyUsual := usual && len(builtins) == 2 && len(preferred)+len(profiles) == 0
	return slices.Concat(preferred, builtins, profiles), onlyUsual
}

// list writes a line for each profile that fits, and counts the others.
func (d *Dispatcher) list(config ports.Config, profiles []*ports.AgentProfile, limit int) (text string, left int) {
	size := 0
	for i, agent := range profiles {
		line := strings.TrimSuffix("- "+agent.Name+": "+clip.Line(about(agent), aboutChars), ": ") + "\n" +
			d.options(config, *agent)
		size += wireSize(line)
		if size > limit {
			return text, len(profiles) - i
		}
		text += line
	}
	return text, 0
}

func about(agent *ports.AgentProfile) string { return agent.Description + " " + agent.WhenToUse }

// wireSize is the most that text takes up in JSON.
func wireSize(text string) int {
	size := len(text)
	for _, r := range text {
		if r < ' ' || strings.ContainsRune(`<>&"\`, r) {
			size += len(`\u0000`) - 1
		}
	}
	return size
}

type lookupCall struct {
	Query string `json:"query" jsonschema:"Keywords"`
}

func (d *Dispatcher) lookupTool() ports.Tool {
	spec := ports.ToolSpec{
		Name: "agent_list", Kind: ports.KindSubAgent,
		Description: "Search all the profiles for agent_run.", Concurrent: true,
	}
	return tools.Define(spec, lookupCall{}, func(_ context.Context, args lookupCall) (ports.Plan, error) {
		return ports.Plan{
			Title:   ports.Title{Verb: "agents", Subject: clip.Line(args.Query, titleChars)},
			Effects: []ports.Effect{{Kind: ports.EffectSession}},
			Run: func(context.Context, func(string)) (ports.Output, error) {
				config := d.ReadConfig("")
				profiles, _ := d.offered(config)
				text, left := d.list(config, search(profiles, args.Query), lookupBytes)
				if left > 0 {
					text += fmt.Sprintf("%d more match less well.", left)
				} else if text == "" {
					text = "No profile has those words. Try others."
				}
				return ports.Output{Text: text}, nil
			},
		}, nil
	})
}

// search ranks profiles by the words that they hold, those in a name counting twice.
func search(profiles []*ports.AgentProfile, query string) []*ports.AgentProfile {
	words := strings.Fields(strings.ToLower(query))
	if len(words) == 0 {
		return profiles
	}
	scores := map[string]int{}
	for _, agent := range profiles {
		name, about := strings.ToLower(agent.Name), strings.ToLower(about(agent))
		for _, word := range words {
			if strings.Contains(name, word) {
				scores[agent.Name] += 2
			} else if strings.Contains(about, word) {
				scores[agent.Name]++
			}
		}
	}
	profiles = slices.DeleteFunc(profiles, func(p *ports.AgentProfile) bool { return scores[p.Name] == 0 })
	slices.SortStableFunc(profiles, func(a, b *ports.AgentProfile) int { return scores[b.Name] - scores[a.Name] })
	return profiles
}
