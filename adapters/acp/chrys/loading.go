package chrys

import (
	"cmp"
	"fmt"

	"icode/ports"
)

// LoadStarted says that an agent is about to be loaded: the one selected, or else the session's own again.
func LoadStarted(operation string, from ports.SessionInfo, selector string) object {
	return object{
		"operation": operation, "fromProfile": from.Agent, "fromDisplayName": from.AgentLabel,
		"toProfile": cmp.Or(selector, from.Agent), "toDisplayName": cmp.Or(selector, from.AgentLabel),
	}
}

// LoadEnded names the agent that the session has after a load, failed or not.
func LoadEnded(operation string, now ports.SessionInfo) object {
	return object{"operation": operation, "agentProfile": now.Agent, "displayName": now.AgentLabel}
}

// ServerProgress counts the MCP servers, which are all that an agent takes time to load.
func ServerProgress(servers []ports.ServerInfo) object {
	count, awaited := map[ports.ServerState]int{}, ""
	for _, server := range servers {
		count[server.State]++
		if server.State == ports.ServerStarting {
			awaited = cmp.Or(awaited, server.Name)
		}
	}
	return object{
		"phase": "mcp", "serverName": awaited,
		"message": fmt.Sprintf("%d of %d MCP servers are ready.", count[ports.ServerReady], len(servers)),
		"current": len(servers) - count[ports.ServerStarting], "total": len(servers),
		"failed": count[ports.ServerFailed],
	}
}

// Restored describes a stored session that has been opened.
func Restored(info ports.SessionInfo, conversation []ports.Item) object {
	return object{
		"agentProfile": info.Agent, "displayName": info.AgentLabel, "primaryCwd": info.Dir,
		"messageCount": countMessages(conversation),
	}
}
