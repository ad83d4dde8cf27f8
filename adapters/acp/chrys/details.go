package chrys

import (
	"encoding/json"
	"net/url"

	"icode/domain/modelprofile"
	"icode/ports"
)

// detailsOf is what a session has loaded: icode's own fields, and the same in the groups that iCode's clients read.
func detailsOf(now ports.SessionState, model ports.ModelProfile) object {
	var details object
	own, _ := json.Marshal(now.Runtime) // plain values always marshal
	_ = json.Unmarshal(own, &details)
	skills, servers := Skills(now), Servers(now)
	details["skill_sources"], details["skill_details"] = skills["skillSources"], skills["skillDetails"]
	details["mcp_tools"], details["mcp_failures"] = servers["mcpTools"], servers["mcpFailures"]
	details["builtin_tools"] = builtinTools(now.Runtime)
	details["sub_agent_tools"] = toolsOfKind(now.Runtime, ports.KindSubAgent)
	details["hook_sources"] = hookSources(now.Runtime.Hooks)
	details["model"] = object{
		"profile_id": now.Info.Model, "name": now.Info.ModelLabel, "provider": model.Provider,
		"api_style": modelprofile.APIStyle(model.Format), "model_id": model.ModelID, "base_url": withoutSecrets(model.BaseURL),
		"max_context_tokens": now.Usage.ContextWindow, "stream": model.Stream, "vision": now.Info.Vision,
	}
	return details
}

func builtinTools(runtime ports.Runtime) map[ports.ToolKind][]string {
	byKind := map[ports.ToolKind][]string{}
	for _, tool := range runtime.Tools {
		if tool.Kind != ports.KindMCP && tool.Kind != ports.KindSubAgent {
			byKind[tool.Kind] = append(byKind[tool.Kind], tool.Name)
		}
	}
	return byKind
}

func toolsOfKind(runtime ports.Runtime, kind ports.ToolKind) []string {
	names := []string{}
	for _, tool := range runtime.Tools {
		if tool.Kind == kind {
			names = append(names, tool.Name)
		}
	}
	return names
}

// hookSources groups hooks by their files. Only those that are enabled are loaded.
func hookSources(hooks []ports.HookInfo) []object {
	var firsts []ports.HookInfo
	byPath := map[string][]object{}
	for _, hook := range hooks {
		if byPath[hook.Path] == nil {
			firsts = append(firsts, hook)
		}
		byPath[hook.Path] = append(byPath[hook.Path], object{
			"id": hook.ID, "event": hook.Event, "enabled": true,
			"execution_mode": hook.Mode, "description": hook.Description,
		})
	}
	return each(firsts, func(first ports.HookInfo) object {
		scope := "global"
		if first.OfProject {
			scope = "project"
		}
		return object{"scope": scope, "source_path": first.Path, "hooks": byPath[first.Path]}
	})
}

// withoutSecrets drops the parts of an address in which people put keys.
func withoutSecrets(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	parsed.User, parsed.RawQuery = nil, ""
	return parsed.String()
}
