package chrys

import (
	"math"

	"icode/ports"
)

// Tokens counts the last reply's tokens, and the session's.
func Tokens(now ports.SessionState) object {
	last, usage := now.LastReply, now.Usage
	return object{
		"agentProfile":               now.Info.Agent,
		"inputTokens":                last.Input,
		"outputTokens":               last.Output,
		"cacheHitTokens":             last.CacheRead,
		"totalTokens":                usage.ContextTokens,
		"maxContextTokens":           usage.ContextWindow,
		"pct":                        math.Round(float64(usage.ContextTokens)*1000/float64(max(usage.ContextWindow, 1))) / 10,
		"totalSessionTokens":         usage.Session.Input + usage.Session.Output,
		"totalSessionInputTokens":    usage.Session.Input,
		"totalSessionOutputTokens":   usage.Session.Output,
		"totalSessionCacheHitTokens": usage.Session.CacheRead,
	}
}

// Runtime is what a session has loaded, with its tokens.
func Runtime(now ports.SessionState, model ports.ModelProfile) object {
	runtime := Tokens(now)
	runtime["modelProfileId"], runtime["runtimeDetails"] = now.Info.Model, detailsOf(now, model)
	runtime["sessionId"], runtime["displayName"] = now.Info.ID, now.Info.AgentLabel
	runtime["toolNames"], runtime["skillNames"] = names(now.Runtime)
	runtime["memoryFiles"] = append([]string{}, now.Runtime.InstructionFiles...)
	return runtime
}

// Skills lists a session's skills, and their names by source.
func Skills(now ports.SessionState) object {
	sources := map[string][]string{}
	for _, skill := range now.Runtime.Skills {
		sources[skill.Source] = append(sources[skill.Source], skill.Name)
	}
	return object{"skillSources": sources, "skillDetails": append([]ports.SkillInfo{}, now.Runtime.Skills...)}
}

// Servers gives the tools or the failure of each of a session's MCP servers.
func Servers(now ports.SessionState) object {
	tools, failures := map[string][]string{}, map[string]string{}
	for _, server := range now.Runtime.Servers {
		if server.State == ports.ServerFailed {
			failures[server.Name] = server.Problem
		} else {
			tools[server.Name] = append([]string{}, server.Tools...)
		}
	}
	return object{"mcpTools": tools, "mcpFailures": failures}
}

// AgentSwitch describes a session that has left another agent.
func AgentSwitch(from ports.SessionInfo, now ports.SessionState, model ports.ModelProfile) object {
	tools, skills := names(now.Runtime)
	return object{
		"fromProfile":       from.Agent,
		"fromDisplayName":   from.AgentLabel,
		"toProfile":         now.Info.Agent,
		"toDisplayName":     now.Info.AgentLabel,
		"modelProfileId":    now.Info.Model,
		"toolNames":         tools,
		"skillNames":        skills,
		"subAgentToolNames": toolsOfKind(now.Runtime, ports.KindSubAgent),
		"maxContextTokens":  now.Usage.ContextWindow,
		"memoryFiles":       append([]string{}, now.Runtime.InstructionFiles...),
		"runtimeDetails":    detailsOf(now, model),
	}
}

func names(runtime ports.Runtime) (tools, skills []string) {
	return each(runtime.Tools, func(tool ports.ToolInfo) string { return tool.Name }),
		each(runtime.Skills, func(skill ports.SkillInfo) string { return skill.Name })
}

// Message is nil for what only the model is told.
func Message(item ports.Item) object {
	switch result := item.Ended(); {
	case result != nil:
		return object{
			"role":     ports.RoleTool,
			"text":     result.Text,
			"callId":   result.ID,
			"name":     result.Tool,
			"status":   result.Status,
			"contents": []object{{"type": "function_result", "call_id": result.ID, "result": result.Text}},
		}
	case item.Reply != nil:
		return object{
			"role":      ports.RoleAssistant,
			"text":      item.Reply.Text(),
			"toolCalls": append([]ports.ToolCall{}, item.Reply.Calls()...),
			"contents":  contentsOf(item.Reply.Text(), item.Reply.Calls()),
		}
	case item.User != nil:
		return object{"role": ports.RoleUser, "text": item.User.Text, "contents": contentsOf(item.User.Text, nil)}
	}
	return nil
}

// contentsOf is a message in the parts that iCode stores.
func contentsOf(text string, calls []ports.ToolCall) []object {
	contents := []object{}
	if text != "" {
		contents = append(contents, object{"type": "text", "text": text})
	}
	return append(contents, each(calls, func(call ports.ToolCall) object {
		return object{"type": "function_call", "call_id": call.ID, "name": call.Name, "arguments": call.Arguments}
	})...)
}
