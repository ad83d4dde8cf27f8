package acp

import (
	"context"

	"icode/adapters/acp/chrys"
	"icode/ports"
)

func (s *server) sessionExtensions() map[string]handler {
	return map[string]handler{
		"session/delete":        takes(archive{s}.deleteSession),
		"session/history":       takes(archive{s}.history),
		"session/search":        takes(archive{s}.searchSessions),
		"session/inject":        inSession(s, inject),
		"session/skip_sleep":    inSession(s, skipSleep),
		"session/switch_agent":  inSession(s, switchAgent),
		"session/set_workspace": inSession(s, setWorkspace),
	}
}

type injectParams struct {
	Text string `json:"text"`
}

func inject(ctx context.Context, s *session, params injectParams) (none, error) {
	return none{}, s.do(ctx, ports.Steer{Text: params.Text})
}

// skipSleep needs no call id, since only one call sleeps at a time.
func skipSleep(ctx context.Context, s *session, _ none) (none, error) {
	return none{}, s.do(ctx, ports.Skip{})
}

type agentParams struct {
	Agent string `json:"agentProfile"`
}

func switchAgent(ctx context.Context, s *session, params agentParams) (object, error) {
	from := s.core.State().Info
	if err := s.choose(ctx, optionAgent, params.Agent); err != nil {
		return nil, err
	}
	now := s.core.State()
	return s.out.signed(chrys.AgentSwitch(from, now, s.model(now.Info))), nil
}

type workspaceParams struct {
	Dir string `json:"primaryCwd"`
}

func setWorkspace(ctx context.Context, s *session, params workspaceParams) (object, error) {
	dir, err := s.server.directory("primaryCwd", params.Dir)
	if err == nil {
		err = s.do(ctx, ports.Reconfigure{Dir: dir})
	}
	return s.out.signed(workspaceOf(s, s.core.State())), err
}

func workspaceOf(s *session, now ports.SessionState) object {
	return object{
		"primaryCwd": now.Info.Dir, "workingDirs": s.roots(now.Info),
		"referenceFiles": append([]string{}, now.Runtime.InstructionFiles...),
	}
}

func reload(ctx context.Context, s *session, _ none) (none, error) {
	return none{}, s.loadAgent(ctx, "reload", ports.Reconfigure{Rebuild: true})
}
