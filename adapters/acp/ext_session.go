package acp

import (
	"context"

	"icode/ports"
)

func (s *server) sessionExtensions() map[string]handler {
	return map[string]handler{
		"session/delete":        takes(s.deleteSession),
		"session/history":       takes(s.history),
		"session/search":        takes(s.searchSessions),
		"session/inject":        inSession(s, (*session).inject),
		"session/skip_sleep":    inSession(s, (*session).skipSleep),
		"session/switch_agent":  inSession(s, (*session).switchAgent),
		"session/set_workspace": inSession(s, (*session).setWorkspace),
	}
}

func (s *server) history(ctx context.Context, params storedParams) (object, error) {
	record, err := s.find(ctx, params.id(), params.Cwd)
	if err != nil {
		return nil, err
	}
	items, err := s.Store.Items(ctx, record.ID)
	messages := []object{}
	for _, item := range items {
		if message := messageOf(item); message != nil {
			message["turn"] = item.Turn
			messages = append(messages, message)
		}
	}
	return object{"sessionId": record.ID, "messages": messages}, err
}

// messageOf is nil for what only the model is told.
func messageOf(item ports.Item) object {
	switch result := item.Ended(); {
	case result != nil:
		return object{"role": ports.RoleTool, "text": result.Text, "callId": result.ID, "name": result.Tool, "status": result.Status}
	case item.Reply != nil:
		return object{"role": ports.RoleAssistant, "text": item.Reply.Text(), "toolCalls": append([]ports.ToolCall{}, item.Reply.Calls()...)}
	case item.User != nil:
		return object{"role": ports.RoleUser, "text": item.User.Text}
	}
	return nil
}

type injectParams struct {
	Text string `json:"text"`
}

func (s *session) inject(ctx context.Context, params injectParams) (none, error) {
	return none{}, s.do(ctx, ports.Steer{Text: params.Text})
}

// skipSleep needs no call id, since only one call sleeps at a time.
func (s *session) skipSleep(ctx context.Context, _ none) (none, error) {
	return none{}, s.do(ctx, ports.Skip{})
}

type agentParams struct {
	Agent string `json:"agentProfile"`
}

func (s *session) switchAgent(ctx context.Context, params agentParams) (object, error) {
	from := s.core.State().Info.Agent
	if err := s.choose(ctx, optionAgent, params.Agent); err != nil {
		return nil, err
	}
	return s.signed(agentSwitch(from, s.core.State())), nil
}

func agentSwitch(from string, now ports.SessionState) object {
	return object{
		"fromProfile":    from,
		"toProfile":      now.Info.Agent,
		"toDisplayName":  now.Info.AgentLabel,
		"modelProfileId": now.Info.Model,
		"toolNames":      each(now.Runtime.Tools, toolName),
		"skillNames":     each(now.Runtime.Skills, skillName),
	}
}

type workspaceParams struct {
	Dir string `json:"primaryCwd"`
}

func (s *session) setWorkspace(ctx context.Context, params workspaceParams) (object, error) {
	dir, err := s.server.directory("primaryCwd", params.Dir)
	if err == nil {
		err = s.do(ctx, ports.Reconfigure{Dir: dir})
	}
	return s.signed(s.workspaceOf(s.core.State())), err
}

func (s *session) workspaceOf(now ports.SessionState) object {
	return object{"primaryCwd": now.Info.Dir, "workingDirs": s.roots(now.Info), "referenceFiles": append([]string{}, now.Runtime.Memory...)}
}

// roots lists the workspace's folders, the working directory first.
func (s *session) roots(info ports.SessionInfo) []string {
	return append([]string{info.Dir}, s.extraDirs...)
}

func (s *session) reload(ctx context.Context, _ none) (none, error) {
	return none{}, s.do(ctx, ports.Reconfigure{Rebuild: true})
}
