package acp

import (
	"context"

	"icode/ports"
)

func (s *server) runtimeExtensions() map[string]handler {
	return map[string]handler{
		"chrys/session_runtime": inSession(s, (*session).runtime),
		"skills/list":           inSession(s, (*session).skills),
	}
}

func (s *session) runtime(context.Context, none) (object, error) {
	return s.signed(runtimeOf(s.core.State())), nil
}

func runtimeOf(now ports.SessionState) object {
	runtime := tokensOf(now)
	runtime["modelProfileId"], runtime["runtimeDetails"] = now.Info.Model, now.Runtime
	return runtime
}

func (s *session) skills(context.Context, none) (object, error) {
	skills := s.core.State().Runtime.Skills
	sources := map[string][]string{}
	for _, skill := range skills {
		sources[skill.Source] = append(sources[skill.Source], skill.Name)
	}
	return s.signed(object{"skillSources": sources, "skillDetails": append([]ports.SkillInfo{}, skills...)}), nil
}

func toolName(tool ports.ToolInfo) string    { return tool.Name }
func skillName(skill ports.SkillInfo) string { return skill.Name }
