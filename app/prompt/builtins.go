// Package prompt assembles system prompts: an agent's instructions, facts about
// the machine, and the project's own instruction files.
package prompt

import (
	_ "embed"
	"slices"

	"icode/app/tools/catalog"
	"icode/ports"
)

//go:embed code.md
var codeInstructions string

//go:embed qa.md
var qaInstructions string

// Builtins returns the agents that icode ships with.
func Builtins() []ports.AgentProfile {
	agents, families := append(mainAgents(), subAgents()...), catalog.Tools().Families()
	for i, agent := range agents {
		for _, family := range families {
			if slices.Contains(family.Agents, agent.Name) {
				agents[i].ToolKinds = append(agents[i].ToolKinds, family.Kind)
			}
		}
	}
	return agents
}

func mainAgents() []ports.AgentProfile {
	return []ports.AgentProfile{{
		ID:           "b011c0de0001",
		Name:         "Code",
		DisplayName:  "Code Agent",
		Description:  "Changes code, runs commands and verifies the result",
		Source:       ports.SourceBuiltin,
		Instructions: codeInstructions,
	}, {
		ID:           "b0119a000005",
		Name:         "QA",
		DisplayName:  "Q&A Agent",
		Description:  "Answers questions about the code and is told to change nothing",
		Source:       ports.SourceBuiltin,
		Instructions: qaInstructions,
		Shortcuts: ports.Shortcuts{
			MaxConcurrency: 8,
			Agents:         []ports.Shortcut{{Profile: "Explore", Tool: "explore_agent", MaxConcurrency: 8}},
		},
	}}
}
