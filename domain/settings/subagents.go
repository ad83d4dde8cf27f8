package settings

import (
	"math"

	"icode/ports"
)

func subAgentFields() []Field {
	return []Field{
		{
			Key: string(ports.SubAgentProfile), Type: Text, Default: "General", MayBeEmpty: true, Applies: OnClose,
			Label: "Default sub-agent", Names: SubAgents,
			Help: `The sub-agent to run when a call names none. With "" in the file, each call must name one.`,
		},
		{
			Key: string(ports.SubAgentModel), Type: Text, Applies: OnClose,
			Label: "Sub-agent model", Names: Models,
			Help: "The model of a sub-agent for which neither the call nor its profile names one. Unset: the caller's.",
		},
		{
			Key: string(ports.SubAgentDenyModels), Type: List, GuardWords: "deny", Applies: Immediately,
			Label: "Denied models",
			Help:  "Models that no sub-agent may run on, whatever its profile says.",
		},
		{
			Key: string(ports.AgentRoutes), Type: Bool, Default: "false", Applies: OnClose,
			Label: "Read agent routes",
			Help:  "Read the routes in each folder of agents: named variants of a profile.",
		},
		{
			Key: string(ports.SubAgentTools), Type: List, Applies: OnClose,
			Label: "Extra tools",
			Help:  "The opt-in tools, such as ask_user and thread_read, that sub-agents get without naming them.",
		},
		{
			Key: string(ports.SubAgentTimeout), Type: Int, Default: "7200000", Max: math.MaxInt32, ZeroIsOff: true,
			Applies: OnClose,
			Label:   "Time limit (milliseconds)",
			Help:    "After how many milliseconds a sub-agent that has not finished fails.",
		},
		{
			Key: string(ports.SubAgentMaxDirect), Type: Int, Default: "16", Max: math.MaxInt32, ZeroIsOff: true,
			Applies: OnClose,
			Label:   "At a time, per agent",
			Help:    "How many sub-agents one agent may run at a time.",
		},
		{
			Key: string(ports.SubAgentMaxTotal), Type: Int, Default: "0", Max: math.MaxInt32, ZeroIsOff: true,
			Applies: OnClose,
			Label:   "At a time, per session",
			Help:    "How many sub-agents may run in a session at a time, at all depths together.",
		},
		{
			Key: string(ports.SubAgentMaxDepth), Type: Int, Default: "3", Min: 1, Max: 16, Applies: OnClose,
			Label: "Deepest nesting",
			Help:  "How many levels of sub-agents there may be below the main agent.",
		},
	}
}
