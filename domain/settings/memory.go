package settings

import "icode/ports"

func memoryFields() []Field {
	return []Field{
		{
			Key: string(ports.MemoryEnabled), Type: Bool, Default: "true", Project: MayLower, Applies: OnClose,
			Label: "Use memory",
			Help:  "Tell agents what was saved in earlier sessions, and let them save more.",
		},
		{
			Key: string(ports.MemoryApproval), Type: Text, Default: ports.MemoryAuto, Applies: OnClose,
			Choices: []string{ports.MemoryAuto, ports.MemoryReview, ports.MemoryNoTools}, OnOff: true,
			Label: "Changes to memory",
			Help: "With review, every change by an agent waits for you to keep it. " +
				"With off, agents have no memory tools.",
		},
		{
			Key: string(ports.MemoryBudget), Type: Int, Default: "2000", Max: ports.MaxMemoryBudget, Applies: OnClose,
			Label: "Memory in the prompt (bytes)",
			Help:  "How much of a new session's prompt the pinned entries and the titles may take.",
		},
	}
}
