package acp

import (
	"context"

	"icode/adapters/acp/chrys"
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
		if message := chrys.Message(item); message != nil {
			message["turn"] = item.Turn
			messages = append(messages, message)
		}
	}
	return object{"sessionId": record.ID, "messages": messages}, err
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
	return s.signed(chrys.AgentSwitch(from, s.core.State())), nil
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
	return object{
		"primaryCwd": now.Info.Dir, "workingDirs": s.roots(now.Info),
		"referenceFiles": append([]string{}, now.Runtime.InstructionFiles...),
	}
}

// roots lists the workspace's folders, the working directory first.
func (s *session) roots(info ports.SessionInfo) []string {
	return append([]string{info.Dir}, s.extraDirs...)
}

func (s *session) reload(ctx context.Context, _ none) (none, error) {
	return none{}, s.do(ctx, ports.Reconfigure{Rebuild: true})
}
