package prompt

import (
	_ "embed"

	"icode/ports"
)

//go:embed explore.md
var exploreInstructions string

//go:embed general.md
var generalInstructions string

// subNotice ends the system prompt of a sub-agent.
const subNotice = "You are a sub-agent: your messages come from another agent, not from the user. " +
	"It sees only your last reply, so make that short and complete in itself."

func subAgents() []ports.AgentProfile {
	return []ports.AgentProfile{{
		ID:           "b011e80e0002",
		Name:         "Explore",
		DisplayName:  "Explore Agent",
		Description:  "Searches and reads the project to answer a question, and can change nothing",
		Source:       ports.SourceBuiltin,
		SubAgentOnly: true,
		ReadOnly:     true,
		Instructions: exploreInstructions,
	}, {
		ID:           "b0119e4e0004",
		Name:         "General",
		DisplayName:  "General Agent",
		Description:  "Carries out a task of several steps, with edits and commands",
		Source:       ports.SourceBuiltin,
		SubAgentOnly: true,
		Instructions: generalInstructions,
	}}
}
