package acp

import "icode/adapters/acp/chrys"

func (s *server) profileExtensions() map[string]handler {
	profiles := chrys.Profiles{Agents: s.Agents, Models: s.Models, MCP: s.MCP}
	return map[string]handler{
		"profiles/agents/list":   takes(profiles.ListAgents),
		"profiles/agents/read":   takes(profiles.ReadAgent),
		"profiles/agents/write":  takes(profiles.WriteAgent),
		"profiles/agents/delete": takes(profiles.DeleteAgent),
		"profiles/agents/reset":  takes(profiles.ResetAgent),
		"profiles/models/list":   takes(profiles.ListModels),
		"profiles/models/read":   takes(profiles.ReadModel),
		"profiles/models/write":  takes(profiles.WriteModel),
		"profiles/models/delete": takes(profiles.DeleteModel),
		"mcp/test":               takes(profiles.TestServer),
	}
}
